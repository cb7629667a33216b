"""What a plugin that must read text is handed, since plugins don't import the extractors."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from storyplanner.planner.story.records import Event, Member, Record


class Token(Record, frozen=True):
    """A word with its Penn Treebank tag and spaCy's English dependency label."""

    text: str
    lemma: str
    tag: str
    dep: str
    head: int  # the index of its head among the passage's tokens: its own, for a sentence's root
    start: int  # its offset in the passage's text
    sentence: int = 0
    entity: int | None = None  # the cast id, on the head of each mention and on each pronoun


class Passage(Record, frozen=True):
    """A text as it was read. Its cast ids index the cast that it was read against, followed by `cast`."""

    text: str  # on one line, less any markup
    tokens: tuple[Token, ...] = ()  # none, if the text was in the event notation
    events: tuple[Event, ...] = ()
    cast: tuple[Member, ...] = ()  # those who enter with it


class Reader(Protocol):
    """Reads the few sentences of a seed, a step or an outline."""

    def read(
        self, texts: Iterable[str], cast: Sequence[Member] = (), before: Sequence[Event] = ()
    ) -> Iterator[Passage]:
        """Read each text on its own, as what comes next in a story that has `cast` and the events `before`."""
