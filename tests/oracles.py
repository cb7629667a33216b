"""Each equation written loop by loop, apart from the product's array code. Tests and benchmarks compare with these."""

import math
from collections import Counter, defaultdict

import numpy as np


class PlainPpmi:
    def __init__(self, chains):
        self.pairs, self.singles, self.rows = Counter(), Counter(), Counter()
        for chain in chains:
            for i, first in enumerate(chain):
                self.singles[first] += 1
                for j, second in enumerate(chain):
                    if i != j:
                        self.pairs[first, second] += 1
                        self.rows[first] += 1
        self.total = sum(self.rows.values())

    def score(self, context, candidate):
        total = 0.0
        for event in context:
            if count := self.pairs.get((event, candidate)):
                pmi = math.log(count * self.total / (self.rows[event] * self.rows[candidate]))
                rarer = min(self.singles[event], self.singles[candidate])
                total += max(pmi, 0) * count / (count + 1) * rarer / (rarer + 1)
        return total


class PlainBigram:
    def __init__(self, chains):
        self.pairs, self.singles, self.rows = Counter(), Counter(), Counter()
        for chain in chains:
            for i, token in enumerate(chain):
                self.singles[token] += 1
                if i:
                    self.pairs[chain[i - 1], token] += 1
                    self.rows[chain[i - 1]] += 1
        self.size, self.total = len(self.singles) + 1, sum(self.singles.values())

    def score(self, context, candidate, laplace=True):
        unigram = (self.singles[candidate] + 1) / (self.total + self.size)
        total = 0.0
        for event in context:
            added = 1 if laplace else self.size * unigram
            seen = self.rows[event]
            total += (self.pairs[event, candidate] + added) / (seen + self.size) if seen else unigram
        return math.log(total / len(context))


def plain_cosine(vectors, index, context_words, candidate_words):
    first, second = (
        sum((vectors[index[w]] for w in words if w in index), np.zeros(vectors.shape[1]))
        for words in (context_words, candidate_words)
    )
    return float(first @ second / max(np.linalg.norm(first) * np.linalg.norm(second), 1e-12))


def plain_coherence(weights, first, second):
    """EVENT-COMP's network on one pair of events, each four word numbers. `weights` are numpy arrays."""

    def layer(name, values):
        return weights[f"{name}.weight"] @ values + weights.get(f"{name}.bias", 0)

    def compose(row):
        return np.tanh(
            layer(
                "arguments.1", np.tanh(layer("arguments.0", np.concatenate([weights["words.weight"][w] for w in row])))
            )
        )

    a, b = compose(first), compose(second)
    hidden = layer("left", a) + layer("right", b) + (layer("both", a * b) if "both.weight" in weights else 0)
    return float(1 / (1 + np.exp(-layer("pair.3", np.tanh(layer("pair.1", np.tanh(hidden))))[0])))


def plain_kneser_ney(sequences, order, discounts=(0.5, 1.0, 1.5)):
    """Return the probability of every n-gram under interpolated Kneser-Ney with fixed discounts."""
    raw = Counter()
    for sequence in sequences:
        words = ("<s>", *sequence, "</s>")
        for n in range(1, order + 1):
            for i in range(len(words) - n + 1):
                raw[words[i : i + n]] += 1
    counts = Counter({gram: count for gram, count in raw.items() if len(gram) == order or gram[0] == "<s>"})
    for gram in raw:
        if len(gram) > 1:
            counts[gram[1:]] += 1
    counts.pop(("<s>",), None)
    totals, saved = defaultdict(float), defaultdict(float)
    for gram, count in counts.items():
        totals[gram[:-1]] += count
        saved[gram[:-1]] += discounts[min(count, 3) - 1]
    probabilities = {(): 1 / (sum(len(gram) == 1 for gram in counts) + 1)}
    for gram in sorted(counts, key=len):
        own = counts[gram] - discounts[min(counts[gram], 3) - 1]
        probabilities[gram] = (own + saved[gram[:-1]] * probabilities[gram[1:]]) / totals[gram[:-1]]
    return probabilities
