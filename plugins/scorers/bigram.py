"""BIGRAM: Jans et al. (2012), as equation 2 of Granroth-Wilding and Clark (2016).

    s(c) = 1/n * sum over j of P(pg(c) | pg(e_j))

P has Laplace smoothing, and backs off to the unigram after an event that was never seen. The score is log s(c).
`smoothing=laplace` adds one to every pair, as the paper does. The default adds as much in all, but shares it out as
the unigram does, so that a rare event isn't favoured once scores are divided by the prior.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from storyplanner.planner import Candidates, ChainScorer, Context, Options, Register, Scores, Training, hookimpl
from storyplanner.plugins.scorers.pairs import PairCounts
from storyplanner.plugins.scorers.tables import split_rows


class BigramOptions(Options, frozen=True):
    smoothing: Literal["unigram", "laplace"] = "unigram"


class Bigram(ChainScorer):
    """The mean probability of an event straight after each event of the chain."""

    kind = "logprob"
    adapts = True
    options = BigramOptions()
    counts: PairCounts

    def fit(self, training: Training) -> None:
        self.counts = PairCounts.count(training.sequences(), adjacent=True)
        if isinstance(training.start, Bigram):
            self.counts = self.counts.after(training.start.counts)

    def score_chains(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        found, singles = self.counts.lookup(contexts, candidates), self.counts.singles
        unigram = (singles + 1) / (singles.sum() + len(singles))
        added = 1 if self.options.smoothing == "laplace" else len(singles) * unigram[found.second]
        seen = self.counts.totals[found.first]
        following = np.where(seen > 0, (found.counts + added) / (seen + len(singles)), unigram[found.second])
        events = found.sum(np.ones(len(following)))
        mean = np.where(events > 0, found.sum(following) / np.maximum(events, 1), unigram[found.candidates])
        return split_rows(np.log(mean), candidates)

    def save(self, folder: Path) -> None:
        self.counts.save(folder)

    def load(self, folder: Path) -> None:
        self.counts = PairCounts.load(folder)


@hookimpl
def register_scorers(register: Register) -> None:
    register("bigram", Bigram)
