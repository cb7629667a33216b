"""Learns the inventory from a corpus: how its frames are worded, and who takes part in them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from storyplanner.planner import Argument, Member, Story, Training, track
from storyplanner.plugins.proposers.frames.census import EVENTS_PER_COUNT, FEWEST, MOST_FRAMES, Census, frames_of
from storyplanner.plugins.proposers.frames.frames import (
    WORDS,
    Frame,
    Key,
    Role,
    Slot,
    Thing,
    role_name,
)
from storyplanner.plugins.proposers.frames.inventory import Inventory

_ROLES_IN_SLOT = 8
_PRIOR = Slot(named=0.6, plural=0.1, female=0.4)  # who fills a slot, until a corpus shows otherwise


@dataclass
class _Tally:
    """What the occurrences of one frame show."""

    count: int = 0
    slots: defaultdict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    things: defaultdict[Thing, Counter[tuple[str, object]]] = field(default_factory=lambda: defaultdict(Counter))


def _traits(member: Member, joint: bool) -> Iterator[str]:
    """Yield the marks of a slot's filler: upper case for traits, and lower case for its role."""
    yield member.gender.upper()
    if joint or member.plural:
        yield "PLURAL"
    elif member.named or member.person != 3:
        yield "NAMED"
    if role := role_name(member):
        yield role.lower()


def _slot(marks: Counter[str], count: int, usual: Slot) -> Slot:
    def share(mark: str, prior: float, among: int = count) -> float:
        return (marks[mark] + 3 * prior) / (among + 3)

    roles = [(mark, n) for mark, n in marks.most_common() if mark.islower() and (n > 1 or count < 5)][:_ROLES_IN_SLOT]
    return Slot(
        share("NAMED", usual.named),
        share("PLURAL", usual.plural),
        share("FEMALE", usual.female, marks["FEMALE"] + marks["MALE"]),
        tuple(role for role, _ in roles),
        tuple(n / (count + 3) for _, n in roles),
    )


def _wording(thing: Thing, marks: Counter[tuple[str, object]], count: int) -> tuple[Argument, bool] | None:
    """Return how a frame's thing is best written and whether it must be known already, or None if it can't stand."""

    def commonest(kind: str) -> list[tuple[object, int]]:
        return [(value, n) for (its, value), n in marks.most_common() if its == kind]

    modifier = ""
    if marks["modifier", ""] < count * 0.45:
        value, times = next(item for item in commonest("modifier") if item[0])
        if value == "of" or times < count * 0.45 or not str(value).isalpha():
            return None
        modifier = str(value)
    forms = [(form, n) for form, n in commonest("form") if form in ("a", "the", "") or isinstance(form, int)]
    if not forms or sum(n for _, n in forms) < count * 0.6:
        return None
    form = forms[0][0]
    indefinite = "a" if marks["form", "a"] and not thing.plural else ""
    if form == "the" and marks["form", indefinite] >= count * (0.2 if indefinite else 0.3):
        form = indefinite
    given = form not in ("a", "") and (
        thing.word not in WORDS["always_there"] or (form == "the" and marks["given", True] > count * 0.3)
    )
    owner = form if isinstance(form, int) else None
    determiner = "'s" if isinstance(form, int) else str(form)
    return Argument(thing.word, None, thing.plural, determiner, owner, "", modifier), given


def _frame(key: Key, tally: _Tally, usual: Slot) -> Frame | None:
    """Return a frame as it is best written, or None if one of its things can't stand without words that it lacks."""
    things, given = {}, False
    for thing, marks in tally.things.items():
        if (worded := _wording(thing, marks, tally.count)) is None:
            return None
        things[thing], given = worded[0], given or worded[1]
    slots = tuple(_slot(marks, tally.count, usual) for _, marks in sorted(tally.slots.items()))
    return Frame(key.event(things), tally.count, slots, given)


class _Survey:
    def __init__(self, keys: Iterable[Key]) -> None:
        self.tallies = {key: _Tally() for key in keys}
        self.roles: defaultdict[str, Counter[object]] = defaultdict(Counter)
        self.words: Counter[str] = Counter()  # in how many stories
        self.events = 0

    def read(self, story: Story) -> None:
        events, known = story.events, set()
        frames = {index: seen for index, _, seen in frames_of(story)}
        self.events += len(events)
        for index, event in enumerate(events):
            neighbours = (*events[max(index - 1, 0) : index], *events[index + 1 : index + 2])
            joint = any(other.shares_verb(event) and other.subject != event.subject for other in neighbours)
            for key, cast, things in frames.get(index, ()):
                if (tally := self.tallies.get(key)) is None:
                    continue
                tally.count += 1
                for slot, entity in enumerate(cast):
                    tally.slots[slot].update(_traits(story.cast[entity], joint and not slot))
                for thing in things:
                    form = cast.index(thing.possessor) if thing.possessor in cast else thing.determiner
                    marks = [("form", form), ("modifier", thing.modifier), ("given", thing.word in known)]
                    tally.things[Thing(thing.word, thing.plural)].update(marks)
            known.update([event.verb, *(argument.word for argument in event.arguments())])
        self.words.update(known)
        for member in story.cast:
            if member.animate and (role := role_name(member)):
                owner = None if member.owner is None else story.cast[member.owner].gender
                look = (member.kind, member.gender if member.named else "", member.plural, member.noun)
                self.roles[role].update(["all", ("owner", owner), look, *([] if member.named else [member.gender])])

    def inventory(self) -> Inventory:
        every: Counter[str] = Counter()
        for tally in self.tallies.values():
            for marks in tally.slots.values():
                every.update(marks)
                every["ALL"] += tally.count
        usual = _slot(every, every["ALL"], _PRIOR)
        worded = (_frame(key, tally, usual) for key, tally in self.tallies.items() if tally.count)
        frames = list(filter(None, worded))[:MOST_FRAMES]
        wanted = {noun for frame in frames for slot in frame.slots for noun in slot.nouns}
        roles = [self._role(name, every[name] / every["ALL"]) for name in sorted(wanted) if self._is_role(name)]
        return Inventory(frames, roles, usual.replace(nouns=(), shares=()))

    def _is_role(self, name: str) -> bool:
        marks = self.roles[name]
        unnamed = marks["female"] + marks["male"] + marks["unknown"]
        return name.isalpha() and name not in WORDS["empty_roles"] and unnamed > 0 and unnamed >= marks["all"] * 0.05

    def _role(self, name: str, share: float) -> Role:
        marks = self.roles[name]
        kind, _, plural, noun = next(m for m, _ in marks.most_common() if isinstance(m, tuple) and len(m) == 4)
        gender = next(
            (g for g in ("female", "male") if marks[g] > 0.95 * (marks["female"] + marks["male"] + marks["unknown"])),
            "unknown",
        )
        female, male = marks["owner", "female"], marks["owner", "male"]
        owned = marks["owner", None] < marks["all"] * 0.6
        member = Member(0, name, kind, gender, plural=plural, noun=noun)  # type: ignore[arg-type]
        return Role(member, share, owned, (female + 1) / (female + male + 2))


def learn_inventory(training: Training, base: Inventory | None = None) -> Inventory:
    """Return the inventory of a corpus, on top of `base` if training starts from a pack."""
    survey = _Survey(Census(training.only("events")).chosen())
    for story in track(training.only("events"), "Surveying frames", unit="stories"):
        survey.read(story)
    # A corpus that is large enough to have a vocabulary of its own keeps the base's frames only within it.
    usual = {word for word, stories in survey.words.items() if stories >= 2 * FEWEST}
    vocabulary = usual if survey.events > EVENTS_PER_COUNT else None
    inventory = survey.inventory()
    return inventory if base is None else inventory.over(base, vocabulary)
