"""Counts a corpus's frames, and picks those that it shows to make whole sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from storyplanner.planner import Argument, Story, lemmas, track
from storyplanner.plugins.proposers.frames.frames import WORDS, Key, Sighting, Thing, sightings

MOST_FRAMES = 6000
EVENTS_PER_COUNT = 150_000  # a frame must be seen once more for each of these, up to `FEWEST`
FEWEST = 8

_USUAL = {"none": 0.3, "thing": 0.05, "character": 0.15}  # the least share of a verb's uses with such an object
_MOST_KEYS = 3_000_000  # past this, what was seen once is forgotten, so that memory is bounded


def frames_of(story: Story) -> Iterator[tuple[int, Key | None, list[Sighting]]]:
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
    return word in lemmas(word, part)


def _in_dictionary(key: Key) -> bool:
    nouns = [filler.word for filler in (key.object, key.oblique) if isinstance(filler, Thing)]
    adjective = not key.adjective or key.adjective.endswith("ed") or _listed(key.adjective, "ADJ")
    return adjective and _listed(key.verb.partition(" ")[0], "VERB") and all(_listed(noun, "NOUN") for noun in nouns)


def _shape(argument: Argument | None) -> str:
    return "none" if argument is None else "thing" if argument.entity is None else "character"


class Census:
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
            found = list(frames_of(story))
            self.cores.update(dict.fromkeys(core for _, core, _ in found if core is not None).keys())
            self.frames.update(dict.fromkeys(s.key for _, _, seen in found for s in seen).keys())  # once a story
            if len(self.frames) > _MOST_KEYS:
                self.frames, self.cores = _without_singles(self.frames), _without_singles(self.cores)

    def chosen(self) -> list[Key]:
        """Return the commonest frames that the corpus shows to stand on their own."""
        total = self.uses.total() // 3
        fewest = 1 if total < 5000 else min(2 + total // EVENTS_PER_COUNT, FEWEST)
        common = (key for key, count in self.frames.most_common() if count >= fewest)
        return list(
            islice((k for k in common if not _hollow(k) and self._whole(k) and _in_dictionary(k)), MOST_FRAMES * 2)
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


def _without_singles(counts: Counter[Key]) -> Counter[Key]:
    return Counter({key: count for key, count in counts.items() if count > 1})
