"""Gives a precedent's parts to the story's people and things."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from storyplanner.planner import Member, Record, State, are_kin, is_minor
from storyplanner.plugins.proposers.precedents.encoder import Vectors
from storyplanner.plugins.proposers.precedents.library import Library
from storyplanner.plugins.proposers.precedents.outlines import NAMES
from storyplanner.plugins.proposers.precedents.query import Phrase, Referent
from storyplanner.plugins.proposers.precedents.records import KIM, Filler, Part, Precedent, Slot, Tags
from storyplanner.plugins.proposers.precedents.syntax import WORDS

# What speaks for giving a part to someone or something. Likeness is the cosine of the two nouns.
_SAME_ROLE, _SAME_VERB, _LIKENESS, _PROTAGONIST = 1.0, 0.3, 2.5, 1.5
_IN_THE_PHRASE = 1.0  # a part that is marked inside the outline's phrase goes to something inside the story's
_SYNONYM = 0.7  # the likeness at which one noun can stand for another that isn't marked
_OF_A_KIND = 0.3  # the likeness that a thing needs to take a marked part in another role


class Binding(Record, frozen=True):
    """Who and what plays each part. One that no one plays is brought in as the outline has it."""

    people: dict[int, int]
    things: dict[int, Referent]
    phrase: Phrase | None = None


@dataclass
class Opening:
    """What the parts are like that a precedent starts with, at its opening or at a step where it is joined."""

    fillers: dict[int, list[Filler]] = field(default_factory=lambda: defaultdict(list))
    nouns: dict[int, Vectors] = field(default_factory=dict)

    @classmethod
    def of(cls, fillers: Sequence[Filler], library: Library) -> "Opening":
        opening = cls()
        for filler in fillers:
            opening.fillers[filler.part].append(filler)
        for part, its in opening.fillers.items():
            opening.nouns[part] = library.word_vectors([filler.noun for filler in its if filler.noun])
        return opening


class Binder:
    """Binds precedents for one story."""

    def __init__(
        self, referents: Sequence[Referent], state: State, protagonist: Member | None, library: Library
    ) -> None:
        self.referents, self.state, self.protagonist, self.library = referents, state, protagonist, library
        self.vectors = library.word_vectors([referent.noun for referent in referents])

    def bind(
        self, tags: Tags, precedent: Precedent, opening: Opening, phrase: Phrase | None = None
    ) -> tuple[Binding, dict[int, float]]:
        """Return the best binding, and the likeness of each bound noun to those that the part has in its openings."""
        merits = []
        for number, fillers in opening.fillers.items():
            likenesses = (opening.nouns[number] @ self.vectors.T).max(axis=0, initial=0).tolist()
            for index, (referent, likeness) in enumerate(zip(self.referents, likenesses, strict=True)):
                likeness = likeness if referent.noun else 0.0
                same_role = any(filler.role == referent.role for filler in fillers)
                if self._can_play(referent, precedent.parts[number], tags, likeness, same_role):
                    merit = _LIKENESS * likeness + (_SAME_ROLE if same_role else 0)
                    merit += _SAME_VERB if any(filler.verb == referent.verb for filler in fillers) else 0
                    is_in_phrase = any(filler.in_phrase for filler in fillers)
                    merit += _IN_THE_PHRASE if is_in_phrase and phrase and referent.noun in phrase.words else 0
                    merit += _PROTAGONIST if number == KIM and self._is_protagonist(referent) else 0
                    merits.append((-merit, number, index, likeness))
        binding, taken, alike = Binding({}, {}, phrase), set(), {}
        for _, number, index, likeness in sorted(merits):
            if number not in alike and index not in taken:
                referent, alike[number] = self.referents[index], likeness
                taken.add(index)
                if referent.entity is not None and precedent.parts[number].member is not None:
                    binding.people[number] = referent.entity
                else:
                    binding.things[number] = referent
        if KIM not in alike and self.protagonist is not None and self.protagonist.id not in binding.people.values():
            binding.people[KIM] = self.protagonist.id
        return binding, alike

    def with_extras(
        self, binding: Binding, precedent: Precedent, uses: Sequence[int], guests: Sequence[Member]
    ) -> Binding:
        """Return a binding in which people with no part take one that the outline would have brought in a stranger for.

        `uses` counts the steps that mention each part. A guest with a bare name, whom a goal needs, can be anyone.
        """
        people, parts = dict(binding.people), precedent.parts
        own = [self.state.cast[referent.entity] for referent in self.referents if referent.entity is not None]
        for member in (*guests, *own):
            if member.id in people.values() or not self.state.can_act(member):
                continue
            free = [n for n, part in enumerate(parts) if uses[n] and n not in people and _could_be(part, member)]
            nouns = [parts[number].noun for number in free]
            likenesses = self.library.word_vectors(nouns) @ self.library.word_vectors([member.noun])[0]
            is_anyone = member in guests and not member.noun
            fitting = [
                number
                for number, noun, likeness in zip(free, nouns, likenesses.tolist(), strict=True)
                if is_anyone or noun in NAMES or noun in WORDS["anyone"] or (member.noun and likeness >= _SYNONYM)
            ]
            if fitting:
                people[max(fitting, key=uses.__getitem__)] = member.id
        return binding.replace(people=people)

    def suits(self, binding: Binding, tags: Tags, precedent: Precedent) -> bool:
        """Whether a precedent's needs are met, and it puts no minor and no relative in a romance."""
        cast = self.state.cast
        if self._confuses(binding, precedent):
            return False
        playing = {precedent.parts[number].noun: cast[entity] for number, entity in binding.people.items()}
        for name, _, gender in (need.partition(" ") for need in tags.needs):
            if gender and name in playing and playing[name].gender not in (gender, "unknown"):
                return False
        hero = playing.get(NAMES[KIM])
        if hero is not None and (
            ("adult" in tags.needs and is_minor(hero)) or ("child" in tags.needs and _is_adult(hero))
        ):
            return False
        if not tags.is_romantic:
            return True
        partners = [member for noun, member in playing.items() if noun in NAMES[1:] or noun in WORDS["partners"]]
        is_incest = hero is not None and any(are_kin(hero, partner, cast) for partner in partners)
        return not is_incest and not any(map(is_minor, playing.values()))

    def _confuses(self, binding: Binding, precedent: Precedent) -> bool:
        """Whether a fact would stand for a deed, Kim would get another's, or two people would go by one noun."""
        phrase = binding.phrase
        slots = (piece for line in precedent.lines for piece in line.pieces if isinstance(piece, Slot))
        if phrase is not None and phrase.kind == "fact" and any(slot.form != "fact" for slot in slots):
            return True
        if phrase is not None and phrase.kind != "fact" and binding.people.get(KIM) != phrase.doer:
            return True
        nouns = {self.state.cast[entity].noun for entity in binding.people.values()}
        others = (part for number, part in enumerate(precedent.parts) if number not in binding.people)
        return any(part.member is not None and part.noun in nouns for part in others)

    def _is_protagonist(self, referent: Referent) -> bool:
        return self.protagonist is not None and referent.entity == self.protagonist.id

    def _can_play(self, referent: Referent, part: Part, tags: Tags, likeness: float, same_role: bool) -> bool:
        if not part.is_marked and likeness < _SYNONYM:
            return False
        member = None if referent.entity is None else self.state.cast[referent.entity]
        if part.member is None:
            is_thing = member is None or (member.kind == "animal" and not member.named and likeness >= _SYNONYM)
            return is_thing and (same_role or likeness >= _OF_A_KIND)
        if member is None or (part.plural and not member.plural):
            return False
        if part.noun == NAMES[KIM]:
            return self.state.can_act(member)
        if member.person != 3 and part.noun not in NAMES:
            return False
        return member.kind == part.member.kind or (part.noun in NAMES and "animal" in tags.needs)


def _is_adult(member: Member) -> bool:
    return member.age is not None and not is_minor(member)


def _could_be(part: Part, member: Member) -> bool:
    if part.member is None or part.plural != member.plural or part.member.kind != member.kind:
        return False
    genders = {part.member.gender, member.gender} - {"unknown"}
    return len(genders) < 2 and is_minor(part.member.replace(noun=part.noun)) == is_minor(member)
