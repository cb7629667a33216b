"""The scorer contract, which serves the planner and every harness, and the adapters that shorten a plugin."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from storyplanner.planner.contracts.component import Component
from storyplanner.planner.story.context import Context
from storyplanner.planner.story.records import Event

Scores = NDArray[np.floating[Any]]
Candidates = Sequence[Sequence[Event]]
BatchScore = Callable[[Sequence[Context], Candidates], Sequence[Scores]]


class Scorer(Component):
    """Says how well candidate events follow a context. Only `score` must be written.

    Callers go through `answers`, which checks what these methods return.
    """

    role = "scorer"
    kind: Literal["logprob", "association"] = "association"
    ordered: bool = True  # False if it is blind to the order of events
    requires: Sequence[str] = ()  # specs to train first; "*" is every other scorer in the pack
    controls: ClassVar[Sequence[str]] = ()  # the tasks whose every report prints it as a control

    others: Mapping[str, Scorer] = {}  # the pack's scorers by spec, each loaded when first looked up

    def score(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        """Return one array per context with a finite score for each of its candidates.

        Higher is better, and no score depends on the rest of the batch.
        """
        raise NotImplementedError

    def score_prior(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        """Return each candidate's log probability whatever came before. Asked of "logprob" scorers only."""
        return self.score([context.first(0) for context in contexts], candidates)

    def score_stories(self, stories: Sequence[Context]) -> Scores:
        """Return a score for each whole story: by default, the sum of each event's score after those before it."""
        totals = np.zeros(len(stories))
        for index, story in enumerate(stories if self.ordered else ()):
            prefixes = [story.first(count) for count in range(len(story.events))]
            totals[index] = sum(float(row[0]) for row in self.score(prefixes, [[event] for event in story.events]))
        return totals

    def score_end(self, stories: Sequence[Context]) -> Scores:
        """Return the log probability that each story stops where it does, or zeros for no opinion."""
        return np.zeros(len(stories))

    def propose(self, contexts: Sequence[Context], frames: tuple[Event, ...]) -> Scores | None:
        """Rate the whole inventory at once: an array of contexts by frames, of log P(frame | context) / P(frame).

        A frame is an event whose cast ids are placeholders, and only says that some character fills that part. The
        same tuple comes with every call, so what is worked out from it may be kept. None proposes nothing.
        """
        return None

    def for_task(self, task: str) -> Scorer:
        """Return the scorer to use for a task: by default, this one. Raises `StoryplannerError` if it can't serve it.

        Tasks are "planning", "planning/end", "cloze", "story-cloze", "mcnc/PROTOCOL", "ordering/ENCODING" and
        "prediction/PROTOCOL/ENCODING".
        """
        return self

    def shares(self, contexts: Sequence[Context], candidates: Candidates) -> Mapping[str, Sequence[Scores]] | None:
        """Return, if the score is a sum over other scorers, each one's share of it by spec."""
        return None


class FunctionScorer(Scorer):
    """Batches a plain `score(context, event) -> float`."""

    def __init__(self, function: Callable[[Context, Event], float]) -> None:
        self.function = function

    def score(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        return [
            np.array([self.function(context, event) for event in events], dtype=float)
            for context, events in zip(contexts, candidates, strict=True)
        ]


class ChainScorer(Scorer):
    """A scorer that reads one protagonist's chain at a time. It writes `score_chains` in place of `score`."""

    def score_chains(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        """As `score`, but the context's events are its protagonist's chain.

        After an empty chain the score is neutral: 0 for an association, and the prior for a log probability.
        """
        raise NotImplementedError

    def score(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        return by_chain(self.score_chains, contexts, candidates)


def by_chain(score: BatchScore, contexts: Sequence[Context], candidates: Candidates) -> list[Scores]:
    """Call `score` on chains alone. With no focus, a candidate gets the mean over the chains of its characters."""
    chains: list[Context] = []
    offered: list[Sequence[Event]] = []
    places: list[list[list[int]] | None] = []
    for context, events in zip(contexts, candidates, strict=True):
        if context.focus is not None:
            chains.append(context.replace(events=context.chain()))
            offered.append(events)
            places.append(None)
            continue
        groups: dict[int | None, list[int]] = {}
        for index, event in enumerate(events):
            characters: list[int | None] = [entity for entity in event.entities() if context.cast[entity].animate]
            for entity in characters or [None]:
                groups.setdefault(entity, []).append(index)
        for entity, indices in groups.items():
            chains.append(context.replace(events=tuple(e for e in context.events if e.role(entity)), focus=entity))
            offered.append([events[index] for index in indices])
        places.append(list(groups.values()))

    rows = iter(score(chains, offered) if chains else ())
    results: list[Scores] = []
    for events, place in zip(candidates, places, strict=True):
        if place is None:
            results.append(next(rows))
            continue
        total, count = np.zeros(len(events)), np.zeros(len(events))
        for indices in place:
            total[indices] += next(rows)
            count[indices] += 1
        results.append(total / count)
    return results
