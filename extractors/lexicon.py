"""What is known of a noun or a name before reading: whether it stands for a character, and of which gender."""

from functools import cache
from typing import NamedTuple

from storyplanner.planner import Gender, Kind, word_lists

NOUNS = word_lists("storyplanner.extractors", "nouns")
LEXICON = word_lists("storyplanner.extractors", "lexicon")


class Traits(NamedTuple):
    kind: Kind
    gender: Gender = "unknown"
    collective: bool = False


_CLASSES = {
    "person": Traits("person"),
    "groups": Traits("person", collective=True),
    "animals": Traits("animal"),
    "male": Traits("person", "male"),
    "female": Traits("person", "female"),
}
_COMMON = {noun: traits for key, traits in _CLASSES.items() for noun in NOUNS[key]}
_DERIVED = {noun: traits for key, traits in _CLASSES.items() for noun in LEXICON.get(key, ())}
_LISTED = {noun: traits for noun, traits in _DERIVED.items() if noun not in NOUNS["things"]} | _COMMON
_COMPOUND_HEADS = ("woman", "man", "girl", "boy", "keeper", "smith", "worker")  # of "stuntwoman" and "paperboy"
NAME_CLASSES = {
    "female": Traits("person", "female"),
    "male": Traits("person", "male"),
    "person": Traits("person"),
    "place": Traits("place", "neuter"),
    "thing": Traits("thing", "neuter"),
}


def noun_traits(lemma: str) -> Traits | None:
    """Return what a common noun says of a character, or None if it isn't a noun for one."""
    if lemma in _LISTED or lemma in NOUNS["things"]:
        return _LISTED.get(lemma)
    if "-" in lemma:  # "great-aunt", "co-pilot"
        return _COMMON["person"] if lemma.endswith("-year-old") else _LISTED.get(lemma.rpartition("-")[2])
    return next((_COMMON[head] for head in _COMPOUND_HEADS if lemma.endswith(head)), None)


def is_common_noun(lemma: str) -> bool:
    """Whether a noun is one of the usual ones for a character. The rarer are often names too: "Martin", "Mason"."""
    return lemma in _COMMON


def may_be_person(lemma: str) -> bool:
    """Whether a noun that mostly stands for a thing can stand for a person: "clone", "star"."""
    return lemma in LEXICON["sometimes"] and lemma not in NOUNS["things"]


@cache
def _names() -> dict[str, Traits]:
    given = {name: traits for key, traits in NAME_CLASSES.items() for name in LEXICON.get(f"{key}_names", ())}
    lists = word_lists("storyplanner.extractors", "names")
    learned = {name: NAME_CLASSES[key] for key, names in lists.items() for name in names}
    return given | learned | {name: given[name] for name in lists["person"] if name in given}


def name_traits(name: str) -> Traits | None:
    """Return what a lower-case name usually stood for in the training stories, or else whose given name it is."""
    return _names().get(name)
