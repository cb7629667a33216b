"""Progress bars and notes. Both go to standard error, and bars only to a terminal."""

import logging
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("storyplanner")


def track(items: Iterable[T], description: str, total: int | None = None, unit: str = "") -> Iterator[T]:
    """Yield `items` behind a progress bar."""
    from tqdm import tqdm

    yield from tqdm(items, desc=description, total=total, unit=f" {unit}", disable=None, leave=False)
