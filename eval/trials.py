"""The questions that training offers to a scorer that weighs others, all from the held-out stories."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from itertools import islice

from storyplanner.eval.mcnc import STOP_EVENTS, mcnc_questions
from storyplanner.eval.ordering import ordering_questions
from storyplanner.eval.planning import ending_questions, planning_questions
from storyplanner.eval.prediction import prediction_questions
from storyplanner.eval.questions import QuestionSet
from storyplanner.planner import SENTENCE_ENCODINGS, Pack, Story, Trial

_MOST_STORIES = 3000
_QUESTIONS = 5000
_CONTEXTS = (8, 3, 1)  # shorter ones serve a corpus of short stories
_ENOUGH = 500
_DRAWS = 3  # a story gives one ordering or prediction question for each draw of confounders


def trials(held_out: Iterable[Story], pack: Pack) -> Mapping[str, Callable[[], Trial]]:
    """Return a function that builds each task's questions, by the task's name."""
    stories = cache(lambda: list(islice(held_out, _MOST_STORIES)))

    def mcnc(protocol: str) -> QuestionSet:
        stop_events = list(pack.predicate_grs)[:STOP_EVENTS]
        for context in _CONTEXTS:
            questions = mcnc_questions(stories(), stop_events, protocol, context, _QUESTIONS, 0)
            if len(questions.questions) >= _ENOUGH:
                break
        return questions

    def drawn(build: Callable[..., QuestionSet], *settings: str) -> QuestionSet:
        draws = _DRAWS if settings[-1] == "verb-patient" else 1
        first, *rest = (build(stories(), *settings, _QUESTIONS // draws, seed) for seed in range(draws))
        first.questions += [question for more in rest for question in more.questions]
        return first

    tasks: dict[str, Callable[[], Trial]] = {"planning": lambda: planning_questions(stories(), _QUESTIONS, 0)}
    tasks["planning/end"] = lambda: ending_questions(stories(), _QUESTIONS, 0)
    for protocol in ("strict", "paper"):
        tasks[f"mcnc/{protocol}"] = partial(mcnc, protocol)
    for encoding in SENTENCE_ENCODINGS:
        tasks[f"ordering/{encoding}"] = partial(drawn, ordering_questions, encoding)
        for protocol in ("strict", "paper"):
            tasks[f"prediction/{protocol}/{encoding}"] = partial(drawn, prediction_questions, protocol, encoding)
    return tasks
