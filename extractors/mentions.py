"""Finds the names in a parse, and the parts of a noun phrase that coreference compares."""

from dataclasses import dataclass

from storyplanner.extractors.lexicon import NOUNS, is_common_noun, name_traits, noun_traits
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.extractors.words import GRAMMAR, lemma, parts_of_speech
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
    given: Gender = "unknown"  # if the name was known beforehand

    @property
    def gender(self) -> Gender:
        """The gender of its title or its first word. After a title, one word alone is a surname and says nothing."""
        if self.given in ("female", "male"):
            return self.given
        known = [noun_traits(title) for title in self.titles]
        if len(self.words) > 1 or not self.titles:
            known.append(name_traits(self.words[0]))
        return next((traits.gender for traits in known if traits and traits.gender in ("female", "male")), "unknown")

    @property
    def noun(self) -> str:
        titles = ("doctor" if title in ("dr", "dr.") else title for title in reversed(self.titles))
        return next((title for title in titles if title not in NOUNS["honorifics"]), "")


def _is_time(token: Token) -> bool:
    """Whether a word is "Monday" or "Christmas", with no title, or is the "May" of "in May"."""
    if token.lower in ("april", "may", "june", "august"):
        return token.dep == "pobj" and token.head.lower in ("in", "until", "since", "during", "before")
    words = [token, *(child for child in token.children if child.dep == "compound")]
    if any(word.lower in NOUNS["honorifics"] or is_common_noun(word.lower) for word in words):
        return False
    return any(NOUNS["times"] & {word.lower, word.lower.removesuffix("s")} for word in words)


def _is_name(token: Token, proper: set[str]) -> bool:
    if not token.text[0].isupper() or token.dep in _NOT_HEADS or token.tag in ("PRP", "PRP$"):
        return False
    if token.lower in GRAMMAR["indefinites"] or (token.lower in GRAMMAR["numbered"] and token.child("nummod")):
        return False
    if _is_time(token):
        return False
    if token.tag in ("NNP", "NNPS"):
        return True
    if token.is_verb or token.first_conjunct().dep not in (*_ARGUMENTS, "pobj") or token.child("det", "poss"):
        return False
    return token.text in proper or (token.is_noun and not parts_of_speech(token.lower) and not noun_traits(token.lemma))


def _is_known(token: Token, parse: Parse) -> bool:
    """Whether a word is a name that was known beforehand, and the last word of one."""
    following = parse.tokens[token.i + 1 : token.i + 2]
    return token.text in parse.names and not (token.dep == "compound" and following and following[0].text[0].isupper())


def _is_description(token: Token) -> bool:
    """Whether a word before a name is a plural for its bearers, as in "Brothers Teo and Luis"."""
    singular = lemma(token.lower, "NNS")
    return singular != token.lower and bool(noun_traits(singular)) and token.head.child("conj") is not None


def _is_noun(head: Token, alone: bool, with_article: set[str]) -> bool:
    """Whether a capitalised word is a noun for a character, as "the King" and "Mother" are but "Wren" isn't."""
    traits = noun_traits(noun := head.lemma.removesuffix("s" if head.tag == "NNPS" else ""))
    if traits is None or head.child("det") or not alone:
        return traits is not None and head.child("det") is not None and (alone or is_common_noun(noun))
    if head.text in with_article or (head.child("poss") and is_common_noun(noun)):
        return True
    return traits.kind == "person" and is_common_noun(noun) and noun not in NOUNS["also_names"]


def find_names(parse: Parse) -> dict[int, Name]:
    """Return each proper name by the index of its head. "the King" and "Mother" are common nouns, not names."""
    tokens, names = parse.tokens, {}
    proper = {token.text for token in tokens if token.tag == "NNP"}
    with_article = {token.text for token in tokens if token.tag == "NNP" and token.child("det")}
    for head in tokens:
        if not _is_name(head, proper) and not _is_known(head, parse):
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
                or _is_description(before)
                or first.lower in NOUNS["honorifics"]
                or not first.i <= before.head.i <= head.i
            ):
                break
            first = before
        text = parse.clean.text[first.offset : head.offset + len(head.text)]
        parts = text.lower().split()
        if head.text not in parse.names and _is_noun(head, len(parts) == 1, with_article):
            continue
        count, given = 0, parse.names.get(first.text, "unknown")
        while count < len(parts) - 1 and _is_title(parts[count]):
            count += 1
        names[head.i] = Name(first, head, text, tuple(parts[:count]), tuple(parts[count:]), given)
    return names


def _is_title(word: str) -> bool:
    traits = noun_traits(word)
    is_person = traits is not None and traits.kind == "person"
    return word in NOUNS["honorifics"] or (is_person and (is_common_noun(word) or not name_traits(word)))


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
