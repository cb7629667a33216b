"""DIST-VECS: equation 3 of Granroth-Wilding and Clark (2016).

    s(c) = cosine(sum over j of S[pg(e_j)], S[pg(c)])

S is a truncated SVD of the matrix that counts how often two predicate-GRs share a chain. `weighting=count` is the
paper's matrix. The default takes log(1 + count) first, and leaves the singular values out of S.
"""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from storyplanner.planner import Options, Register, Training, hookimpl
from storyplanner.plugins.scorers.pairs import PairCounts
from storyplanner.plugins.scorers.vectors import VectorScorer


class DistVecsOptions(Options, frozen=True):
    size: Annotated[int, Meta(ge=1, le=2000)] = 200
    weighting: Literal["log", "count"] = "log"


class DistVecs(VectorScorer):
    """Latent semantic indexing over the events that share chains."""

    options = DistVecsOptions()

    def fit(self, training: Training) -> None:
        from sklearn.utils.extmath import randomized_svd

        counts = PairCounts.count(training.sequences(), adjacent=False)
        matrix, plain = counts.pairs.astype(np.float32), self.options.weighting == "count"
        size = min(self.options.size, matrix.shape[0])
        left, values, _ = randomized_svd(matrix if plain else matrix.log1p(), size, random_state=training.random_seed)
        self.index, self.vectors = counts.index, (left * values if plain else left * (values > 1e-4))[:-1]


@hookimpl
def register_scorers(register: Register) -> None:
    register("dist-vecs", DistVecs)
