"""C&J08: Chambers and Jurafsky (2008), as equation 1 of Granroth-Wilding and Clark (2016).

    s(c) = sum over j of ppmi(pg(c), pg(e_j))

A pair is two events of one chain, in either order. Its PMI is discounted as Chambers and Jurafsky do, after Pantel
and Ravichandran: by n / (n + 1) for the pair's count, and the same for the count of its rarer event.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta

from storyplanner.planner import Candidates, ChainScorer, Context, Options, Register, Scores, Training, hookimpl
from storyplanner.plugins.scorers.pairs import PairCounts
from storyplanner.plugins.scorers.tables import split_rows


class PpmiOptions(Options, frozen=True):
    pairs: Annotated[int, Meta(ge=1)] = 1_500_000  # the most to keep; the rarest go first


class Ppmi(ChainScorer):
    """Positive pointwise mutual information between the events of a chain."""

    ordered = False
    adapts = True
    options = PpmiOptions()
    counts: PairCounts

    def fit(self, training: Training) -> None:
        counts = PairCounts.count(training.sequences(), adjacent=False)
        if isinstance(training.start, Ppmi):
            counts = counts.after(training.start.counts)
        self.counts = counts.pruned(self.options.pairs)

    def score_chains(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        found, singles = self.counts.lookup(contexts, candidates), self.counts.singles
        totals = np.maximum(self.counts.totals, 1.0)
        ratio = found.counts * self.counts.totals.sum() / (totals[found.first] * totals[found.second])
        rarer = np.minimum(singles[found.first], singles[found.second])
        discount = found.counts / (found.counts + 1) * rarer / (rarer + 1)
        return split_rows(found.sum(np.log(np.maximum(ratio, 1)) * discount), candidates)

    def save(self, folder: Path) -> None:
        self.counts.save(folder)

    def load(self, folder: Path) -> None:
        self.counts = PairCounts.load(folder)


@hookimpl
def register_scorers(register: Register) -> None:
    register("ppmi", Ppmi)
