"""Narrative cloze (Chambers and Jurafsky 2008): how high does the next predicate-GR rank among all of them?"""

import random
from collections.abc import Iterable, Sequence

import numpy as np

from storyplanner.eval.mcnc import STOP_EVENTS, chain_context, links
from storyplanner.eval.questions import Question, QuestionSet
from storyplanner.eval.sampling import at_most
from storyplanner.eval.statistics import rank_range
from storyplanner.planner import Argument, Event, Oblique, Scorer, Scores, Story, scores

RECALL_AT = 50
_VOCABULARY = 2000
_BATCH = 16
_PROTAGONIST = Argument("", 0)


def _bare(predicate_gr: str) -> Event:
    predicate, _, role = predicate_gr.rpartition(":")
    verb, _, rest = predicate.partition("+")
    copula = verb in ("be", "become") and rest and "+" not in rest
    event = Event(verb, adjective=rest) if copula else Event(predicate.replace("+", " "))
    if role == "iobj":
        return event.replace(obliques=(Oblique("to", _PROTAGONIST),))
    return event.replace(**{"subject" if role == "subj" else "object": _PROTAGONIST})


def cloze_questions(
    stories: Iterable[Story], commonest: Sequence[str], context: int, count: int, seed: int
) -> QuestionSet:
    """The choices are the training set's commonest predicate-GRs, less the stop events. Any other answer ranks last."""
    vocabulary = {name: index for index, name in enumerate(commonest[STOP_EVENTS : STOP_EVENTS + _VOCABULARY])}
    answers = [link for link in links(stories, set(commonest[:STOP_EVENTS])) if link.position >= context]
    questions = [
        Question(
            link.story.digest,
            chain_context(link, context)[0],
            (),
            vocabulary.get(link.event.predicate_gr(link.protagonist), len(vocabulary)),
        )
        for link in at_most(answers, count, random.Random(seed))
    ]
    settings = {"context": context, "seed": seed}
    return QuestionSet(task="cloze", settings=settings, vocabulary=tuple(map(_bare, vocabulary)), questions=questions)


def cloze_outcomes(questions: QuestionSet, scorer: Scorer) -> tuple[Scores, Scores, int]:
    """Return each answer's chance of being in the top 50, its mean rank, and how many answers were tied.

    These choices aren't matched for frequency, so a log probability is used as it is.
    """
    vocabulary = questions.vocabulary

    def ranges(batch: Sequence[Question]) -> Scores:
        values = np.array(scores(scorer, [question.context for question in batch], [vocabulary] * len(batch)))
        padded = np.column_stack([values, values.min(axis=1, initial=0) - 1 - np.abs(values).max(axis=1, initial=0)])
        return np.column_stack(rank_range(padded, np.array([question.answer for question in batch])))

    above, tied = questions.answered(scorer, ranges, _BATCH).T
    known = questions.answers < len(vocabulary)
    return np.clip((RECALL_AT - above) / tied, 0, 1) * known, above + (tied + 1) / 2, int((tied > 1).sum())
