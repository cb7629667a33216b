"""The story so far, as a scorer sees it."""

from storyplanner.planner.story.encodings import FACELESS, encode, token
from storyplanner.planner.story.records import Argument, Event, Member, Record, Story


class Context(Record, frozen=True):
    """What has happened, and to whom. Every cast id in the events and in their candidates indexes `cast`."""

    events: tuple[Event, ...] = ()
    cast: tuple[Member, ...] = ()
    focus: int | None = None  # the protagonist's cast id
    encoding: str | None = None  # the sentence encoding, if the events are its bare ones
    progress: float | None = None  # where the next event stands, if known: 0 is a story's first and 1 its last

    @classmethod
    def encoded(cls, story: Story, encoding: str) -> "Context":
        """Return a whole story in one of Manshadi et al.'s sentence encodings."""
        return cls(encode(story, encoding), (FACELESS,), FACELESS.id, encoding)

    def chain(self) -> tuple[Event, ...]:
        """Return the events that the protagonist has a part in: none, if there is no protagonist."""
        return tuple(event for event in self.events if event.role(self.focus))

    def tokens(self, encoding: str = "predicate-gr") -> list[str]:
        """Return the events as tokens. Predicate-GRs cover the protagonist's chain only."""
        events = self.chain() if encoding == "predicate-gr" else self.events
        return [token(event, encoding, self.focus) for event in events]

    def head(self, argument: Argument) -> str:
        """Return an argument's word with names hidden: a cast member's common noun, which may be empty."""
        return argument.word if argument.entity is None else self.cast[argument.entity].noun

    def then(self, *events: Event) -> "Context":
        """Return this context with more events at its end."""
        return Context((*self.events, *events), self.cast, self.focus, self.encoding, self.progress)

    def first(self, count: int) -> "Context":
        """Return this context cut to its first `count` events."""
        return Context(self.events[:count], self.cast, self.focus, self.encoding, self.progress)
