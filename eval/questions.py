"""Questions with a few choices, how a scorer answers them, and the file that a set of them is saved in."""

from collections.abc import Iterator, Mapping, Sequence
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

    def batches(self, scorer: Scorer, size: int = _BATCH) -> Iterator[Sequence[Question]]:
        starts = range(0, len(self.questions), size)
        return (self.questions[start : start + size] for start in track(starts, scorer.spec, unit="batches"))

    def terms(self, scorer: Scorer) -> Mapping[Term, Scores]:
        """Return arrays of questions by choices, whose sum is the scorer's verdict."""
        parts: dict[Term, list[Scores]] = {}
        for batch in self.batches(scorer):
            values: dict[Term, Scores] = {}
            if self.task in ("ordering", "prediction", "story-cloze"):
                stories = [question.context.then(*choice) for question in batch for choice in question.choices]
                whole = self.task == "ordering"
                values["stories" if whole else "end"] = (story_scores if whole else end_scores)(scorer, stories)
            if self.task != "ordering":
                values["score"] = _continuations(scorer, batch)
            for term, flat in values.items():
                parts.setdefault(term, []).append(flat.reshape(len(batch), -1))
        return {term: np.concatenate(arrays) for term, arrays in parts.items()}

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
