"""A precedent: an outline that has been parsed once, so that it can be told of anyone, in any tense."""

from typing import Literal

from storyplanner.planner import Case, Event, Finite, Member, Record

PhraseKind = Literal["", "aim", "activity", "fact"]
KIM = 0  # the protagonist's part


class Compact(Record, frozen=True, array_like=True):
    """A record that is stored without its field names."""


class Mention(Compact, frozen=True, tag=0):
    """A noun phrase for one of the parts, as far as its head."""

    part: int
    case: Case = "subject"
    role: str = "subj"  # "subj", "obj", "poss", "attr" or a preposition, with a passive read as its active
    noun: str = ""  # as written, with the words that make a compound of it: "golf clubs"
    determiner: str = ""
    lead: "tuple[Piece, ...]" = ()  # its possessor and adjectives
    plural: bool = False
    is_another: bool = False  # of the same kind as the part, but not the part itself: "a second ring"
    by_name: bool = False  # a pronoun would read badly here


class Verb(Compact, frozen=True, tag=1):
    """A finite verb, and what it agrees with."""

    finite: Finite
    subject: int | None = None  # a part
    plural: bool = False


class Slot(Compact, frozen=True, tag=2):
    """Where the seed's own phrase goes."""

    form: Literal["do", "doing", "did", "fact"]
    verb: Verb | None = None  # for "did"


Piece = str | Mention | Verb | Slot


class Part(Compact, frozen=True):
    """Someone or something that an outline speaks of more than once, or that is a character."""

    noun: str  # its head's lemma, or "Kim"
    plural: bool = False
    member: Member | None = None  # if it is a character
    determiner: str = ""  # with which it enters
    words: str = ""  # its adjectives and noun as it enters: "old sailor"
    owner: int | None = None  # a part
    in_opening: bool = False
    is_marked: bool = False  # any of its kind can take its place


class Filler(Compact, frozen=True):
    """What stands for a part in one opening."""

    part: int
    noun: str  # empty for a bare name
    role: str
    verb: str = ""
    in_phrase: bool = False


class Cue(Compact, frozen=True):
    """What an opening, or a step, says: enough to compare it with a seed."""

    fillers: tuple[Filler, ...]
    words: tuple[str, ...]  # the lemmas of its other nouns, verbs and adjectives, less those of its phrase
    verb: str = ""  # its main one
    mood: str = ""  # "not", "aim" or nothing
    phrase: tuple[str, ...] = ()  # the lemmas of its marked phrase


class Line(Compact, frozen=True):
    """A step. The cast ids of its events number the parts."""

    pieces: tuple[Piece, ...]
    events: tuple[Event, ...]


class Tags(Compact, frozen=True):
    """What is known of a precedent without opening it."""

    id: str
    genre: str
    ending: str
    audience: str
    needs: tuple[str, ...]
    length: int
    opening_verbs: tuple[str, ...]  # each opening's main one
    phrase: PhraseKind = ""
    is_romantic: bool = False
    is_own: bool = False  # it comes from the stories that the pack was trained on, and not from its base
    verbs: tuple[str, ...] = ()  # each step's main one


class Precedent(Compact, frozen=True):
    parts: tuple[Part, ...]
    cues: tuple[Cue, ...]
    lines: tuple[Line, ...]
    keys: tuple[int, ...]
