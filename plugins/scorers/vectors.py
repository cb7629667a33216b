"""What equations 3 to 6 of Granroth-Wilding and Clark (2016) share: the cosine between two sums of word vectors."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from storyplanner.planner import Argument, Candidates, ChainScorer, Context, Event, Scores
from storyplanner.plugins.scorers.tables import Array, dequantize, load_tables, quantize, save_tables, split_rows

SOMEONE = "<someone>"


def argument_heads(context: Context, event: Event) -> tuple[str, str, str]:
    """Return the head words of the subject, the object and the first prepositional argument.

    Names are hidden, and the protagonist, who is in every event of a chain, is left out.
    """

    def head(argument: Argument | None) -> str:
        if argument is None or (argument.entity is not None and argument.entity == context.focus):
            return ""
        return context.head(argument) or SOMEONE

    return head(event.subject), head(event.object), head(event.obliques[0].argument if event.obliques else None)


class VectorScorer(ChainScorer):
    """A subclass fills `index` and `vectors` in `fit`, and says which words stand for an event."""

    ordered = False
    index: dict[str, int]
    vectors: Array

    def words(self, context: Context, event: Event) -> Sequence[str]:
        return (event.predicate_gr(context.focus),)

    def score_chains(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        before = self._directions([[w for event in c.events for w in self.words(c, event)] for c in contexts])
        offered = self._directions([self.words(c, e) for c, its in zip(contexts, candidates, strict=True) for e in its])
        owners = np.repeat(np.arange(len(contexts)), [len(events) for events in candidates])
        return split_rows(np.einsum("ij,ij->i", before[owners], offered), candidates)

    def _directions(self, bags: Sequence[Sequence[str]]) -> Array:
        """Return each bag's summed vector at unit length. Unknown words add nothing."""
        from scipy import sparse

        known = [[self.index[word] for word in bag if word in self.index] for bag in bags]
        columns = np.fromiter(chain.from_iterable(known), np.int64)
        rows = np.cumsum([0, *map(len, known)])
        counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, rows), (len(bags), len(self.vectors)))
        sums = counts @ self.vectors
        return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-12))

    def save(self, folder: Path) -> None:
        save_tables(folder / "vectors.npz", self.index, **quantize({"vectors": self.vectors}))

    def load(self, folder: Path) -> None:
        self.index, arrays = load_tables(folder / "vectors.npz")
        self.vectors = dequantize(arrays)["vectors"]
