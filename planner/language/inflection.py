"""Word forms."""

import re
from functools import lru_cache

from storyplanner.planner.language.wordlists import word_lists
from storyplanner.planner.story.records import Tense

WORDS = word_lists("storyplanner.planner.language", "english")

_SOUNDS_VOWEL = re.compile(r"(?!eu|ew|onc?e\b|uni[^mnd]|unan|u[bfkrst][aeiou])[aeiou]|hour|heir|hon[eo][sru]|x-", re.I)
_IRREGULAR = dict(entry.rsplit(" ", 1) for entry in WORDS["forms"])
_PAST_MODALS = {"can": "could", "will": "would", "may": "might"}
_PRESENT_MODALS = {"could": "can", "would": "will"}
_REMEMBERED = 50_000


@lru_cache(_REMEMBERED)
def inflect(lemma: str, tag: str) -> str:
    """Return a word in the form that a Penn Treebank tag names."""
    import lemminflect

    if f"{lemma} {tag}" in _IRREGULAR:
        return _IRREGULAR[f"{lemma} {tag}"]
    forms: tuple[str, ...] = lemminflect.getInflection(lemma, tag)
    if tag == "NNS" and lemma not in WORDS["same_in_plural"]:
        forms = tuple(form for form in forms if form != lemma)
    return forms[0] if forms else lemma


@lru_cache(_REMEMBERED)
def lemmas(word: str, part: str | None = None) -> tuple[str, ...]:
    """Return what a lower-case word may be a form of, as a "NOUN", a "VERB" or anything: nothing, if it is unlisted."""
    import lemminflect

    return tuple(dict.fromkeys(lemma for found in lemminflect.getAllLemmas(word, part).values() for lemma in found))


def base_form(word: str) -> str:
    """Return "arrest" for "arrested". A word that is a lemma itself, as "wedding" is, stays."""
    found = lemmas(word)
    return word if word in found or not found else found[0]


def article(phrase: str) -> str:
    """Return "an" for "heir" and "a" for "unicorn"."""
    return "an" if _SOUNDS_VOWEL.match(phrase) else "a"


def finite(verb: str, tense: Tense, person: int = 3, plural: bool = False) -> str:
    """Return a verb in the past or the present, agreeing with its subject."""
    singular = not plural and person != 2
    if verb == "be" and tense == "past":
        return "was" if singular else "were"
    if verb == "be":
        return {1: "am", 3: "is"}[person] if singular else "are"
    if tense == "past":
        return inflect(verb, "VBD")
    return inflect(verb, "VBZ") if singular and person == 3 else verb


def modal(word: str, tense: Tense) -> str:
    """Return "could" for "can" in the past, and the reverse in the present."""
    return (_PAST_MODALS if tense == "past" else _PRESENT_MODALS).get(word, word)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
