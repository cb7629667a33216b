"""Tells text that isn't English, from which the parser would make up events."""

import re

_COMMONEST = frozenset(
    [
        "the",
        "and",
        "to",
        "of",
        "is",
        "was",
        "his",
        "her",
        "he",
        "she",
        "with",
        "that",
        "it",
        "for",
        "they",
        "my",
        "has",
        "had",
        "you",
        "we",
    ]
)
_IN_NAMES = frozenset(("de", "del", "della", "di", "da", "la", "van", "von", "der"))
_SAMPLE = 4000  # characters


def looks_foreign(text: str) -> bool:
    """Whether a text has almost none of English's commonest words, and the dictionary lacks most of its others."""
    words = re.findall(r"[^\W\d_]{2,}", re.sub(r"<[^<>]*>", " ", text[:_SAMPLE]))
    if len(words) < 4 or sum(word.lower() in _COMMONEST for word in words) >= 0.04 * len(words):
        return False

    from storyplanner.extractors.words import parts_of_speech

    plain = [word for word in words if not word[0].isupper()]  # a name is in no dictionary
    plain = [word for word in plain if word not in _IN_NAMES]
    return len(plain) > 1 and 2 * sum(bool(parts_of_speech(word)) for word in plain) < len(plain)
