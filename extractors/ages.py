"""Finds who is a child, and anyone's age: from ages however written, from school years, and from children's nouns.

Plots must keep minors from romance, so doubt goes one way: "Ada met Ben at school" makes minors of both.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import filterfalse
from typing import NamedTuple

from storyplanner.extractors.lexicon import NOUNS
from storyplanner.extractors.syntax import is_passive, subjects
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.planner import Member

ADULT = 18

_UNITS = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
fifteenth sixteenth seventeenth eighteenth nineteenth"""
_VALUES = {word: value for words in (f"{_UNITS} {_TEENS}", _ORDINALS) for value, word in enumerate(words.split(), 1)}
_VALUES |= {word: 10 * tens for tens, ten in enumerate(_TENS.split(), 2) for word in (ten, f"{ten[:-1]}ieth")}


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_AFTER_TEN = rf"(?:{_any_of(_TENS)}[- ])?"
_NUMBER = rf"(?:\d{{1,3}}(?:\.5|½)?|{_AFTER_TEN}{_any_of(_UNITS)}|{_any_of(_TEENS)}|{_any_of(_TENS)})"
_NTH = rf"(?:\d{{1,3}}(?:st|nd|rd|th)|{_AFTER_TEN}{_any_of(_ORDINALS)}|[a-z]+ieth)"
_YEARS = rf"(?P<years>{_NUMBER})(?:[- ]and[- ]a[- ]half)?"
_ABOUT = (
    r"(?:(?:only|just|now|still|already|barely|nearly|almost|about|around|not yet|not even|not|all of|but|both|all) )*"
)
_SCHOOL = "high|middle|elementary|primary|secondary|grammar|grade|boarding|nursery|prep|sunday|infant|junior"
_YOUNG_KIN = "son|daughter|brother|sister|cousin|niece|nephew|grandson|granddaughter|twin|prince|princess"


def _pattern(*choices: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$£€#:])(?:{'|'.join(choices)})(?![\w%]|[:.,]\d)", re.IGNORECASE)


_AGES = [
    _pattern(rf"{_YEARS}[- ]?(?:(?:years?|yrs?\.?|summers|winters)[- ](?:olds?|of age)|y/?o|y\.o)"),
    _pattern(rf"(?:age[ds]?:?|age of) {_ABOUT}{_YEARS}"),
    _pattern(rf"(?P<years>{_NTH}) (?:birthday|b-?day)"),
    _pattern(rf"sweet {_YEARS}"),
    _pattern(rf"born {_ABOUT}{_YEARS} years (?:ago|earlier|before)"),
]
# These are ages only if the number counts nothing: not in "is ten miles away".
_BARE_AGES = [
    _pattern(rf"(?:\w+'(?:m|s|re)|am|is|are|was|were|be|being|been|turn(?:s|ed|ing)?|going on) {_ABOUT}{_YEARS}"),
    re.compile(rf"(?<=\w)(?:, | ?\(| ?[—–] ?| - ){_ABOUT}{_YEARS}(?=[,)]|\.(?!\d)| ?[—–]| - | and\b|$)", re.IGNORECASE),
    _pattern(rf"(?:^|(?<=[.!?] )){_YEARS}(?= and \w+,)"),
    _pattern(rf"(?:^|(?<=[.!?,] ))(?:at {_ABOUT}|(?:only|just|barely|not yet) ){_YEARS}(?=,| (?-i:[A-Z])| s?he\b)"),
    _pattern(rf"(?:{'|'.join(sorted(NOUNS['vague'] | NOUNS['children']))}|{_YOUNG_KIN}) of {_ABOUT}{_YEARS}"),
]
_SECOND_AGE = re.compile(rf",? and {_YEARS}\b", re.IGNORECASE)  # "aged 19 and 12"
_CHILDHOOD = _pattern(
    rf"(?:{_NUMBER}|an?)[- ](?:months?|weeks?|days?)[- ]old",
    r"under[- ]?aged?|under (?:1[0-8]|eighteen|sixteen)|teenaged?",
    r"pre-?teen|pre-?pubescent|(?:early|mid|late|her|his|my)[- ]teens",
    r"ba[rt] mitzvah|quincea[ñn]era|first communion|(?:baby|milk) t(?:ee|oo)th|puberty",
    rf"(?:little|young|small|tiny) (?:{_YOUNG_KIN})s?|little (?-i:[A-Z])\w+",
)
_SCHOOLING = _pattern(
    rf"{_NTH}[- ](?:graders?|grade|form(?:ers?)?|year (?:at|of) school|years?(?= (?:student|pupil)))",
    rf"(?:grade|year|form|primary|class) (?:1[0-3]|\d|{_any_of(_UNITS)}|ten|eleven|twelve|thirteen)",
    rf"(?:{_SCHOOL})[- ]?school(?:ers?)?|junior high|kindergarten|pre-?school|pre-k|day[- ]?care|playgroup",
    r"(?:at|in|to|from|after|before|for|of|her|his|my|our|their|new|start\w*|skip\w*|hate\w*|miss\w*) school",
    r"school (?:bus|choir|play|trip|dance|band|team|uniform|bag|report|project)",
    r"homework|recess|prom|GCSEs?|freshman|sophomore",
)
_COLLEGE = re.compile(r"\b(?:college|university|reunion|(?:law|medical|night|graduate) school)\b", re.IGNORECASE)
_AFTER_AN_AGE = ("today", "tomorrow", "yesterday", "tonight", "next", "last")
_NOT_YET = ("not", "n't", "almost", "nearly", "will", "'ll", "soon", "next", "tomorrow", "before", "until", "about")
_ESCORTING = ("drop", "send", "take", "enrol", "enroll", "walk", "drive", "pick", "bring", "collect", "fetch", "help")
_DESCRIBING = ("compound", "nmod", "amod", "appos", "attr", "oprd", "npadvmod", "nummod")


class _Cue(NamedTuple):
    whose: list[int]  # cast ids
    years: int | None = None  # none, if it says only that they are a child
    schooling: bool = False


def _value(number: str) -> int:
    digits = re.match(r"\d+", number)
    return int(digits[0]) if digits else sum(_VALUES.get(word, 0) for word in re.split("[- ]", number.lower()))


def years_in(phrase: str) -> int | None:
    """Return the age that a phrase on its own gives: "34", "aged ten", "ten-year-old girl"."""
    found = re.fullmatch(rf"{_ABOUT}{_YEARS}(?: years)?", phrase, re.IGNORECASE)
    found = found or next(filter(None, (pattern.search(phrase) for pattern in _AGES)), None)
    return _value(found["years"]) if found else None


def means_childhood(phrase: str) -> bool:
    """Whether a phrase on its own describes a minor: "in Year 7", "Ben's little sister", "a boy"."""
    noun = phrase.lower().split()[-1]
    schooled = _SCHOOLING.search(phrase) is not None and noun not in NOUNS["grown_ups"]
    return noun in NOUNS["children"] or schooled or _CHILDHOOD.search(phrase) is not None


def _is_employed(verb: Token) -> bool:
    """Whether a verb puts its subject at a school as its staff."""
    if verb.lemma == "work":
        return any(child.lower in ("at", "in", "for", "as") for child in verb.children)
    return verb.lemma in ("teach", "coach") and not is_passive(verb)


class _Finder:
    def __init__(self, parse: Parse, entities: Mapping[int, int]) -> None:
        self.parse, self.entities = parse, entities

    def _at(self, offset: int) -> Token:
        return self.parse.tokens[bisect_right(self.parse.tokens, offset, key=lambda token: token.offset) - 1]

    def _ids(self, tokens: Sequence[Token | None]) -> list[int]:
        return [self.entities[token.i] for token in tokens if token and token.i in self.entities]

    def _nearest(self, token: Token) -> list[int]:
        """Return the last character before a word in its sentence, or else the first after it."""
        sentence = self.parse.sentences[token.sentence]
        at = token.i - sentence[0].i
        return self._ids([*sentence[at::-1], *sentence[at:]])[:1]

    def _whose(self, span: tuple[int, int], through_things: bool = True) -> list[int]:
        """Return whom some words are said of, by going up from them to a character, an owner or a verb's subject."""
        token = last = self._at(span[1] - 1)
        while True:
            if found := self._ids([token, token.child("appos") if token.is_noun else None]):
                return [found[0], *self._ids(list(token.conjuncts())[1:] if token.i > last.i else [])]
            is_thing = token.is_noun and not span[0] <= token.offset < span[1] and token.dep not in _DESCRIBING
            if is_thing and not through_things:
                return []
            if token.is_noun and (owners := self._ids([token.child("poss")])):
                return owners
            if token.is_verb and token.dep not in ("amod", "aux", "pcomp"):
                if token.lemma in _ESCORTING and (escorted := self._ids([token.child("dobj")])):
                    return escorted
                if doers := subjects(token).tokens:
                    met = [token.child("dobj")] if through_things and token.lemma == "meet" else []
                    return self._ids([*doers, *met]) or (self._nearest(last) if through_things else [])
            if token.head is token:
                return self._nearest(last)
            token = token.head

    def _counts_something(self, match: re.Match[str]) -> bool:
        """Whether a number has a noun of its own: "ten miles", "one of them", "two years older"."""
        after = self.parse.tokens[self._at(match.end() - 1).i + 1 :][:2]
        if after and after[0].text == "-":
            return not self.parse.clean.text.startswith(" ", match.end())
        if not after or not after[0].text.islower() or after[0].lower in _AFTER_AN_AGE:
            return False
        if after[0].lower == "years":
            return after[-1].tag[:2] in ("JJ", "RB")
        return after[0].lower == "of" or after[0].tag[:2] in ("NN", "JJ", "CD")

    def _whose_age(self, match: re.Match[str]) -> list[int]:
        """An age that is set off after a name is that person's, or everyone's in "Ana and Kit, both 16"."""
        shared = re.search(r"\b(?:both|all|age[ds]?)\b", match[0], re.IGNORECASE) is not None
        first = self._at(match.start())
        if shared and first.i and self.parse.tokens[first.i - 1].text == ",":
            first = self.parse.tokens[first.i - 1]
        if first.i and not first.text[0].isalnum() and (name := self.parse.tokens[first.i - 1]).i in self.entities:
            return self._ids(list(name.first_conjunct().conjuncts()) if shared and name.dep == "conj" else [name])
        if match[0][0] == " " and first.i in self.entities:
            return self._ids([first])
        return self._whose(match.span(), through_things="day" in match[0].lower())

    def _ages(self) -> Iterator[_Cue]:
        text = self.parse.clean.text
        bare = (match for pattern in _BARE_AGES for match in pattern.finditer(text))
        plain = (match for pattern in _AGES for match in pattern.finditer(text))
        for match in sorted([*plain, *filterfalse(self._counts_something, bare)], key=re.Match.start):
            years, sentence = _value(match["years"]), self.parse.sentences[self._at(match.start()).sentence]
            if years == ADULT and any(token.lower in _NOT_YET for token in sentence):
                years -= 1
            yield _Cue(self._whose_age(match), years)
            second = _SECOND_AGE.match(text, match.end())
            if second and not self._counts_something(second) and (least := min(years, _value(second["years"]))) < ADULT:
                yield _Cue(self._ids([token for token in sentence if token.offset < match.start()])[-2:], least)

    def _school_years(self) -> Iterator[_Cue]:
        for match in _SCHOOLING.finditer(self.parse.clean.text):
            token = self._at(match.end() - 1)
            sentence = " ".join(word.text for word in self.parse.sentences[token.sentence])
            while not token.is_verb and token.i not in self.entities and token.head is not token:
                token = token.head
            if not (token.is_verb and _is_employed(token)) and not _COLLEGE.search(sentence):
                yield _Cue(self._whose(match.span()), schooling=True)

    def cues(self) -> Iterator[_Cue]:
        yield from self._ages()
        yield from self._school_years()
        for match in _CHILDHOOD.finditer(self.parse.clean.text):
            yield _Cue(self._whose(match.span(), through_things=not match[0].endswith("old")))
        for token in self.parse.tokens:
            if token.lemma in NOUNS["children"] and token.tag != "NNP":
                span = (token.offset, token.offset + len(token.text))
                if token.i in self.entities:
                    yield _Cue(self._ids([token]))
                elif token.dep in _DESCRIBING or token.head.lower == "as":
                    yield _Cue(self._whose(span, through_things=False), schooling=token.dep == "compound")


def with_ages(parse: Parse, entities: Mapping[int, int], cast: Sequence[Member]) -> tuple[Member, ...]:
    """Return a cast with `age` and `minor` filled in. `entities` maps the head of each mention to a cast id.

    Any age under 18 makes a minor. So does any other sign, unless every age given is an adult's.
    """
    years: dict[int, list[int]] = {}
    young = {member.id for member in cast if member.noun in NOUNS["children"]}
    characters = {index: id for index, id in entities.items() if cast[id].animate}
    for cue in _Finder(parse, characters).cues():
        for id in cue.whose:
            if cue.years is not None:
                years.setdefault(id, []).append(cue.years)
            elif not (cue.schooling and cast[id].noun in NOUNS["grown_ups"]):
                young.add(id)

    def aged(member: Member) -> Member:
        if member.id in years:
            return member.replace(age=years[member.id][-1], minor=min(years[member.id]) < ADULT)
        return member.replace(minor=True) if member.id in young else member

    return tuple(map(aged, cast))
