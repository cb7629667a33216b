"""What a plugin that must read text is handed, since plugins don't import the extractors."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from storyplanner.planner.story.passages import Passage
from storyplanner.planner.story.records import Event, Member


class Reader(Protocol):
    """Reads the few sentences of a seed, a step or an outline."""

    def read(
        self, texts: Iterable[str], cast: Sequence[Member] = (), before: Sequence[Event] = ()
    ) -> Iterator[Passage]:
        """Read each text on its own, as what comes next in a story that has `cast` and the events `before`."""
