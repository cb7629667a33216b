"""Tells a precedent's steps of the story's own people and things, in its tense and person."""

import re
import zlib
from collections.abc import Sequence
from itertools import islice

from storyplanner.planner import (
    Argument,
    Event,
    Member,
    Oblique,
    References,
    Situation,
    Step,
    article,
    capitalised,
    inflect,
    mentioned,
    possessive,
    with_negations_mended,
)
from storyplanner.plugins.proposers.precedents.binding import Binding
from storyplanner.plugins.proposers.precedents.compiling import STAND_IN
from storyplanner.plugins.proposers.precedents.outlines import NAMES
from storyplanner.plugins.proposers.precedents.query import Referent
from storyplanner.plugins.proposers.precedents.records import Line, Mention, Part, Piece, Precedent, Slot, Verb
from storyplanner.plugins.proposers.precedents.syntax import WORDS

_WITH_SEVERAL = {"a": "", "another": "more", "each": "all the", "every": "all the", "this": "the", "that": "the"}
_WE = {"they": "we", "them": "us", "their": "our", "themselves": "ourselves"}


class Teller:
    """Tells the lines of one precedent, in order. `needs` are those of its tags."""

    def __init__(self, precedent: Precedent, needs: Sequence[str], binding: Binding, situation: Situation) -> None:
        self.parts, self.needs, self.tense, self.state = precedent.parts, needs, situation.tense, situation.state
        self.people, self.things, self.phrase = dict(binding.people), binding.things, binding.phrase
        self.cast = list(situation.state.cast)
        self.earlier = [mentioned(step.events) for step in situation.steps[-3:]]
        self.story = " ".join(step.text[-2000:] for step in situation.steps).lower()
        self.given = set(binding.people)  # parts that keep the story's own words for them, and not the outline's
        self.met = {*mentioned(situation.state.events), *(member.id for member in situation.steps[0].cast)}

    def tell(self, line: Line) -> Step:
        entered = len(self.cast)
        subjects = (piece for piece in line.pieces if isinstance(piece, Mention) and piece.case == "subject")
        subject = next((self._entity(piece.part) for piece in islice(subjects, 1) if self._is_character(piece)), None)
        self.references = References(self.cast, self.earlier, subject, _Unmet(self.met))
        text = capitalised(with_negations_mended(" ".join(self._text(line.pieces).split())))
        events = tuple(map(self._event, line.events))
        self.earlier.append(list(dict.fromkeys([*([] if subject is None else [subject]), *self.references.said])))
        self.met.update(self.references.said)
        self.story += f" {text.lower()}"
        return Step(text, events, tuple(self.cast[entered:]))

    def _text(self, pieces: Sequence[Piece]) -> str:
        told: list[str] = []
        swaps: dict[str, str] = {}  # for the pronouns of the fixed text that follows
        for index, piece in enumerate(pieces):
            if isinstance(piece, str):
                told.append("".join(swaps.get(word, word) for word in re.split(r"(\W+)", piece)))
            elif isinstance(piece, Mention):
                told.append(self._mention(piece))
                if index > 1 and told[-2] == " and " and told[-3] in ("I", "me"):
                    told[-3], told[-1] = told[-1], told[-3]
                    swaps |= _WE
                if piece.part in self.things and self.things[piece.part].plural and not piece.plural:
                    swaps |= {"it": "them", "its": "their"}
            else:
                told.append(self._verb(piece) if isinstance(piece, Verb) else self._slot(piece))
        return "".join(told)

    def _verb(self, verb: Verb) -> str:
        person, plural = 3, verb.plural
        if verb.subject in self.people:
            member = self.cast[self.people[verb.subject]]
            person, plural = member.person, member.plural or member.id in self.references.as_they
        elif verb.subject in self.things:
            plural = self.things[verb.subject].plural
        return verb.finite.told(self.tense, person, plural)

    def _slot(self, slot: Slot) -> str:
        assert self.phrase is not None
        verb = self.phrase.verb
        if slot.form == "doing":
            verb = inflect(verb, "VBG")
        elif slot.form == "did" and slot.verb is not None:
            finite = slot.verb.finite.replace(lemma=verb, written=inflect(verb, "VBD"))
            verb = self._verb(slot.verb.replace(finite=finite))
        elif slot.form == "did":
            verb = inflect(verb, "VBN")
        rest = (piece if isinstance(piece, str) else self.references.refer(*piece) for piece in self.phrase.rest)
        return f"{verb} {''.join(rest)}".strip()

    def _mention(self, mention: Mention) -> str:
        if not self._is_character(mention):
            words = self._noun_phrase(mention)
            return possessive(words, mention.plural) if mention.case in ("possessive", "independent") else words
        entity = self._entity(mention.part)
        member = self.cast[entity]
        name = "" if mention.part in self.given or not mention.noun else self._noun_phrase(mention)
        if mention.by_name and member.person == 3 and mention.case in ("subject", "object"):
            name = name or self.references.name(member)
            self.references.said.append(entity)
            return name
        return self.references.refer(entity, mention.case, name)

    def _is_character(self, mention: Mention) -> bool:
        return self.parts[mention.part].member is not None and not mention.is_another

    def _noun_phrase(self, mention: Mention) -> str:
        """Return a mention in the outline's words, with the story's noun, and as something new if it is."""
        part, thing = self.parts[mention.part], self.things.get(mention.part)
        if thing is not None and thing.is_name and not mention.is_another:
            return thing.words
        determiner, lead, noun = mention.determiner, self._text(mention.lead), mention.noun or part.words
        if thing is not None:
            noun = _in_number(thing, mention, part)
            if not mention.plural and (thing.plural or thing.is_mass) and mention.role != "compound":
                determiner = _WITH_SEVERAL.get(determiner, determiner)
        elif mention.part in self.given:
            theirs = self.cast[self.people[mention.part]].noun or part.noun
            noun = inflect(theirs, "NNS") if mention.plural else theirs
        elif not mention.is_another and not self._has_entered(mention.part) and determiner == "the":
            determiner, lead, noun = self._entrance(part), "", part.words
        elif self._is_character(mention) and part.owner is not None and determiner == "the":
            determiner = self._entrance(part)  # "her father" doesn't become "the father"
        elif self._is_character(mention) and self._has_entered(mention.part) and determiner == "a":
            determiner = "the"
        words = f"{lead}{noun}" if lead.endswith("-") else f"{lead} {noun}".strip()
        return f"{article(words) if determiner == 'a' else determiner} {words}".strip()

    def _has_entered(self, number: int) -> bool:
        if number in self.people:
            return self.people[number] in self.met or self.people[number] in self.references.said
        return re.search(rf"\b{re.escape(self.parts[number].words.split()[-1].lower())}\b", self.story) is not None

    def _entrance(self, part: Part) -> str:
        if part.owner is not None and self.parts[part.owner].member is not None:
            return self.references.refer(self._entity(part.owner), "possessive")
        return part.determiner or ("some" if part.plural else "the")

    def _entity(self, number: int) -> int:
        """Return who plays a part. If no one does yet, someone of the cast with its noun will, or else a newcomer."""
        if number not in self.people:
            part = self.parts[number]
            owner = self.people.get(-1 if part.owner is None else part.owner)
            member = self._namesake(part, owner) or self._newcomer(part, owner)
            self.people[number] = member.id
            if member.named or part.noun in NAMES or member.id < len(self.state.cast):
                self.given.add(number)
        return self.people[number]

    def _namesake(self, part: Part, owner: int | None) -> Member | None:
        free = (member for member in self.state.cast if member.id not in self.people.values())
        alike = (member for member in free if member.noun == _noun_of(part) != "" and member.plural == part.plural)
        return next((member for member in alike if owner is None or member.owner == owner), None)

    def _newcomer(self, part: Part, owner: int | None) -> Member:
        assert part.member is not None
        member = part.member.replace(id=len(self.cast), plural=part.plural, owner=owner, noun=_noun_of(part))
        self.cast.append(member.replace(name=part.words.split()[-1]) if part.words else self._named(member, part.noun))
        return self.cast[-1]

    def _named(self, member: Member, stand_in: str) -> Member:
        """Give a name to someone whom the outline knows only as Kim or Lee."""
        choice = zlib.crc32(f"{self.story[:200]}{stand_in}".encode())
        needed = [gender for gender in ("female", "male") if f"{stand_in} {gender}" in self.needs]
        others = {other.gender for other in self.cast if other.person == 3}
        unlike = [gender for gender in ("female", "male") if gender not in others]  # so that pronouns tell them apart
        genders = needed or unlike or ["female", "male"]
        gender = genders[choice % len(genders)]
        names = sorted(WORDS[f"{gender}_names"].difference(other.name for other in self.cast)) or [stand_in]
        return member.replace(name=names[choice % len(names)], gender=gender, named=True)

    def _event(self, event: Event) -> Event:
        subject = event.subject and self._argument(event.subject)
        if event.verb == STAND_IN and self.phrase is not None and (own := self.phrase.event) is not None:
            return Event(own.verb, subject, own.object, own.obliques, own.adjective, event.negated, event.modality)
        obliques = tuple(Oblique(oblique.preposition, self._argument(oblique.argument)) for oblique in event.obliques)
        target = event.object and self._argument(event.object)
        return event.replace(subject=subject, object=target, obliques=obliques, tense=self.tense)

    def _argument(self, argument: Argument) -> Argument:
        if argument.entity is not None:
            member = self.cast[self._entity(argument.entity)]
            return Argument(member.name, member.id, member.plural)
        possessor = None if argument.possessor is None else self._entity(argument.possessor)
        swapped = (thing for number, thing in self.things.items() if self.parts[number].noun == argument.word)
        if (thing := next(swapped, None)) is not None:
            return Argument(thing.noun, plural=thing.plural, determiner="the", possessor=possessor)
        return argument.replace(possessor=possessor)


class _Unmet:
    """Everyone who is not among `met`."""

    def __init__(self, met: set[int]) -> None:
        self.met = met

    def __contains__(self, entity: object) -> bool:
        return entity not in self.met


def _noun_of(part: Part) -> str:
    """Return a part's noun. That of Lee is the one that an opening gives, if any does."""
    return part.noun if part.noun not in NAMES else "".join(part.words.split()[-1:])


def _in_number(thing: Referent, mention: Mention, part: Part) -> str:
    """Return a thing's words, made plural or singular where the outline speaks of its own thing so."""
    *compounds, _ = thing.words.split()
    if mention.role == "compound":
        return " ".join([*compounds, thing.noun]) if thing.plural else thing.words
    if mention.plural == part.plural or mention.plural == thing.plural or thing.is_mass:
        return thing.words
    return " ".join([*compounds, inflect(thing.noun, "NNS") if mention.plural else thing.noun])
