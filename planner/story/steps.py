"""A step of a plot: one sentence, what happens in it, and where it came from."""

from storyplanner.planner.story.records import Event, Member, Record, names_only


class Source(Record, frozen=True):
    """The proposer that offered a step, and what it drew on, such as an outline."""

    proposer: str
    id: str = ""


WRITER = Source("writer")  # of a goal or a waypoint, which the planner tells in the writer's words


class Step(Record, frozen=True):
    """The seed, or one step after it. The first event of a planned step is its main one."""

    text: str = ""
    events: tuple[Event, ...] = ()
    cast: tuple[Member, ...] = ()  # those who enter here: the cast at a node is all of these along its path
    typed: bool = False
    pinned: bool = False
    source: Source | None = None  # none for what the writer typed
    changed: tuple[Member, ...] = ()  # those who entered earlier, of whom a typed step tells more
    memo: str = ""  # what its proposer needs to go on from it

    def is_cast_from(self, entered: int) -> bool:
        """Whether it can follow a story with so many members: its own are numbered on, and it names no others."""
        everyone = entered + len(self.cast)
        numbered = [member.id for member in self.cast] == list(range(entered, everyone))
        known = all(0 <= member.id < entered for member in self.changed)
        return numbered and known and names_only(everyone, self.events, (*self.cast, *self.changed))


def cast_after(cast: tuple[Member, ...], step: Step) -> tuple[Member, ...]:
    """Return the cast with what a step tells of them, and with those who enter in it."""
    changed = {member.id: member for member in step.changed}
    return (*(changed.get(member.id, member) for member in cast), *step.cast)
