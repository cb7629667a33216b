"""Finds the names in a parse, and the parts of a noun phrase that coreference compares."""

from dataclasses import dataclass

from storyplanner.extractors.lexicon import NOUNS, name_traits, noun_traits
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.extractors.words import parts_of_speech
from storyplanner.planner import Gender

_NOT_HEADS = ("compound", "nmod", "amod", "punct", "det")
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "dative", "poss")


@dataclass(slots=True)
class Name:
    """A proper name: "Captain Sam Reed" has the title "captain" and the words "sam" and "reed"."""

    first: Token
    head: Token
    text: str
    titles: tuple[str, ...]
    words: tuple[str, ...]

    @property
    def gender(self) -> Gender:
        """The gender of its title or its first word. After a title, one word alone is a surname and says nothing."""
        known = [noun_traits(title) for title in self.titles]
        if len(self.words) > 1 or not self.titles:
            known.append(name_traits(self.words[0]))
        return next((traits.gender for traits in known if traits and traits.gender in ("female", "male")), "unknown")

    @property
    def noun(self) -> str:
        titles = ("doctor" if title in ("dr", "dr.") else title for title in reversed(self.titles))
        return next((title for title in titles if title not in NOUNS["honorifics"]), "")


def _is_name(token: Token, proper: set[str]) -> bool:
    if not token.text[0].isupper() or token.dep in _NOT_HEADS or token.tag in ("PRP", "PRP$"):
        return False
    if token.tag in ("NNP", "NNPS"):
        return True
    if token.is_verb or token.first_conjunct().dep not in (*_ARGUMENTS, "pobj") or token.child("det", "poss"):
        return False
    return token.text in proper or (token.is_noun and not parts_of_speech(token.lower) and not noun_traits(token.lemma))


def find_names(parse: Parse) -> dict[int, Name]:
    """Return each proper name by the index of its head. "the King" and "Mother" are common nouns, not names."""
    tokens, names = parse.tokens, {}
    proper = {token.text for token in tokens if token.tag == "NNP"}
    for head in tokens:
        if not _is_name(head, proper):
            continue
        first = head
        while first.i:
            before = tokens[first.i - 1]
            if before.text == "-" and first.i > 1 and before.offset + 1 == first.offset:
                before = tokens[first.i - 2]
            elif before.dep not in ("compound", "nmod"):
                break
            if (
                not before.text[0].isupper()
                or first.lower in NOUNS["honorifics"]
                or not first.i <= before.head.i <= head.i
            ):
                break
            first = before
        text = parse.clean.text[first.offset : head.offset + len(head.text)]
        parts = text.lower().split()
        if len(parts) == 1 and noun_traits(head.lemma.removesuffix("s" if head.tag == "NNPS" else "")):
            if head.child("det", "poss") or not name_traits(parts[0]):
                continue
        elif head.child("det") and noun_traits(head.lemma):
            continue
        count = 0
        while count < len(parts) - 1 and _is_title(parts[count]):
            count += 1
        names[head.i] = Name(first, head, text, tuple(parts[:count]), tuple(parts[count:]))
    return names


def _is_title(word: str) -> bool:
    traits = noun_traits(word)
    return word in NOUNS["honorifics"] or (traits is not None and traits.kind == "person")


def name_use(head: Token) -> str:
    """Say whether a name is used as a "person", a "place" or a "thing" would be, or "" if it can't be told."""
    token = head.first_conjunct()
    if token.dep == "pobj" and token.head.lower in ("in", "at", "into", "near", "across", "through"):
        return "place"
    if head.child("det"):
        return "" if head.child("amod") else "thing"
    return "person" if token.dep in _ARGUMENTS or (token.dep == "appos" and noun_traits(token.head.lemma)) else ""


def modifiers(head: Token) -> frozenset[str]:
    """Return the words that tell one "man" from another: "old" in "the old man", "france" in "the king of France"."""
    words = [child.lemma for child in head.children if child.dep in ("amod", "compound", "nummod")]
    for child in head.children:
        if child.dep == "prep" and child.lower == "of" and (inner := child.child("pobj")):
            words.append(inner.lemma)
    return frozenset(words)


def governor(token: Token) -> Token | None:
    """Return the nearest verb above a token."""
    while token.head is not token:
        token = token.head
        if token.is_verb:
            return token
    return None
