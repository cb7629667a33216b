"""What is known of a noun or a name before reading: whether it stands for a character, and of which gender."""

from functools import cache
from typing import NamedTuple

from storyplanner.planner import Gender, Kind, word_lists

NOUNS = word_lists("storyplanner.extractors", "nouns")


class Traits(NamedTuple):
    kind: Kind
    gender: Gender = "unknown"
    collective: bool = False


_LISTED = {
    noun: traits
    for key, traits in (
        ("person", Traits("person")),
        ("groups", Traits("person", collective=True)),
        ("animals", Traits("animal")),
        ("male", Traits("person", "male")),
        ("female", Traits("person", "female")),
    )
    for noun in NOUNS[key]
}
NAME_CLASSES = {
    "female": Traits("person", "female"),
    "male": Traits("person", "male"),
    "person": Traits("person"),
    "place": Traits("place", "neuter"),
    "thing": Traits("thing", "neuter"),
}


def noun_traits(lemma: str) -> Traits | None:
    """Return what a common noun says of a character, or None if it isn't a noun for one."""
    if lemma in _LISTED or len(lemma) < 6:
        return _LISTED.get(lemma)
    if lemma.endswith("man") and lemma != "talisman":
        return _LISTED["woman" if lemma.endswith("woman") else "man"]
    return _LISTED["person"] if lemma.endswith(("ologist", "keeper", "smith")) else None


@cache
def _names() -> dict[str, Traits]:
    return {
        name: NAME_CLASSES[key]
        for key, names in word_lists("storyplanner.extractors", "names").items()
        for name in names
    }


def name_traits(name: str) -> Traits | None:
    """Return what a lower-case name usually stood for in the training stories."""
    return _names().get(name)
