"""What is stored of a story: its cast, its events and its sentence table.

These are frozen msgspec structs because a corpus holds millions of them: they build, hash and compare in C.
"""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Literal, Self

from msgspec import Struct, structs

Kind = Literal["person", "animal", "place", "thing", "hidden"]
Gender = Literal["female", "male", "neuter", "unknown"]
Tense = Literal["past", "present", "future", ""]
Part = Literal["events", "sentences"]  # of a story: its cast and events, or its sentence table
Role = Literal["subj", "obj", "iobj"]


class Record(Struct, frozen=True, gc=False, omit_defaults=True):
    """An immutable value."""

    def replace(self, **changes: object) -> Self:
        """Return a copy with some fields changed."""
        return structs.replace(self, **changes)


class Mention(Record, frozen=True):
    """The span of a head word or name, in characters of the story's text as given."""

    start: int
    end: int


class Tie(Record, frozen=True):
    """What one character is to another: Ines is Tomas's "sister"."""

    noun: str  # a singular lemma: "sister", "husband", "rival"
    other: int  # the cast id of the one whose sister, husband or rival they are


class Member(Record, frozen=True):
    """One of the cast: any character, or a place or thing that has a proper name.

    The kind "hidden" stands for "some other cast member" where a harness withholds who it is.
    """

    id: int  # its index in the cast
    name: str  # "Sam Reed" if named, else its noun ("detective"), else its pronoun ("I", "she")
    kind: Kind = "person"
    gender: Gender = "unknown"
    person: int = 3  # grammatical person
    plural: bool = False
    named: bool = False  # `name` is a proper name
    noun: str = ""  # lemma of the common noun that describes it ("detective", "father"), if the text gives one
    owner: int | None = None  # whose it is: the cast id of Ada, for "Ada's father"
    mentions: tuple[Mention, ...] = ()
    age: int | None = None  # in years, if the text gives it
    minor: bool = False  # an age, a school year or a noun makes them a child or a teenager
    dead: bool = False  # already, when they are first mentioned: "her late mother"
    ties: tuple[Tie, ...] = ()  # besides what `noun` and `owner` say

    @property
    def animate(self) -> bool:
        return self.kind not in ("place", "thing")


class Argument(Record, frozen=True):
    """A cast member or a head word. A pronoun for a thing holds its antecedent's head word, where one was found."""

    word: str  # the cast member's name, or the head's lower-case lemma
    entity: int | None = None  # cast id
    plural: bool = False
    determiner: str = ""  # "a" (also for "an"), "the", "some", "no", ...; "#" for a numeral; "'s" if possessed
    possessor: int | None = None  # cast id of the possessor, if it is in the cast
    surface: str = ""  # the head as written, in lower case: "him", "banks"
    modifier: str = ""  # the word that narrows it: "heart" in "heart attack"; "of" if a phrase or clause follows it


class Oblique(Record, frozen=True):
    """A prepositional argument. An indirect object is stored as one, with "to" or "for"."""

    preposition: str
    argument: Argument


class Event(Record, frozen=True):
    """One verb with its arguments. Passives are stored as actives."""

    verb: str  # lemma, with its particle or a light verb's complement: "give up", "fall in love"
    subject: Argument | None = None
    object: Argument | None = None
    obliques: tuple[Oblique, ...] = ()
    adjective: str = ""  # predicative or resultative: "is angry", "finds Ben dead"
    negated: bool = False
    modality: str = ""  # empty if it happened, else the lemma that keeps it from being a fact: "try", "must", "if"
    clause: bool = False  # it had a clause as its complement
    quoted: bool = False
    surface: str = ""  # the verb as written, in lower case, without its particle
    tense: Tense = ""
    sentence: int = 0

    @property
    def predicate(self) -> str:
        """The verb as one token, with the adjective of a copula: "give+up", "be+angry"."""
        if self.adjective and self.verb in ("be", "become"):
            return f"{self.verb}+{self.adjective}".replace(" ", "+")
        return self.verb.replace(" ", "+")

    def arguments(self) -> Iterator[Argument]:
        """Yield the subject, the object and each prepositional argument that is present."""
        if self.subject is not None:
            yield self.subject
        if self.object is not None:
            yield self.object
        for oblique in self.obliques:
            yield oblique.argument

    def entities(self) -> list[int]:
        """Return the cast ids among the arguments, each once, subject first."""
        return list(dict.fromkeys(a.entity for a in self.arguments() if a.entity is not None))

    def shares_verb(self, other: "Event") -> bool:
        """Whether both come from one verb of the text, as those of coordinated arguments do."""
        return self.verb == other.verb and self.sentence == other.sentence and self.adjective == other.adjective

    def role(self, entity: int | None) -> Role | None:
        """Return the first grammatical relation that a cast member has to the verb, or None."""
        if entity is None:
            return None
        if self.subject is not None and self.subject.entity == entity:
            return "subj"
        if self.object is not None and self.object.entity == entity:
            return "obj"
        for oblique in self.obliques:
            if oblique.argument.entity == entity:
                return "iobj"
        return None

    def predicate_gr(self, entity: int | None) -> str:
        """Return the event as `entity` sees it: "arrest:obj". One who has no part in it sees it as its subject."""
        return f"{self.predicate}:{self.role(entity) or 'subj'}"


class Word(Record, frozen=True):
    """A word of the sentence table."""

    surface: str  # in lower case
    lemma: str
    listed: bool = True  # an English dictionary has it
    start: int = 0  # character offset in the story's text


class Sentence(Record, frozen=True):
    """What Manshadi et al.'s encodings need of one sentence."""

    verb: Word | None = None  # the main verb, "be" included
    patient: Word | None = None  # the head of the main verb's ARG1, which may be a verb
    verbs: tuple[Word, ...] = ()
    patients: tuple[Word, ...] = ()  # every word that could be a patient


class Story(Record, frozen=True):
    """An extracted story. `Event.sentence` indexes `sentences`, and cast ids index `cast`."""

    id: str
    digest: int = 0  # `text_digest` of its text
    cast: tuple[Member, ...] = ()
    events: tuple[Event, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    clean_digest: int = 0  # of what is left of its text once cleaned, or 0 if its extractor doesn't say

    @property
    def held_out(self) -> bool:
        """Whether it is among the 5% of stories that training keeps from every scorer."""
        return self.digest % 20 == 0

    def chains(self) -> dict[int, list[Event]]:
        """Return each character's events in text order, by cast id. Places and things have no chain.

        "steals the car and the money" is two events, of which only the first goes into the thief's chain.
        """
        chains: dict[int, list[Event]] = {member.id: [] for member in self.cast if member.animate}
        for event in self.events:
            for argument in event.arguments():
                chain = chains.get(argument.entity)  # type: ignore[arg-type]
                if chain is not None and not (chain and event.shares_verb(chain[-1])):
                    chain.append(event)
        return {entity: chain for entity, chain in chains.items() if chain}


def names_only(count: int, events: Iterable[Event], cast: Iterable[Member]) -> bool:
    """Whether every cast id in some events and members is one of the first `count`."""
    ids = [i for event in events for argument in event.arguments() for i in (argument.entity, argument.possessor)]
    for member in cast:
        ids += [member.owner, *(tie.other for tie in member.ties)]
    return all(i is None or 0 <= i < count for i in ids)


def text_digest(text: str) -> int:
    """Return a 63-bit hash of a text that ignores its white space, so that a re-saved story keeps it."""
    return int.from_bytes(hashlib.blake2b("".join(text.split()).encode(errors="replace"), digest_size=8).digest()) >> 1


def things(event: Event) -> list[str]:
    """Return the head words of an event's arguments that aren't cast members."""
    return [argument.word for argument in event.arguments() if argument.entity is None]


def topic(event: Event) -> str:
    """Return an event's predicate with its first thing, whoever takes part: "rob:bank", "marry"."""
    return ":".join([event.predicate, *things(event)[:1]])


def covers(pattern: Event, event: Event) -> bool:
    """Whether an event has every argument that a pattern has, whatever its verb."""
    wanted = [(pattern.subject, [event.subject]), (pattern.object, [event.object])]
    wanted += [(oblique.argument, [*event.arguments()]) for oblique in pattern.obliques]
    return all(argument is None or _referent(argument) in map(_referent, found) for argument, found in wanted)


def gist(event: Event) -> tuple[object, ...]:
    """Return what two events share if one repeats the other."""
    return event.predicate, _referent(event.subject), _referent(event.object)


def _referent(argument: Argument | None) -> int | str | None:
    if argument is None:
        return None
    return argument.word if argument.entity is None else argument.entity
