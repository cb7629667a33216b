"""Asks the scorers of a search, and puts their answers on one scale."""

from collections.abc import Mapping, Sequence

import numpy as np

from storyplanner.planner.contracts.answers import associations, end_scores, ratings
from storyplanner.planner.contracts.scorer import Candidates, Scorer, Scores
from storyplanner.planner.search.ranking import standard
from storyplanner.planner.story.context import Context
from storyplanner.planner.story.recasting import bind, masked
from storyplanner.planner.story.records import Event, Member
from storyplanner.planner.story.state import State
from storyplanner.planner.story.steps import Step

WINDOW = 24  # events that scorers are shown
_MOST_SLOTS = 3  # in a frame

BySpec = dict[str, Scores]


def context_of(state: State, progress: float | None = None) -> Context:
    return Context(state.events[-WINDOW:], state.cast, progress=progress)


def with_newcomers(context: Context, steps: Sequence[Step]) -> tuple[Context, list[Event]]:
    """Return the main events of rival steps, and one context for all: each newcomer gets a cast id of their own."""
    cast, entered = list(context.cast), len(context.cast)
    ids: dict[Member, int] = {}
    events = []
    for step in steps:
        for member in step.cast:
            if ids.setdefault(member, len(cast)) == len(cast):
                cast.append(member.replace(id=len(cast)))
        renamed = [*range(entered), *(ids[member] for member in step.cast)]
        events.append(masked(step.events[0], renamed.__getitem__, cast) if step.events else Event(""))
    return context.replace(cast=tuple(cast)), events


class ScorerSet:
    """One scorer or several, which count equally."""

    def __init__(self, scorers: Sequence[Scorer]) -> None:
        self.scorers = [scorer.for_task("planning") for scorer in scorers]

    def scores(self, contexts: Sequence[Context], candidates: Candidates) -> BySpec:
        """Return each scorer's gain over the prior for all the candidates in a row, and a blend's shares of its own."""
        scores: BySpec = {}
        for scorer in self.scorers:
            shares = {spec: np.concatenate(rows) for spec, rows in (scorer.shares(contexts, candidates) or {}).items()}
            if shares:
                scores[scorer.spec] = np.sum(list(shares.values()), axis=0)
            else:
                scores[scorer.spec] = np.concatenate(associations(scorer, contexts, candidates))
            scores |= {f"{scorer.spec}/{spec}": values for spec, values in shares.items()}
        return scores

    def verdict(self, scores: Mapping[str, Scores]) -> Scores:
        """Return the mean of the scorers' standard scores."""
        return np.asarray(np.mean([standard(scores[scorer.spec]) for scorer in self.scorers], axis=0))

    def endings(self, stories: Sequence[Context]) -> Scores:
        """Return the verdict on each story's stopping where it does."""
        return self.verdict({scorer.spec: end_scores(scorer, stories) for scorer in self.scorers})


class FrameRater:
    """Rates frames for one search. A scorer that can't rate them all at once is shown each only once, at the start."""

    def __init__(self, scorers: ScorerSet, start: State, protagonist: Member | None) -> None:
        self.scorers = scorers
        extras = [Member(len(start.cast) + n, "someone") for n in range(_MOST_SLOTS)]
        self._actors = extras if protagonist is None else [protagonist, *extras]
        self._start = context_of(start).replace(cast=(*start.cast, *extras))
        self._shown: dict[str, tuple[tuple[Event, ...], Scores]] = {}

    def rate(self, context: Context, frames: tuple[Event, ...]) -> Scores:
        rated = {}
        for scorer in self.scorers.scorers:
            rows = ratings(scorer, [context], frames)
            rated[scorer.spec] = self._at_the_start(scorer, frames) if rows is None else rows[0]
        return self.scorers.verdict(rated)

    def _at_the_start(self, scorer: Scorer, frames: tuple[Event, ...]) -> Scores:
        if scorer.spec not in self._shown or self._shown[scorer.spec][0] is not frames:
            offered = [bind(frame, self._actors) for frame in frames]
            self._shown[scorer.spec] = frames, associations(scorer, [self._start], [offered])[0]
        return self._shown[scorer.spec][1]
