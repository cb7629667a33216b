"""Sparse counts of predicate-GRs and of their pairs, which `ppmi`, `bigram` and `dist-vecs` are built on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from storyplanner.planner import Candidates, Context
from storyplanner.plugins.scorers.tables import Array, Numbering, load_tables, numbered, pair_up, save_tables

_BLOCK = 1_000_000  # tokens counted at once
_MOST_WEIGHT = 20


def _blocks(chains: Iterable[list[str]], numbering: Numbering) -> Iterator[tuple[Array, Array]]:
    """Yield token numbers, with the number of each one's chain."""
    tokens: list[int] = []
    lengths: list[int] = []
    for sequence in chains:
        tokens.extend(map(numbering.__getitem__, sequence))
        lengths.append(len(sequence))
        if len(tokens) >= _BLOCK:
            yield np.array(tokens), np.repeat(np.arange(len(lengths)), lengths)
            tokens, lengths = [], []
    yield np.array(tokens, dtype=np.int64), np.repeat(np.arange(len(lengths)), lengths)


@dataclass
class PairCounts:
    """The last row and column are empty, and stand for any token that isn't in `index`."""

    index: dict[str, int]
    singles: Array  # how often each token occurs
    pairs: Any  # a scipy CSR array
    totals: Array  # the sums of its rows before any pair was pruned

    @classmethod
    def count(cls, chains: Iterable[list[str]], adjacent: bool) -> PairCounts:
        """Count each token and the next if `adjacent`, or else every two tokens of a chain, both ways round."""
        from scipy import sparse

        numbering = Numbering()
        singles, pairs = np.zeros(0, np.int64), sparse.csr_array((0, 0), dtype=np.int64)
        for tokens, owners in _blocks(chains, numbering):
            size = len(numbering) + 1
            counts = np.bincount(tokens, minlength=size)
            if adjacent:
                same = owners[1:] == owners[:-1]
                block = sparse.csr_array(
                    (np.ones(same.sum(), np.int64), (tokens[:-1][same], tokens[1:][same])), (size, size)
                )
            else:
                bags = sparse.csr_array((np.ones_like(tokens), (owners, tokens)), (owners.max(initial=0) + 1, size))
                block = bags.T.tocsr() @ bags - sparse.diags_array(counts, dtype=np.int64)
            pairs.resize((size, size))
            pairs, singles = pairs + block, np.pad(singles, (0, size - len(singles))) + counts
        return cls(dict(numbering), singles, pairs.tocsr(), pairs.sum(axis=1))

    def after(self, base: PairCounts) -> PairCounts:
        """Return these counts on top of an earlier pack's, weighted up so that a small corpus still tells."""
        from scipy import sparse

        weight = int(np.clip(base.singles.sum() / max(self.singles.sum(), 1), 1, _MOST_WEIGHT))
        index = numbered(dict.fromkeys([*base.index, *self.index]))
        merged = PairCounts(index, np.zeros(len(index) + 1, np.int64), 0, np.zeros(len(index) + 1, np.int64))
        for part, times in ((base, 1), (self, weight)):
            at = np.array([*map(index.__getitem__, part.index), len(index)])
            cells = part.pairs.tocoo()
            merged.pairs += sparse.csr_array(
                (cells.data * times, (at[cells.row], at[cells.col])), (len(index) + 1,) * 2
            )
            merged.singles[at] += part.singles * times
            merged.totals[at] += part.totals * times
        return merged

    def pruned(self, most_pairs: int) -> PairCounts:
        """Drop the rarest pairs until at most `most_pairs` are left."""
        pairs = self.pairs.copy()
        if pairs.nnz > most_pairs:
            pairs.data[pairs.data <= np.partition(pairs.data, -most_pairs - 1)[-most_pairs - 1]] = 0
        pairs.eliminate_zeros()
        pairs.sort_indices()
        return PairCounts(self.index, self.singles, pairs, self.totals)

    def lookup(self, contexts: Sequence[Context], candidates: Candidates) -> Lookup:
        """Pair every candidate with every event of its chain."""
        get, unknown = self.index.get, len(self.index)
        before = np.array([get(e.predicate_gr(c.focus), unknown) for c in contexts for e in c.events], dtype=np.int64)
        offered = [
            get(e.predicate_gr(c.focus), unknown) for c, its in zip(contexts, candidates, strict=True) for e in its
        ]
        event, candidate = pair_up([context.events for context in contexts], candidates)
        tokens = np.array(offered, dtype=np.int64)
        first, second = before[event], tokens[candidate]
        counts = np.asarray(self.pairs[first, second], dtype=float).ravel() if len(first) else np.zeros(0)
        return Lookup(tokens, candidate, first, second, counts)

    def save(self, folder: Path) -> None:
        gaps = np.diff(self.pairs.indices, prepend=0)  # small numbers compress well
        arrays = {"singles": self.singles, "totals": self.totals, "rows": self.pairs.indptr}
        counts = self.pairs.data.astype(np.min_scalar_type(self.pairs.data.max(initial=0)))
        save_tables(folder / "counts.npz", self.index, gaps=gaps.astype(np.int32), counts=counts, **arrays)

    @classmethod
    def load(cls, folder: Path) -> PairCounts:
        from scipy import sparse

        index, arrays = load_tables(folder / "counts.npz")
        cells = (arrays["counts"].astype(np.int64), np.cumsum(arrays["gaps"]), arrays["rows"])
        pairs = sparse.csr_array(cells, shape=(len(index) + 1,) * 2)
        pairs.check_format()
        return cls(index, arrays["singles"], pairs, arrays["totals"])


@dataclass(frozen=True)
class Lookup:
    """The token of each candidate in a batch, then four arrays with an item for each (event, candidate) pair."""

    candidates: Array
    owner: Array  # the pair's candidate, as a position in `candidates`
    first: Array
    second: Array
    counts: Array

    def sum(self, values: Array) -> Array:
        """Add up a value of each pair for each candidate."""
        return np.bincount(self.owner, values, minlength=len(self.candidates)).astype(float)
