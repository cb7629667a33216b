"""Word lists and lemmas."""

import re
from functools import lru_cache

import lemminflect

from storyplanner.planner import word_lists

GRAMMAR = word_lists("storyplanner.extractors", "grammar")

_PARTS = {"VB": "VERB", "NN": "NOUN", "JJ": "ADJ"}
_UNINFLECTED = ("VB", "VBP", "NN", "NNP", "NNPS", "JJ")
_HYPHENATED = re.compile(r"(?=.*-)((?:\w+-)*?)(\w+)(-in-law)?")  # what comes before the inflected word, and after
_CLIPPED = {"'m": "be", "'re": "be", "'ve": "have", "'ll": "will", "'d": "would", "wo": "will", "ca": "can"}
_CLIPPED |= {"sha": "shall", "hath": "have", "hast": "have", "doth": "do", "dost": "do", "gon": "go", "born": "bear"}


@lru_cache(maxsize=200_000)
def lemma(lower: str, tag: str) -> str:
    """Return the lemma of a lower-case word with a Penn Treebank tag."""
    part = _PARTS.get(tag[:2])
    if part in ("VERB", "NOUN") and tag != "NNP" and (hyphenated := _HYPHENATED.fullmatch(lower)):
        return f"{hyphenated[1]}{lemma(hyphenated[2], tag)}{hyphenated[3] or ''}"
    if (part == "VERB" or tag == "MD") and lower in _CLIPPED:
        return _CLIPPED[lower]
    if part is None or (tag in _UNINFLECTED and part != "VERB") or len(lower) > 40:
        return lower
    lemmas: tuple[str, ...] = lemminflect.getAllLemmas(lower, part).get(part, ())
    if tag in _UNINFLECTED and (lower in lemmas or not lemmas):
        return lower
    if not lemmas and lower.isalpha():
        lemmas = lemminflect.getAllLemmasOOV(lower, part).get(part, ())
    return lemmas[0] if lemmas and lemmas[0] else lower


@lru_cache(maxsize=200_000)
def parts_of_speech(lower: str) -> frozenset[str]:
    """Return what the dictionary says that a word can be ("NOUN", "VERB", ...): nothing, if it isn't listed."""
    return frozenset(lemminflect.getAllLemmas(lower))


def finite_tag(lower: str) -> str | None:
    """Return "VBZ", "VBD" or "VBP" if the dictionary lets a word be such a verb."""
    if "VERB" not in parts_of_speech(lower):
        return None
    forms = lemminflect.getAllInflections(lemma(lower, "VBD"), "VERB")
    return next((tag for tag in ("VBZ", "VBD", "VBP") if lower in forms.get(tag, ())), None)
