"""Fits the pronoun model: a softmax over each pronoun's options, on the states that the resolver itself reaches."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from storyplanner.extractors import pronouns
from storyplanner.extractors.coreference import Reading
from storyplanner.extractors.entities import Entity
from storyplanner.extractors.tokens import Parse, Token

Example = tuple[Sequence[pronouns.Features], list[bool]]

_PENALTY = 3.0


def _examples(parse: Parse, mentions: list[dict[str, Any]], weights: dict[str, float] | None) -> list[Example]:
    gold = {mention["head"]: mention["entity"] for mention in mentions}
    examples: list[Example] = []

    def label(token: Token) -> Any:
        return gold.get(parse.clean.source(token.offset))

    def teach(pronoun: Token, options: Sequence[Entity], rows: Sequence[pronouns.Features]) -> int:
        wanted = label(pronoun)
        if wanted is None:  # not a person
            right = [not option.animate for option in options]
        else:
            right = [any(label(head) == wanted for head in option.heads[-3:]) for option in options]
            if not any(right) and pronoun.tag[:3] == "PRP":  # LitBank doesn't mark "Ada and Ben" by a head of its own
                right = [bool(option.members) and pronoun.sentence - option.last.sentence < 2 for option in options]
        right.append(not any(right))
        examples.append((rows, right))
        return right.index(True) if weights is None else pronouns.best(rows, weights)

    Reading(parse, teach).resolution()
    return examples


def learn_pronouns(parses: Sequence[Parse], mentions: Sequence[list[dict[str, Any]]]) -> dict[str, float]:
    """Fit on readings that the gold labels steer, then again with readings that the first fit steers added."""
    examples: list[Example] = []
    weights = None
    for _ in range(2):
        examples += [example for pair in zip(parses, mentions, strict=True) for example in _examples(*pair, weights)]
        weights = _fit(examples)
    return weights or {}


def _fit(examples: Sequence[Example]) -> dict[str, float]:
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([dict.fromkeys(row, 1) for rows, _ in examples for row in rows])
    right = np.concatenate([marks for _, marks in examples])
    group = np.repeat(np.arange(len(examples)), [len(marks) for _, marks in examples])

    def loss(weights: Any) -> tuple[float, Any]:
        odds = np.exp(matrix @ weights)
        every, good = np.bincount(group, odds), np.bincount(group, odds * right)
        gradient = matrix.T @ (odds / every[group] - odds * right / good[group]) + _PENALTY * weights
        return float(np.log(every / good).sum() + _PENALTY * weights @ weights / 2), gradient

    fitted = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(vectorizer.feature_names_, fitted, strict=True)}
