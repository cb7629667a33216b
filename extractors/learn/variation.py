"""Varies labelled sentences in ways that keep their labels true: another tense, other words, fewer phrases."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

import lemminflect
from spacy.tokens import Span

from storyplanner.extractors.lexicon import LEXICON, NOUNS, name_traits, noun_traits
from storyplanner.extractors.words import lemma

# How often each change is made: to a sentence, or for the last three to each word that it could be made to.
_CHANCES = {"prune": 0.25, "subject": 0.3, "present": 0.5, "past": 0.25, "stop": 0.15}
_CHANCES |= {"name": 0.7, "character": 0.25, "word": 0.06}
_OPTIONAL = ("prep", "advmod", "advcl", "npadvmod", "amod", "relcl", "acl")
_SUBJECTS = ("nsubj", "nsubjpass")
_PLURAL_WORDS = ("i", "we", "you", "they", "these", "those", "both", "many", "police", "people")


@dataclass(eq=False)
class Word:
    text: str
    tag: str
    dep: str
    space: bool = True
    head: Word = field(init=False, repr=False)

    def under(self, head: Word) -> Word:
        self.head = head
        return self


def words_of(span: Span) -> list[Word]:
    words = [Word(token.text, token.tag_, token.dep_, bool(token.whitespace_)) for token in span]
    return [word.under(words[token.head.i - span.start]) for word, token in zip(words, span, strict=True)]


def _children(words: Sequence[Word], head: Word, *deps: str) -> list[Word]:
    return [word for word in words if word.head is head and word is not head and (not deps or word.dep in deps)]


def _subtree(words: Sequence[Word], head: Word) -> Iterator[Word]:
    yield head
    for child in _children(words, head):
        yield from _subtree(words, child)


def _subject(words: Sequence[Word], verb: Word) -> Word | None:
    verb = verb.head if verb.dep in ("aux", "auxpass") else verb
    own = _children(words, verb, *_SUBJECTS) or (_children(words, verb, "expl") and _children(words, verb, "attr"))
    if not own:
        return _subject(words, verb.head) if verb.dep == "conj" else None
    return verb.head if verb.dep == "relcl" and own[0].tag in ("WP", "WDT") else own[0]


@cache
def _inflected(verb: str, tag: str) -> str:
    return str(next(iter(lemminflect.getInflection(verb, tag)), verb))


def _conjugate(words: Sequence[Word], tense: str) -> None:
    """Make each finite verb agree with its subject, in the "past", the "present", or else the tense that it has."""
    for verb in words:
        if verb.tag not in ("VBD", "VBZ", "VBP") or not verb.text.isalpha() or not verb.text.islower():
            continue
        if (subject := _subject(words, verb)) is None:
            continue
        lower, base = subject.text.lower(), lemma(verb.text, verb.tag)
        plural = subject.tag in ("NNS", "NNPS") or lower in _PLURAL_WORDS or bool(_children(words, subject, "conj"))
        past = tense == "past" or (not tense and verb.tag == "VBD")
        verb.tag = "VBD" if past else "VBP" if plural else "VBZ"
        if base != "be":
            verb.text = base if verb.tag == "VBP" else _inflected(base, verb.tag)
        elif lower == "i":
            verb.text = "was" if past else "am"
        else:
            verb.text = ("were" if plural else "was") if past else ("are" if plural else "is")


def _is_name(word: Word) -> bool:
    traits = name_traits(word.text.lower())
    return word.tag == "NNP" and traits is not None and traits.kind == "person"


class Variation:
    """Draws its other words from the lexicon, and from the sentences that it is built with."""

    def __init__(self, sentences: Iterable[Sequence[Word]], chance: random.Random) -> None:
        self.chance = chance
        alike = defaultdict(set)
        for words in sentences:
            for word in words:
                alike[self._use(words, word)].add(word.text)
        self.alike = {use: sorted(texts) for use, texts in alike.items() if use}
        names = sorted(LEXICON["female_names"] | LEXICON["male_names"] | LEXICON["person_names"])
        common = [text for use in ("NN", "JJ") for text in self.alike[use] if len(text) < 8]
        wordlike = [name for name in names if lemminflect.getAllLemmas(name)]
        self.names = [names, names, [name for name in names if not name.isascii()], common, wordlike]
        self.characters = [sorted(NOUNS["person"] | NOUNS["animals"]), sorted(LEXICON["person"]), self.alike["NN"]]

    @staticmethod
    def _use(words: Sequence[Word], word: Word) -> str:
        """Return what words must share to stand in for each other, or "" if nothing can stand in for this one."""
        if not (word.text.isalpha() and word.text.islower()):
            return ""
        if word.tag in ("NN", "NNS") or (word.tag == "JJ" and word.dep == "amod"):
            return "" if word.dep == "npadvmod" else word.tag
        if word.tag[:2] != "VB" or word.dep not in ("ROOT", "conj") or lemma(word.text, word.tag) in ("be", "have"):
            return ""
        complements = _children(words, word, "dobj", "dative", "ccomp", "xcomp", "acomp", "attr", "oprd", "prt")
        return " ".join([word.tag, *(child.dep for child in complements)])

    def _now(self, change: str) -> bool:
        return self.chance.random() < _CHANCES[change]

    def _any(self, lists: Sequence[Sequence[str]]) -> str:
        return self.chance.choice(self.chance.choice(lists))

    def varied(self, words: list[Word]) -> list[Word]:
        plain = all(word.dep != "punct" for word in words[:-1])
        if plain and self._now("prune"):
            words = self._pruned(words)
        if self._now("subject"):
            words = self._with_other_subject(words)
        self._swap_words(words)
        if self._now("present"):
            _conjugate(words, "present")
        elif self._now("past"):
            _conjugate(words, "past")
        return words

    def ended(self, words: list[Word]) -> list[Word]:
        """Return a text's last sentence, now and then without its full stop."""
        if len(words) > 1 and words[-1].text == "." and not _children(words, words[-1]) and self._now("stop"):
            words = words[:-1]
        words[-1].space = False
        return words

    def _pruned(self, words: list[Word]) -> list[Word]:
        optional = [word for word in words if word.dep in _OPTIONAL and word.head.dep != "prep"]
        gone = {inner for word in optional if self.chance.random() < 0.7 for inner in _subtree(words, word)}
        kept = [word for word in words if word not in gone]
        kept[0].text = kept[0].text[0].upper() + kept[0].text[1:]
        if len(kept) > 1 and kept[-1].dep == "punct":
            kept[-2].space = False
        return kept

    def _with_other_subject(self, words: list[Word]) -> list[Word]:
        """Turn an opening name into "The baker", "Ada and Ben", "I" or "We"."""
        name = words[0]
        if not _is_name(name) or name.dep not in _SUBJECTS or _children(words, name):
            return words
        form = self.chance.choice(("The", "The", "A", "and", "and", "I", "We"))
        if form == "and":
            words[1:1] = [Word("and", "CC", "cc").under(name), Word("Mary", "NNP", "conj").under(name)]
        elif form in ("I", "We"):
            name.text, name.tag = form, "PRP"
        else:
            name.text, name.tag = self._any(self.characters), "NN"
            words.insert(0, Word("An" if form == "A" and name.text[0] in "aeiou" else form, "DT", "det").under(name))
        _conjugate(words, "")
        return words

    def _swap_words(self, words: Sequence[Word]) -> None:
        for word in words:
            if _is_name(word):
                if self._now("name"):
                    word.text = self._any(self.names).capitalize()
            elif word.tag == "NN" and noun_traits(word.text) and self._now("character"):
                word.text = self._any(self.characters[:2])
            elif self._now("word") and (others := self.alike.get(self._use(words, word))):
                word.text = self.chance.choice(others)
