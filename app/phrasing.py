"""Reads what a writer types (seeds, goals and steps) against the cast that the story has so far."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee

from storyplanner.extractors.extractor import Extractor, storable
from storyplanner.extractors.typed.reader import TypedReader
from storyplanner.extractors.typed.reader import check_text as checked
from storyplanner.planner import (
    Event,
    Member,
    Oblique,
    Pattern,
    Step,
    Story,
    StoryplannerError,
    Tense,
)


def tense_of(events: Sequence[Event]) -> Tense:
    """Return the tense that a story goes on in: that of most of its last few narrated events."""
    narrated: Sequence[Tense] = [event.tense for event in events if not event.quoted and event.tense][-5:]
    return max(reversed(narrated), key=narrated.count, default="present")


class Phrasing:
    def __init__(self, extractor: Extractor) -> None:
        self.reader = TypedReader(extractor.registry)

    def stories(self, texts: Iterable[str], what: str = "seed") -> Iterator[Story | StoryplannerError]:
        """Read several texts at once, each as prose or as explicit events. One that can't be read gives its error."""

        def sorted_out(text: str) -> str | StoryplannerError:
            try:
                return checked(text, what)
            except StoryplannerError as error:
                return error

        every, readable = tee(map(sorted_out, texts))
        passages = self.reader.read(item for item in readable if isinstance(item, str))
        stories = (Story(what, cast=passage.cast, events=passage.events) for passage in passages)
        return (next(stories) if isinstance(item, str) else item for item in every)

    def step(self, text: str, cast: Sequence[Member], recent: Sequence[Event]) -> Step:
        """Read a sentence as the next step of a story. Anyone whom the cast doesn't have enters with it."""
        passage = next(self.reader.read([checked(text, "step")], cast, recent))
        return Step(storable(text), passage.events, passage.cast, typed=True)

    def pattern(self, text: str, cast: Sequence[Member], recent: Sequence[Event]) -> tuple[Pattern, tuple[Member, ...]]:
        """Read a goal, a waypoint or something to avoid: a sentence, or a bare word. Also return whom it brings in."""
        from storyplanner.extractors.words import GRAMMAR, lemma

        first, *rest = checked(text, "goal").strip(" .!").lower().removeprefix("to ").split() or [""]
        phrase = " ".join([lemma(first, "VB"), *rest])
        if first.isalpha() and (
            not rest
            or phrase in GRAMMAR["idioms"]
            or (len(rest) == 1 and rest[0] in (*GRAMMAR["particles"], "in", "on"))
        ):
            return Pattern(Event(phrase), text), ()
        step = self.step(text, cast, recent)
        events = [event for event in step.events if not event.clause] or step.events
        if not events:
            raise StoryplannerError(
                f'No event was found in {text!r}. Write a sentence such as "Ada marries Ben", or a verb.'
            )
        if len(events) > 1 and all(event.verb == events[0].verb and event.object is None for event in events):
            events = [_mutual(*events[:2])]
        elif len(events) > 1:
            raise StoryplannerError(
                f"{text!r} has {len(events)} events. Give one at a time, the earlier ones with --via."
            )
        return Pattern(events[0], text), step.cast


def _mutual(first: Event, second: Event) -> Event:
    """Return "Ada marries Ben" for the two events of "Ada and Ben marry"."""
    if first.verb in ("marry", "wed", "meet", "kiss", "divorce", "embrace", "fight") or second.subject is None:
        return first.replace(object=second.subject)
    return first.replace(obliques=(*first.obliques, Oblique("with", second.subject)))
