"""Questions with a few choices, how a scorer answers them, and the file that a set of them is saved in."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from storyplanner.planner import (
    Context,
    Event,
    Scorer,
    Scores,
    StoryplannerError,
    Term,
    associations,
    decode_versioned,
    end_scores,
    names_only,
    replacing,
    short_hash,
    story_scores,
    track,
)

VERSION = 1
_BATCH = 512
_TERMS: dict[str, tuple[Term, ...]] = {  # the tasks that ask for more or other than "score"
    "ordering": ("stories",),
    "prediction": ("end", "score"),
    "story-cloze": ("end", "score"),
    "planning/end": ("end",),
}


class Question(Struct, frozen=True):
    """Each choice is a run of events that might follow the context."""

    document: int  # the digest of its story. A scorer never sees it
    context: Context
    choices: tuple[tuple[Event, ...], ...]
    answer: int


class QuestionSet(Struct, kw_only=True):
    format: str = "storyplanner-questions"
    version: int = VERSION
    task: str
    protocol: str = ""
    encoding: str = ""
    settings: dict[str, int] = {}
    vocabulary: tuple[Event, ...] = ()  # for `cloze`, the choices of every question
    questions: list[Question]
    clean_digests: dict[int, int] = {}  # by `document`, for stories whose text was changed by cleaning

    @property
    def key(self) -> str:
        """The name by which scorers know this task."""
        return "/".join(filter(None, (self.task, self.protocol, self.encoding)))

    @property
    def signature(self) -> str:
        """Figures with the same signature answer the very same questions."""
        settings = "".join(f"|{name}:{value}" for name, value in sorted(self.settings.items()))
        return f"{self.key}{settings}|n:{len(self.questions)}|data:{short_hash(self.vocabulary, self.questions)}"

    @property
    def answers(self) -> NDArray[np.int64]:
        return np.array([question.answer for question in self.questions], dtype=np.int64)

    def answered(self, scorer: Scorer, ask: Callable[[list[Question]], Scores], size: int = _BATCH) -> Scores:
        """Return the rows that `ask` gives for the questions, which it gets a batch at a time.

        No batch has two questions of one story, since each would show the scorer the other's answer.
        """
        rounds: defaultdict[int, list[int]] = defaultdict(list)
        asked: Counter[int] = Counter()
        for index, question in enumerate(self.questions):
            rounds[asked[question.document]].append(index)
            asked[question.document] += 1
        batches = [indices[at : at + size] for indices in rounds.values() for at in range(0, len(indices), size)]
        rows = [
            ask([self.questions[index] for index in batch]).reshape(len(batch), -1)
            for batch in track(batches, scorer.spec, unit="batches")
        ]
        return np.concatenate(rows)[np.argsort(np.concatenate(batches))]

    def terms(self, scorer: Scorer) -> Mapping[Term, Scores]:
        """Return arrays of questions by choices, whose sum is the scorer's verdict."""
        terms = _TERMS.get(self.key) or _TERMS.get(self.task, ("score",))
        return {term: self.answered(scorer, partial(_ASKERS[term], scorer)) for term in terms if self.questions}

    def save(self, file: str | PathLike[str]) -> None:
        with replacing(Path(file)) as partial:
            partial.write_bytes(msgspec.json.encode(self))

    @classmethod
    def load(cls, file: str | PathLike[str]) -> "QuestionSet":
        loaded = decode_versioned(Path(file).read_bytes(), cls, "questions", VERSION, file)
        for number, question in enumerate(loaded.questions, 1):
            context, choices = question.context, len(loaded.vocabulary or question.choices)
            events = [*context.events, *(event for choice in question.choices for event in choice)]
            if (
                not 0 <= question.answer < choices + bool(loaded.vocabulary)
                or len(question.choices) != len(loaded.questions[0].choices)
                or context.focus not in (None, *range(len(context.cast)))
                or not names_only(len(context.cast), events, context.cast)
            ):
                raise StoryplannerError(f"{file} is damaged at question {number}. Save the questions again.")
        return loaded


def _wholes(batch: Sequence[Question]) -> list[Context]:
    return [question.context.then(*choice) for question in batch for choice in question.choices]


def _continuations(scorer: Scorer, batch: Sequence[Question]) -> Scores:
    """Return each choice's association with its context: for several events, the mean, each after those before it."""
    if all(len(choice) == 1 for question in batch for choice in question.choices):
        offered = [[event for (event,) in question.choices] for question in batch]
        return np.concatenate(associations(scorer, [question.context for question in batch], offered))
    choices = [(question.context, choice) for question in batch for choice in question.choices]
    steps = [
        (n, context.then(*choice[:i]), [event])
        for n, (context, choice) in enumerate(choices)
        for i, event in enumerate(choice)
    ]
    values = associations(scorer, [context for _, context, _ in steps], [events for _, _, events in steps])
    totals = np.bincount(np.array([n for n, _, _ in steps], dtype=int), [row[0] for row in values], len(choices))
    return np.asarray(totals / np.maximum([len(choice) for _, choice in choices], 1))


_ASKERS: dict[Term, Callable[[Scorer, Sequence[Question]], Scores]] = {
    "score": _continuations,
    "stories": lambda scorer, batch: story_scores(scorer, _wholes(batch)),
    "end": lambda scorer, batch: end_scores(scorer, _wholes(batch)),
}
