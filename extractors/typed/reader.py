"""Reads what a writer types (seeds, goals and steps) against the cast that the story has so far."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import tee
from typing import TYPE_CHECKING

from storyplanner.extractors.extractor import storable
from storyplanner.extractors.language import looks_foreign
from storyplanner.extractors.typed.matching import match
from storyplanner.extractors.typed.numbering import renumbered
from storyplanner.extractors.typed.written import explicit_events
from storyplanner.planner import Event, Member, Passage, Registry, StoryplannerError

if TYPE_CHECKING:
    from storyplanner.extractors.typed.prose import ProseReader

MAX_WORDS = 20_000
_MAX_CHARACTERS = 20 * MAX_WORDS


def check_text(text: str, what: str) -> str:
    """Return a text as it can be stored. `what` names it in messages: "seed", "goal".

    Raises `StoryplannerError` if it is empty, too long, not English, or faulty notation or JSON. A text that passes
    raises nothing in `TypedReader.read`.
    """
    if not text.strip():
        raise StoryplannerError(
            f'The {what} is empty. Write a sentence in which something happens, such as "Ada robbed a bank."'
        )
    if len(text) > _MAX_CHARACTERS or len(text.split()) > MAX_WORDS:
        raise StoryplannerError(f"The {what} is over the limit of {MAX_WORDS:,} words. Give its last part.")
    text = storable(text)
    if explicit_events(text, what) is None and looks_foreign(text):
        raise StoryplannerError(f"The {what} doesn't look like English, the only language that can be read.")
    return text


class TypedReader:
    """Reads prose, the event notation, and the JSON that `events` prints. spaCy is loaded at the first prose."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry

    @cached_property
    def _prose(self) -> "ProseReader":
        from storyplanner.extractors.typed.prose import ProseReader

        return ProseReader(self.registry.resolvers["cast"]())

    def read(
        self, texts: Iterable[str], cast: Sequence[Member] = (), before: Sequence[Event] = ()
    ) -> Iterator[Passage]:
        """Read each text on its own, as what comes next in a story that has `cast` and the events `before`."""
        every, ahead = tee((text, explicit_events(text)) for text in map(storable, texts))

        def parsed() -> Iterator[Passage]:
            yield from self._prose.read((text for text, story in ahead if story is None), cast)

        prose = parsed()
        for text, story in every:
            alone = next(prose) if story is None else Passage(" ".join(text.split()), (), story.events, story.cast)
            yield renumbered(alone, match(alone.cast, cast, before), cast) if cast else alone
