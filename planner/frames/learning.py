"""Learns the inventory from a corpus: which frames make whole sentences, how they are worded, and who takes part."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from storyplanner.planner.contracts.training import Training
from storyplanner.planner.frames.frames import WORDS, Frame, Key, Role, Sighting, Slot, Thing, role_name, sightings
from storyplanner.planner.frames.inventory import Inventory
from storyplanner.planner.frames.setting import Setting
from storyplanner.planner.progress import track
from storyplanner.planner.story.records import Argument, Member, Story, topic

T = TypeVar("T")

_USUAL = {"none": 0.3, "thing": 0.05, "character": 0.15}  # the least share of a verb's uses with such an object
_MOST_FRAMES = 6000
_MOST_KEYS = 3_000_000  # past this, what was seen once is forgotten, so that memory is bounded
_EVENTS_PER_COUNT = 150_000  # a frame must be seen once more for each of these, up to `_FEWEST`
_FEWEST = 8
_REACH = 5  # events over which one counts as leading to another
_LEADS = 40
_ROLES_IN_SLOT = 8


def _frames_of(story: Story) -> Iterator[tuple[int, Key | None, list[Sighting]]]:
    for index, event in enumerate(story.events):
        if not event.negated and not event.quoted:
            yield index, *sightings(event, story)


def _hollow(key: Key) -> bool:
    if key.verb in WORDS["empty_verbs"] and not (key.verb == "be" and key.adjective):
        return True
    if key.verb == "be" and key.oblique is None:
        return key.adjective not in WORDS["states"]
    if nouns := [filler.word for filler in (key.object, key.oblique) if isinstance(filler, Thing)]:
        return f"{key.verb}:{nouns[0]}" in WORDS["broken_things"]
    others = iter("BC")
    words = ["" if key.active else "be", key.verb, key.adjective, next(others) if key.active and key.object else ""]
    if " ".join(filter(None, [*words, key.preposition, next(others) if key.oblique else ""])) in WORDS["broken"]:
        return True
    if key.adjective:
        return False
    phrase = f"{key.verb} {key.preposition}".strip()
    whole = phrase in WORDS["whole_verbs"] and key.active and (key.object == 1) != (key.oblique == 1)
    return key.verb in WORDS["bare_verbs"] and not whole


def _listed(word: str, part: str) -> bool:
    import lemminflect

    return word in lemminflect.getAllLemmas(word, part).get(part, ())


def _in_dictionary(key: Key) -> bool:
    nouns = [filler.word for filler in (key.object, key.oblique) if isinstance(filler, Thing)]
    adjective = not key.adjective or key.adjective.endswith("ed") or _listed(key.adjective, "ADJ")
    return adjective and _listed(key.verb.partition(" ")[0], "VERB") and all(_listed(noun, "NOUN") for noun in nouns)


def _shape(argument: Argument | None) -> str:
    return "none" if argument is None else "thing" if argument.entity is None else "character"


class _Census:
    """How often each frame is seen, and how each verb is used."""

    def __init__(self, stories: Iterable[Story]) -> None:
        self.frames: Counter[Key] = Counter()
        self.cores: Counter[Key] = Counter()
        self.uses: Counter[tuple[str, str, str, str]] = Counter()
        for story in track(stories, "Finding frames", unit="stories"):
            for event in story.events:
                subject, target = _shape(event.subject), "clause" if event.clause else _shape(event.object)
                self.uses.update(
                    [(event.verb, event.adjective, *shape) for shape in (("", ""), (subject, ""), (subject, target))]
                )
            found = list(_frames_of(story))
            self.cores.update(dict.fromkeys(core for _, core, _ in found if core is not None).keys())
            self.frames.update(dict.fromkeys(s.key for _, _, seen in found for s in seen).keys())  # once a story
            if len(self.frames) > _MOST_KEYS:
                self.frames, self.cores = _without_singles(self.frames), _without_singles(self.cores)

    def chosen(self) -> list[Key]:
        """Return the commonest frames that the corpus shows to stand on their own."""
        total = self.uses.total() // 3
        fewest = 1 if total < 5000 else min(2 + total // _EVENTS_PER_COUNT, _FEWEST)
        common = (key for key, count in self.frames.most_common() if count >= fewest)
        return list(
            islice((k for k in common if not _hollow(k) and self._whole(k) and _in_dictionary(k)), _MOST_FRAMES * 2)
        )

    def _whole(self, key: Key) -> bool:
        """A parser's slips give "finds" with no object and "wears" with a person for one, but only now and then."""
        count, verb = self.frames[key], max(self.uses[key.verb, key.adjective, "", ""], 1)
        subject = "character" if key.active else "none"
        target = "none" if key.object is None else "thing" if isinstance(key.object, Thing) else "character"
        if key.active and self.uses[key.verb, key.adjective, subject, ""] < verb * 0.2:
            return False
        usual = self.uses[key.verb, key.adjective, subject, target] / verb >= _USUAL[target] * (
            1 if key.active else 0.5
        )
        if not usual and not (count > 100 and key.object is not None):
            return key.oblique is not None and key.object is None and count > verb * 0.02
        share = count / max(self.cores[key.core], 1)
        if key.oblique is None:
            return share >= (0.5 if key.object is None else 0.4)
        # A phrase that could go with any verb ("with Ben", "in the car") is seen with each only now and then.
        if isinstance(key.oblique, Thing):
            return share >= (0.004 if key.object is None else 0.015)
        return share >= 0.12 and key.preposition != "as"


def _without_singles(counts: Counter[T]) -> Counter[T]:
    return Counter({key: count for key, count in counts.items() if count > 1})


@dataclass
class _Tally:
    """What the occurrences of one frame show."""

    count: int = 0
    position: float = 0.0
    last: int = 0
    length: float = 0.0  # of the stories, as a sum of logs
    slots: defaultdict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    things: defaultdict[Thing, Counter[tuple[str, object]]] = field(default_factory=lambda: defaultdict(Counter))


def _traits(member: Member, joint: bool, fresh: bool) -> Iterator[str]:
    """Yield the marks of a slot's filler: upper case for traits, and lower case for its role."""
    yield member.gender.upper()
    if joint or member.plural:
        yield "PLURAL"
    elif member.named or member.person != 3:
        yield "NAMED"
    if fresh:
        yield "FRESH"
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
        share("FRESH", usual.fresh),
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


class _Survey:
    def __init__(self, keys: Iterable[Key]) -> None:
        self.tallies = {key: _Tally() for key in keys}
        self.roles: defaultdict[str, Counter[object]] = defaultdict(Counter)
        self.pairs: Counter[tuple[str, str]] = Counter()
        self.words: Counter[str] = Counter()  # in how many stories
        self.verbs: Counter[str] = Counter()
        self.events = 0

    def read(self, story: Story) -> None:
        events, entered, known = story.events, set(), set()
        frames = {index: seen for index, _, seen in _frames_of(story)}
        recent: list[tuple[str, list[int]]] = []
        self.events += len(events)
        self.verbs.update([event.verb for event in events])
        for index, event in enumerate(events):
            neighbours = (*events[max(index - 1, 0) : index], *events[index + 1 : index + 2])
            joint = any(other.shares_verb(event) and other.subject != event.subject for other in neighbours)
            for key, cast, things in frames.get(index, ()):
                if (tally := self.tallies.get(key)) is None:
                    continue
                tally.count += 1
                tally.position += (index + 0.5) / len(events)
                tally.length += math.log(len(events))
                tally.last += event.sentence == events[-1].sentence
                for slot, entity in enumerate(cast):
                    tally.slots[slot].update(_traits(story.cast[entity], joint and not slot, entity not in entered))
                for thing in things:
                    form = cast.index(thing.possessor) if thing.possessor in cast else thing.determiner
                    marks = [("form", form), ("modifier", thing.modifier), ("given", thing.word in known)]
                    tally.things[Thing(thing.word, thing.plural)].update(marks)
                own = topic(key.event({Thing(t.word, t.plural): t for t in things}))
                self.pairs.update(
                    {(earlier, own): None for earlier, its in recent if not set(its).isdisjoint(cast)}.keys()
                )
                recent = [*recent[1 - _REACH :], (own, cast)]
            entered.update(event.entities())
            known.update([event.verb, *(argument.word for argument in event.arguments())])
        self.words.update(known)
        for member in story.cast:
            if member.animate and (role := role_name(member)):
                owner = None if member.owner is None else story.cast[member.owner].gender
                look = (member.kind, member.gender if member.named else "", member.plural, member.noun)
                self.roles[role].update(["all", ("owner", owner), look, *([] if member.named else [member.gender])])
        if len(self.pairs) > _MOST_KEYS:
            self.pairs = _without_singles(self.pairs)

    def inventory(self, setting: Setting) -> Inventory:
        every: Counter[str] = Counter()
        by_verb: defaultdict[str, _Tally] = defaultdict(_Tally)
        for key, tally in self.tallies.items():
            for marks in tally.slots.values():
                every.update(marks)
                every["ALL"] += tally.count
            for total in (by_verb[key.verb + key.adjective], by_verb[""]):
                total.count += tally.count
                total.position += tally.position
                total.last += tally.last
                total.length += tally.length
        usual = _slot(every, every["ALL"], Slot(0.6, 0.1, 0.4, 0.1))
        rate = (by_verb[""].last + 1) / (by_verb[""].count + 2)
        usual_length = by_verb[""].length / max(by_verb[""].count, 1)
        frames = []
        for key, tally in self.tallies.items():
            worded = {thing: _wording(thing, marks, tally.count) for thing, marks in tally.things.items()}
            things = {thing: found[0] for thing, found in worded.items() if found is not None}
            if len(things) < len(worded) or not tally.count:
                continue
            verb = by_verb[key.verb + key.adjective]
            position = (tally.position + 10 * (verb.position + 5) / (verb.count + 10)) / (tally.count + 10)
            last = (tally.last + 30 * (verb.last + 30 * rate) / (verb.count + 30)) / (tally.count + 30)
            length = (tally.length + 10 * (verb.length + 10 * usual_length) / (verb.count + 10)) / (tally.count + 10)
            slots = tuple(_slot(marks, tally.count, usual) for _, marks in sorted(tally.slots.items()))
            given = any(found[1] for found in worded.values() if found is not None)
            frames.append(
                Frame(
                    key.event(things), tally.count, slots, position, math.log(last / rate), usual_length - length, given
                )
            )
        frames = frames[:_MOST_FRAMES]
        wanted = {noun for frame in frames for slot in frame.slots for noun in slot.nouns}
        roles = [self._role(name, every[name] / every["ALL"]) for name in sorted(wanted) if self._is_role(name)]
        verbs = {verb for verb, count in self.verbs.items() if count > self.events // _EVENTS_PER_COUNT}
        return Inventory(frames, roles, usual.replace(nouns=(), shares=()), self._leads(), verbs, setting)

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

    def _leads(self) -> dict[str, dict[str, float]]:
        """Return, for each topic, those that it makes likeliest soon after, by discounted PMI."""
        firsts: Counter[str] = Counter()
        seconds: Counter[str] = Counter()
        for (first, second), count in self.pairs.items():
            firsts[first] += count
            seconds[second] += count
        total = firsts.total()
        leads: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for (first, second), count in self.pairs.items():
            gain = math.log((count + 1.5) / (firsts[first] * seconds[second] / total + 1.5))
            if gain > 0.5 and first != second and (count > 2 or total < 20_000):
                leads[first][second] = round(gain, 1)  # type: ignore[assignment]
        return {first: dict(gains.most_common(_LEADS)) for first, gains in leads.items()}


def learn_inventory(training: Training, base: Inventory | None = None) -> Inventory:
    """Return the inventory of a corpus, on top of `base` if training starts from a pack."""
    survey = _Survey(_Census(training.only("events")).chosen())
    for story in track(training.only("events"), "Surveying frames", unit="stories"):
        survey.read(story)
    # A corpus that is large enough to have a vocabulary of its own keeps the base's frames only within it.
    usual = {word for word, stories in survey.words.items() if stories >= 2 * _FEWEST}
    vocabulary = usual if survey.events > _EVENTS_PER_COUNT else None
    inventory = survey.inventory(Setting.learn(lambda: training.only("events")))
    return inventory if base is None else inventory.over(base, vocabulary)
