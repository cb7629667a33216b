"""Which words belong in the same stories: a castle with a king, and not with the police.

    s(c) = mean over the words v of c and w of the context of  x(v) . x(w)

The vectors x factor the matrix of the PMI of two words' being in one story.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from storyplanner.planner import Candidates, Context, Event, Register, Scorer, Scores, Training, hookimpl
from storyplanner.plugins.scorers.tables import Array, numbered

_FILE = "setting.npz"
_WORDS = 6000
_FEWEST_STORIES = 3
_SIZE = 48
_BLOCK = 5000  # stories counted at once
_SAMPLE = 40  # a story with more words counts for less, so that long ones don't tie everything to everything
_SMOOTHING = 0.3


def _words(context: Context, events: Iterable[Event]) -> list[str]:
    """Return the verbs, things and roles of some events, each once."""
    words = (word for event in events for word in (event.predicate, *map(context.head, event.arguments())))
    return list(dict.fromkeys(filter(None, words)))


def _bags(training: Training) -> Iterable[list[str]]:
    return (_words(Context(cast=story.cast), story.events) for story in training.only("events"))


class Setting(Scorer):
    """Whether an event's words belong in the same stories as the context's."""

    ordered = False
    index: dict[str, int]
    vectors: Array

    def score(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        rows = []
        for context, events in zip(contexts, candidates, strict=True):
            setting = self._mean(_words(context, context.events))
            rows.append(np.array([self._mean(_words(context, [event])) @ setting for event in events]))
        return rows

    def _mean(self, words: Sequence[str]) -> Array:
        rows = [self.index[word] for word in words if word in self.index]
        return np.asarray(self.vectors[rows].sum(axis=0) / max(len(rows), 1))

    def fit(self, training: Training) -> None:
        from sklearn.utils.extmath import randomized_svd

        counts = Counter(word for bag in _bags(training) for word in bag if word.isprintable())
        self.index = numbered([word for word, count in counts.most_common(_WORDS) if count >= _FEWEST_STORIES])
        self.vectors = np.zeros((len(self.index), _SIZE))
        if len(self.index) > _SIZE:
            together = self._together(training)
            totals = together.sum(axis=1)
            expected = np.outer(totals, totals / max(totals.sum(), 1))
            pmi = np.log((together + _SMOOTHING) / (expected + _SMOOTHING))
            left, values, right = randomized_svd(pmi, _SIZE, random_state=0)
            is_positive = (left * right.T).sum(axis=0) > 0  # only these eigenvalues have a square root
            self.vectors = left * np.sqrt(values) * is_positive

    def _together(self, training: Training) -> Array:
        """Count the stories that each two words share."""
        from scipy import sparse

        together = np.zeros((len(self.index),) * 2, np.float32)
        bags = ([self.index[word] for word in bag if word in self.index] for bag in _bags(training))
        while block := list(islice(bags, _BLOCK)):
            sizes = np.array([len(bag) for bag in block])
            weights = np.sqrt(np.minimum(_SAMPLE / np.maximum(sizes, 1), 1), dtype=np.float32)
            columns = np.array([row for bag in block for row in bag], dtype=np.int64)
            starts = np.cumsum([0, *sizes])
            matrix = sparse.csr_array((np.repeat(weights, sizes), columns, starts), (len(block), len(self.index)))
            together += (matrix.T @ matrix).toarray()
        np.fill_diagonal(together, 0)
        return together

    def save(self, folder: Path) -> None:
        words = np.array(list(self.index), dtype=str)
        np.savez_compressed(folder / _FILE, words=words, vectors=self.vectors.astype(np.float16))

    def load(self, folder: Path) -> None:
        with np.load(folder / _FILE) as arrays:
            self.index, self.vectors = numbered(arrays["words"].tolist()), arrays["vectors"].astype(np.float32)


@hookimpl
def register_scorers(register: Register) -> None:
    register("setting", Setting)
