"""Restores capitals."""

import re

_DETERMINERS = ("a", "an", "the", "my", "his", "her", "their", "our")


def recased(text: str) -> str:
    """Give capitals to a text that was typed all in one case, since names are told by them."""
    from spacy.lang.en.stop_words import STOP_WORDS

    from storyplanner.extractors.lexicon import name_traits
    from storyplanner.extractors.words import parts_of_speech

    if not (text.islower() or text.isupper()) or not text.isascii():
        return text

    def word(match: re.Match[str]) -> str:
        before = text[max(match.start() - 6, 0) : match.start()].lower().split() or [""]
        common = parts_of_speech(match[0]) - {"NOUN"} or match[0] in STOP_WORDS or before[-1] in _DETERMINERS
        named = match[0] == "i" or (name_traits(match[0]) and not common)
        opens = before[-1][-1:] in ".!?"
        return match[0].capitalize() if opens or named else match[0]

    return re.sub(r"(?<!')\b[a-z]+", word, text.lower())
