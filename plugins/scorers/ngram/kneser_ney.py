"""Interpolated modified Kneser-Ney (Chen and Goodman 1998), estimated as KenLM's `lmplz` does, in array code."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from storyplanner.plugins.scorers.tables import Array, Numbering

_SPECIAL = ("<unk>", "<s>", "</s>")
_START, _END = 1, 2
_FALLBACK = (0.5, 1.0, 1.5)


@dataclass
class Level:
    """The n-grams of one order, at 26 bytes each.

    `context` and `suffix` index the level below: all but the last word, or the first.
    """

    word: Array
    context: Array
    suffix: Array
    count: Array
    opens: Array  # it starts with <s>
    probability: Array = None  # type: ignore[assignment]
    backoff: Array = None  # type: ignore[assignment]
    kept: Array = None  # type: ignore[assignment]


def number_tokens(sequences: Iterable[Sequence[str]]) -> tuple[list[str], Array]:
    """Return the vocabulary, and all the sequences as one array of its numbers, each between <s> and </s>."""
    numbering, tokens = Numbering({word: index for index, word in enumerate(_SPECIAL)}), array("i")
    for sequence in sequences:
        tokens.append(_START)
        tokens.extend([numbering[word] for word in sequence if word not in _SPECIAL])
        tokens.append(_END)
    return list(numbering), np.asarray(tokens)


def _count(tokens: Array, size: int, order: int) -> list[Level]:
    words = np.arange(size)
    levels = [Level(words, np.zeros(size, int), words, np.bincount(tokens, minlength=size), words == _START)]
    ending = tokens.astype(np.int64)  # the n-gram that ends at each position, or -1
    for _ in range(order - 1):
        at = np.flatnonzero((ending[:-1] >= 0) & (tokens[1:] != _START)) + 1
        keys, inverse, counts = np.unique(ending[at - 1] * size + tokens[at], return_inverse=True, return_counts=True)
        context, word = (part.astype(np.int32) for part in np.divmod(keys, size))
        suffix = np.empty(len(keys), np.int32)
        suffix[inverse] = ending[at]
        levels.append(Level(word, context, suffix, counts.astype(np.int32), levels[-1].opens[context]))
        ending = np.full(len(tokens), -1)
        ending[at] = inverse
    return levels


def _discounts(counts: Array) -> Array:
    """Return the discounts of counts 0, 1, 2 and 3 or more. Small or odd data may not give any."""
    once, *_ = having = np.bincount(np.minimum(counts, 5), minlength=6)[1:5].astype(float)
    ranks = np.arange(1, 4)
    if having[:3].all():
        estimate = ranks - (ranks + 1) * once / (once + 2 * having[1]) * having[1:] / having[:3]
        if ((estimate > 0) & (estimate <= ranks)).all():
            return np.concatenate([[0], estimate])
    return np.array([0, *_FALLBACK])


def estimate(tokens: Array, size: int, order: int, prune: Sequence[int] = (0,)) -> list[Level]:
    """Return the model. An n-gram seen `prune[n - 1]` times or fewer is dropped; the last threshold repeats."""
    levels = _count(tokens, size, order)
    for depth, level in enumerate(levels):
        adjusted = level.count.copy()
        if depth + 1 < order:  # below the top order, count the different words that come before
            adjusted = np.where(level.opens, adjusted, np.bincount(levels[depth + 1].suffix, minlength=len(adjusted)))
        level.kept = level.count > prune[min(depth, len(prune) - 1)]
        if depth == 0:
            adjusted[_START], level.kept[: len(_SPECIAL)] = 0, True
        own = np.where(level.kept, adjusted - _discounts(adjusted)[np.minimum(adjusted, 3)], 0)
        contexts = len(levels[depth - 1].word) if depth else 1
        total = np.maximum(np.bincount(level.context, adjusted, contexts), 1)
        backoff = 1 - np.bincount(level.context, own, contexts) / total
        lower = levels[depth - 1].probability[level.suffix] if depth else 1 / (level.kept.sum() - 1)
        level.probability = (own / total[level.context] + backoff[level.context] * lower).astype(np.float32)
        level.backoff = np.ones(len(own), np.float32)
        if depth:
            levels[depth - 1].backoff = backoff.astype(np.float32)
    levels[0].probability[_START] = 1
    return [level for level in levels if level.kept.any()]


def arpa_lines(levels: Sequence[Level], words: Sequence[str]) -> Iterator[str]:
    """Yield the model in ARPA format, in pieces."""
    yield "\\data\\\n" + "".join(f"ngram {n}={level.kept.sum()}\n" for n, level in enumerate(levels, 1))
    vocabulary = below = np.array(words, dtype=object)
    for n, level in enumerate(levels, 1):
        at = np.flatnonzero(level.kept)
        if n > 1:
            texts = np.empty(len(level.word), dtype=object)
            texts[at] = below[level.context[at]] + " " + vocabulary[level.word[at]]
            below = texts
        columns = [np.log10(level.probability[at]).tolist(), below[at].tolist()]
        if n < len(levels):
            columns.append(np.log10(level.backoff[at]).tolist())
        line = "%.5f\t%s\t%.5f\n" if n < len(levels) else "%.5f\t%s\n"
        yield f"\n\\{n}-grams:\n" + "".join(map(line.__mod__, zip(*columns, strict=True)))
    yield "\n\\end\\\n"
