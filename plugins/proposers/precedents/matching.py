"""Finds the precedents whose openings are like the story so far, and says how well each would fit."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyplanner.planner import Member, State
from storyplanner.plugins.proposers.precedents.binding import Binder, Binding
from storyplanner.plugins.proposers.precedents.comparing import Comparison
from storyplanner.plugins.proposers.precedents.encoder import SIZE, Vectors
from storyplanner.plugins.proposers.precedents.fit import Features, fit_of
from storyplanner.plugins.proposers.precedents.library import Library
from storyplanner.plugins.proposers.precedents.profiles import profile
from storyplanner.plugins.proposers.precedents.query import Query

_NEAREST = 35  # precedents that are bound and weighed
_NEAREST_OPEN = 30
_VERB_OVER_TOPIC = 0.5


class Match(NamedTuple):
    """A precedent, to be told from line `start` on."""

    number: int
    binding: Binding
    fit: float
    start: int = 0
    features: Features | None = None


@lru_cache(4)
def _open_verbs(library: Library) -> tuple[list[int], Vectors]:
    """Return the numbers of the open precedents, and the vectors of the main verbs of their first three openings."""
    numbers = np.flatnonzero(library.are_open).tolist()
    verbs = [verb for number in numbers for verb in (library.tags[number].opening_verbs * 3)[:3]]
    return numbers, library.word_vectors(verbs).reshape(len(numbers), 3, SIZE)


class Matcher:
    """Matches one query. `guests` are people whom the plot must use, besides the query's own."""

    def __init__(
        self, library: Library, query: Query, state: State, protagonist: Member | None, guests: Sequence[Member] = ()
    ) -> None:
        self.library, self.query = library, query
        self.binder, self.guests = Binder(query.referents, state, protagonist, library), guests
        self.comparison = Comparison(library, query, state, protagonist)

    @cached_property
    def nearness(self) -> Vectors:
        """How near each precedent is, before any binding."""
        starts, cosines = self.library.first_openings, self.comparison.cosines.mean(axis=1)
        nearest, total = np.maximum.reduceat(cosines, starts[:-1]), np.add.reduceat(cosines, starts[:-1])
        return np.asarray((nearest + total / np.diff(starts)) / 2)

    def matches(self, wanted: NDArray[np.bool_], boost: Vectors | float = 0) -> Iterator[Match]:
        """Yield the nearest of the `wanted` precedents that can be bound. `boost` is added to their nearness."""
        library, nearness = self.library, self.nearness + boost
        wanted = wanted & np.isin(library.phrase_kinds, ["", *self.query.phrases])
        numbers, verbs = _open_verbs(library)
        shapes = nearness.copy()  # an open precedent needs the story's verb more than its topic
        shapes[numbers] += _VERB_OVER_TOPIC * (verbs @ self.comparison.verb).max(axis=1, initial=0)
        for number in nearest(nearness, wanted & ~library.are_open, _NEAREST):
            yield from self._match(number)
        for number in nearest(shapes, wanted & library.are_open, _NEAREST_OPEN):
            yield from self._match(number)

    def _match(self, number: int) -> Iterator[Match]:
        tags, precedent, its = self.library.tags[number], self.library.precedent(number), profile(self.library, number)
        binding, likenesses = self.binder.bind(tags, precedent, its.opening, self.query.phrases.get(tags.phrase))
        binding = self.binder.with_extras(binding, precedent, its.uses, self.guests)
        if self.binder.suits(binding, tags, precedent):
            features = self.comparison.features(number, binding, likenesses)
            yield Match(number, binding, fit_of(features, "open" in tags.needs), features=features)


def nearest(nearness: Vectors, wanted: NDArray[np.bool_], count: int) -> list[int]:
    """Return the numbers of the nearest few that are wanted."""
    numbers = np.flatnonzero(wanted)
    if len(numbers) > count:
        numbers = numbers[np.argpartition(-nearness[numbers], count)[:count]]
    return sorted(numbers.tolist())
