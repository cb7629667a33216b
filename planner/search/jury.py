"""Asks one scorer or several about candidates, and puts their answers on one scale."""

from collections.abc import Sequence

import numpy as np

from storyplanner.planner.contracts.answers import associations, end_scores, proposals
from storyplanner.planner.contracts.scorer import Candidates, Scorer, Scores
from storyplanner.planner.story.context import Context
from storyplanner.planner.story.recasting import bind
from storyplanner.planner.story.records import Event, Member

# A scorer whose scores spread less or more than this over a step's candidates is rescaled to it, since the planner's
# own terms are in nats.
_SPREAD = (1.0, 2.0)


def _rescaled(values: Scores) -> Scores:
    spread = float(values.std()) if len(values) else 0.0
    return (values - values.mean()) * np.clip(spread, *_SPREAD) / spread if spread > 1e-9 else np.zeros(len(values))


class Jury:
    def __init__(self, scorers: Sequence[Scorer]) -> None:
        self.scorers = [scorer.for_task("planning") for scorer in scorers]

    def scores(self, contexts: Sequence[Context], candidates: Candidates) -> dict[str, Scores]:
        """Return each scorer's gain over the prior for all the candidates in a row, and a blend's shares of its own."""
        scores: dict[str, Scores] = {}
        for scorer in self.scorers:
            shares = {spec: np.concatenate(rows) for spec, rows in (scorer.shares(contexts, candidates) or {}).items()}
            whole = (
                np.sum(list(shares.values()), axis=0)
                if shares
                else np.concatenate(associations(scorer, contexts, candidates))
            )
            scores |= {scorer.spec: whole, **{f"{scorer.spec}/{spec}": values for spec, values in shares.items()}}
        return scores

    def verdict(self, scores: dict[str, Scores]) -> Scores:
        return np.asarray(np.mean([_rescaled(scores[scorer.spec]) for scorer in self.scorers], axis=0))

    def ratings(self, contexts: Sequence[Context], frames: tuple[Event, ...]) -> Scores | None:
        rated = [values for scorer in self.scorers if (values := proposals(scorer, contexts, frames)) is not None]
        return np.mean(rated, axis=0) if rated else None

    def screen(self, context: Context, frames: tuple[Event, ...], actors: Sequence[Member]) -> Scores | None:
        """Return what the scorers that propose nothing make of every frame, cast with `actors`.

        Done once for a search, it lets their favourites into each step's fixed budget.
        """
        blind = [scorer for scorer in self.scorers if proposals(scorer, [context], frames) is None]
        if not blind:
            return None
        offered = [[bind(frame, actors) for frame in frames]]
        return np.asarray(np.mean([_rescaled(associations(s, [context], offered)[0]) for s in blind], axis=0))

    def endings(self, stories: Sequence[Context]) -> Scores:
        return np.asarray(np.mean([_rescaled(end_scores(scorer, stories)) for scorer in self.scorers], axis=0))
