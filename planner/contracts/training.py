"""What a scorer or a proposer is handed when it is trained."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from storyplanner.planner.contracts.component import Component
from storyplanner.planner.contracts.scorer import Scorer, Scores
from storyplanner.planner.progress import track
from storyplanner.planner.story.encodings import token_sequences
from storyplanner.planner.story.records import Part, Story

Term = Literal["score", "stories", "end"]


class Trial(Protocol):
    """One task's questions, with which a scorer that combines others can weigh them."""

    @property
    def answers(self) -> NDArray[np.int64]:
        """The index of each question's right choice."""

    def terms(self, scorer: Scorer) -> Mapping[Term, Scores]:
        """Return arrays of questions by choices whose sum ranks the choices, keyed by the method behind each.

        "score" is linear in `associations`, "stories" in `story_scores` and "end" in `end_scores`.
        """


@dataclass(frozen=True)
class Training:
    """The stories to learn from and the means to do it. Both story iterables stream, and can be read again."""

    stories: Iterable[Story]
    held_out: Iterable[Story] = ()  # for early stopping and blending only; empty in a very small corpus
    start: Component | None = None  # the same scorer or proposer from the pack that `train --from` names
    trials: Mapping[str, Callable[[], Trial]] = field(default_factory=dict)  # by task, built from `held_out`
    scratch: Path | None = None  # for checkpoints: it outlives a killed run, and only the same training sees it again
    device: str = "auto"  # "auto", or a torch device
    random_seed: int = 0
    texts: Iterable[tuple[str, str]] = ()  # each story's id and text, for a proposer that `keeps_text` alone

    def only(self, part: Part) -> Iterable[Story]:
        """Return one pass over `stories` that may leave their other part out, which makes it quicker."""
        read: Callable[[Part], Iterable[Story]] = getattr(self.stories, "only", lambda _: self.stories)
        return read(part)

    def sequences(self, encoding: str = "predicate-gr") -> Iterator[list[str]]:
        """Yield the training stories as tokens: each chain's predicate-GRs, or each story in a sentence encoding."""
        stories = self.only("events" if encoding == "predicate-gr" else "sentences")
        for story in track(stories, f"Reading {encoding}", unit="stories"):
            yield from token_sequences(story, encoding)
