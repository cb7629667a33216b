"""Gives ordinary capitals to what is written all in one case, since names are told by them."""

import re

from spacy.lang.en.stop_words import STOP_WORDS

from storyplanner.extractors.lexicon import is_common_noun, name_traits, noun_traits
from storyplanner.extractors.words import parts_of_speech

_DETERMINERS = ("a", "an", "the", "my", "his", "their", "our", "your")
_SENTENCE = re.compile(r"[^.!?]+")
_WORD = re.compile(r"(?<!\w')\b[^\W\d_]+")
_TITLES = ("mr", "mrs", "ms", "dr")
_LOOK_BACK = 8  # characters, which is enough for a determiner


def _word(match: re.Match[str]) -> str:
    word, before = match[0], match.string[max(match.start() - _LOOK_BACK, 0) : match.start()]
    uses = parts_of_speech(word)
    if match.start() < _LOOK_BACK and not re.search(r"\w", before):
        return word.capitalize()
    if word in ("i", *_TITLES):
        return word.capitalize()
    if word in STOP_WORDS or "".join(before.split()[-1:]) in _DETERMINERS or is_common_noun(word):
        return word
    traits = name_traits(word)
    if uses:
        named = traits is not None and traits.gender in ("female", "male") and uses == {"NOUN"}
    else:
        named = traits is not None or not noun_traits(word.removesuffix("s"))
    return word.capitalize() if named else word


def _is_shouted(sentence: str) -> bool:
    words = sentence.split() if sentence.isupper() else []
    return len(words) > 1 and any(parts_of_speech(word.lower()) for word in words if len(word) > 2)


def _is_headline(sentence: str) -> bool:
    """Whether every word has a capital, even an article within it: "Ada Robs A Bank"."""
    return sentence.istitle() and any(word.lower() in _DETERMINERS for word in sentence.split()[2:])


def recased(text: str) -> str:
    """Return a text of the same length in which sentences in capitals, or a whole text without any, are as usual."""
    uncased = text.islower()

    def sentence(match: re.Match[str]) -> str:
        if not (uncased or _is_shouted(match[0]) or _is_headline(match[0])):
            return match[0]
        usual = _WORD.sub(_word, match[0].lower())
        return usual if len(usual) == len(match[0]) else match[0]

    return _SENTENCE.sub(sentence, text)
