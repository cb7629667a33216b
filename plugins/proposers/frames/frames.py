"""Frames: attested events with placeholders for their cast, and what a corpus shows of each."""

from typing import NamedTuple

from storyplanner.planner import Argument, Event, Member, Oblique, Record, Story, word_lists

WORDS = word_lists("storyplanner.plugins.proposers.frames", "frames")


class Slot(Record, frozen=True):
    """Who fills one part of a frame, as shares of its occurrences."""

    named: float = 0.0  # one person who has a name or tells the story
    plural: float = 0.0
    female: float = 0.5  # of those whose gender is known
    nouns: tuple[str, ...] = ()  # the commonest roles
    shares: tuple[float, ...] = ()


class Frame(Record, frozen=True):
    """An event that makes a whole sentence. Its cast ids number its slots."""

    event: Event
    count: float
    slots: tuple[Slot, ...]
    given: bool = False  # it speaks of a thing that the story must have brought up already


class Role(Record, frozen=True):
    """A kind of character who can enter a plot: "detective", "police", "father"."""

    member: Member
    share: float  # of all parts in all frames
    owned: bool = False  # always someone's, as a father is
    owner_female: float = 0.5


class Thing(NamedTuple):
    word: str
    plural: bool


Filler = int | Thing | None


class Key(NamedTuple):
    """What makes two events the same frame."""

    verb: str
    adjective: str
    modality: str
    active: bool
    object: Filler
    preposition: str = ""
    oblique: Filler = None

    @property
    def core(self) -> "Key":
        return Key(*self[:5])

    def event(self, things: dict[Thing, Argument]) -> Event:
        def argument(filler: int | Thing) -> Argument:
            return things[filler] if isinstance(filler, Thing) else Argument("", filler)

        return Event(
            self.verb,
            argument(0) if self.active else None,
            None if self.object is None else argument(self.object),
            () if self.oblique is None else (Oblique(self.preposition, argument(self.oblique)),),
            self.adjective,
            modality=self.modality,
        )


class Sighting(NamedTuple):
    """One event of a corpus, read as one frame."""

    key: Key
    cast: list[int]  # the cast id in each slot
    things: list[Argument]


def role_name(member: Member) -> str:
    """Return what a member is in the inventory's terms: "guard", "guards", or nothing."""
    return member.name if member.plural and member.noun and not member.named else member.noun


def _filler(argument: Argument, story: Story, cast: list[int]) -> Filler:
    if argument.entity is None:
        usable = argument.word.isalpha() and len(argument.word) > 1 and argument.word not in WORDS["empty_nouns"]
        return Thing(argument.word, argument.plural) if usable and argument.determiner != "no" else None
    if not story.cast[argument.entity].animate:
        return None
    if argument.entity not in cast:
        cast.append(argument.entity)
    elif not argument.surface.endswith(("self", "selves")) and argument.surface:
        return None  # a fault of coreference
    return cast.index(argument.entity)


def sightings(event: Event, story: Story) -> tuple[Key | None, list[Sighting]]:
    """Return an event's verb and object as a key, if they suit a frame, and the frames that it attests.

    An event attests a frame for each of its prepositional arguments, or the bare one if it has none.
    """
    cast: list[int] = []
    if event.subject is not None and not isinstance(_filler(event.subject, story, cast), int):
        return None, []
    target = None if event.object is None else _filler(event.object, story, cast)
    if not cast or (event.object is not None and target is None) or not event.verb.replace(" ", "").isalpha():
        return None, []
    modality = event.modality if event.modality in WORDS["attempts"] else ""
    core = Key(event.verb, event.adjective, modality, event.subject is not None, target)
    things = [event.object] if event.object is not None and isinstance(target, Thing) else []
    if event.clause:
        return core, []
    found = []
    obliques = [o for o in event.obliques if o.argument.word not in WORDS["times"]]
    for oblique in obliques:
        parts = list(cast)
        filler = _filler(oblique.argument, story, parts)
        if filler is not None and oblique.preposition in WORDS["prepositions"] and filler != target:
            more = [oblique.argument] if isinstance(filler, Thing) else []
            found.append(Sighting(Key(*core[:5], oblique.preposition, filler), parts, things + more))
    return core, found if obliques else [Sighting(core, cast, things)]
