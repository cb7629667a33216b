"""Puts a question set to scorers and to the task's controls."""

from collections.abc import Mapping, Sequence

import numpy as np

from storyplanner.eval.cloze import RECALL_AT, cloze_outcomes
from storyplanner.eval.questions import QuestionSet
from storyplanner.eval.report import Report, Result
from storyplanner.eval.statistics import bootstrap, by_document, paired_p, rank_range
from storyplanner.planner import Pack, Scorer, Scores, StoryplannerError


def outcomes(questions: QuestionSet, scorer: Scorer) -> tuple[Scores, int]:
    """Return the credit for each question, shared out among the choices that tie for first, and how many did."""
    above, tied = rank_range(np.sum(list(questions.terms(scorer).values()), axis=0), questions.answers)
    return (above == 0) / tied, int(((above == 0) & (tied > 1)).sum())


def run(questions: QuestionSet, pack: Pack, specs: Sequence[str], allow_seen: bool = False) -> Report:
    """Return a report. Each row is tested against the first scorer, and that one against the best control."""
    documents = [question.document for question in questions.questions]
    if not documents:
        raise StoryplannerError(
            f"The input gives no {questions.task} questions: it has too few stories, or they are too short."
            + (" Try a smaller --context." if "context" in questions.settings else "")
        )
    refuse_seen({digest: questions.clean_digests.get(digest, digest) for digest in documents}, pack, allow_seen)
    scorers = {pack[spec].spec: pack[spec] for spec in specs}
    controls = [name for name in pack.registry.controls(questions.task) if name not in scorers]
    scorers |= {name: pack[name] for name in controls if name in pack or not pack.registry.scorer(name).trainable}
    credits, results = {}, []
    for spec, scorer in scorers.items():
        extra = {}
        if questions.task == "cloze":
            credits[spec], ranks, ties = cloze_outcomes(questions, scorer.for_task(questions.key))
            rank = bootstrap(by_document(ranks, documents))
            extra = {"mean_rank": rank.value, "mean_rank_low": rank.low, "mean_rank_high": rank.high}
        else:
            credits[spec], ties = outcomes(questions, scorer.for_task(questions.key))
        accuracy = bootstrap(by_document(credits[spec], documents), scale=100)
        results.append(Result(spec, *accuracy, ties, spec in controls, extra=extra))
    best_control = max((r for r in results if r.control), key=lambda result: result.accuracy, default=results[0])
    for result in results:
        rival = best_control if result is results[0] else results[0]
        if rival is not result:
            result.against, result.p = rival.scorer, paired_p(credits[result.scorer], credits[rival.scorer], documents)
    measure = f"recall at {RECALL_AT}" if questions.task == "cloze" else "accuracy"
    return Report(questions.task, questions.signature, len(documents), results, measure)


def refuse_seen(digests: Mapping[int, int], pack: Pack, allowed: bool) -> None:
    """Raise `StoryplannerError` if any story went into the pack. Each is given by its digest and its clean one."""
    if not allowed and (seen := int(np.isin(list(digests.items()), pack.seen).any(axis=-1).sum())):
        raise StoryplannerError(
            f"The pack {pack.folder.name} was trained on {seen} of these stories, which would inflate its figures. "
            "Evaluate on others, or add --allow-seen."
        )
