"""Which words belong in the same stories: a castle with a king, and not with the police.

The dot product of two words' vectors estimates the PMI of their being in one story.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyplanner.planner.story.records import Event, Member, Story

Vectors = NDArray[np.floating[Any]]

_FILE = "setting.npz"
_WORDS = 6000
_SIZE = 48
_BLOCK = 5000  # stories counted at once
_SAMPLE = 40  # a story with more words counts for less, so that long ones don't tie everything to everything


def setting_words(events: Iterable[Event], cast: Iterable[Member] = ()) -> list[str]:
    """Return the verbs, things and roles of a story, each once."""
    words = [w for event in events for w in (event.predicate, *(a.word for a in event.arguments() if a.entity is None))]
    return list(dict.fromkeys([*(member.noun for member in cast if member.noun), *words]))


class Setting:
    def __init__(self, words: Sequence[str], vectors: Vectors) -> None:
        self.index = {word: row for row, word in enumerate(words)}
        self.vectors = vectors

    def vector(self, words: Iterable[str]) -> Vectors:
        """Return the sum of some words' vectors. Unknown words add nothing."""
        return np.asarray(self.vectors[[self.index[word] for word in words if word in self.index]].sum(axis=0))

    @classmethod
    def learn(cls, stories: Callable[[], Iterable[Story]]) -> "Setting":
        from scipy import sparse
        from sklearn.utils.extmath import randomized_svd

        counts = Counter(word for story in stories() for word in setting_words(story.events, story.cast))
        words = [word for word, count in counts.most_common(_WORDS) if count > 2 and word.isprintable()]
        index, together = {word: row for row, word in enumerate(words)}, np.zeros((len(words),) * 2, np.float32)
        if len(words) <= _SIZE:
            return cls([], np.zeros((0, _SIZE)))
        bags = ([index[w] for w in setting_words(story.events, story.cast) if w in index] for story in stories())
        while block := list(islice(bags, _BLOCK)):
            sizes = np.array([len(bag) for bag in block])
            weights = np.repeat(np.sqrt(np.minimum(_SAMPLE / np.maximum(sizes, 1), 1)), sizes).astype(np.float32)
            columns = np.array([row for bag in block for row in bag], dtype=np.int64)
            matrix = sparse.csr_array((weights, columns, np.cumsum([0, *sizes])), (len(block), len(words)))
            together += (matrix.T @ matrix).toarray()
        np.fill_diagonal(together, 0)
        totals = together.sum(axis=1)
        pmi = np.log((together + 0.3) / (np.outer(totals, totals / max(totals.sum(), 1)) + 0.3))
        left, values, right = randomized_svd(pmi, _SIZE, random_state=0)
        return cls(words, left * np.sqrt(values) * ((left * right.T).sum(axis=0) > 0))

    def save(self, folder: Path) -> None:
        np.savez_compressed(
            folder / _FILE, words=np.array(list(self.index), dtype=str), vectors=self.vectors.astype(np.float16)
        )

    @classmethod
    def load(cls, folder: Path) -> "Setting":
        with np.load(folder / _FILE, allow_pickle=False) as arrays:
            return cls(arrays["words"].tolist(), arrays["vectors"].astype(np.float32))
