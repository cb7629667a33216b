"""The random draws that the tasks share."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")

_TRIES = 200


def at_most(items: Sequence[T], count: int, rng: random.Random) -> Sequence[T]:
    """Return a sample in the original order, or everything if there is no more than `count`."""
    return items if len(items) <= count else [items[index] for index in sorted(rng.sample(range(len(items)), count))]


def draw(pool: Sequence[T], fits: Callable[[T], bool], rng: random.Random) -> T | None:
    """Return a random item that fits, or None if the pool seems to have none."""
    return next((item for _ in range(_TRIES) if fits(item := rng.choice(pool))), None)


def shuffled_in(answer: T, confounders: Sequence[T], rng: random.Random) -> tuple[tuple[T, ...], int]:
    """Return the choices, and the answer's random place among them."""
    place = rng.randrange(len(confounders) + 1)
    return (*confounders[:place], answer, *confounders[place:]), place
