"""What matching and retelling need to know of a word in a parsed sentence."""

from collections.abc import Iterable

from storyplanner.planner import Case, Passage, Token, word_lists
from storyplanner.plugins.proposers.precedents.records import PhraseKind

WORDS = word_lists("storyplanner.plugins.proposers.precedents", "words")

_BEFORE_A_NOUN = ("det", "poss", "amod", "compound", "nummod", "nmod", "predet")
_FINITE_TAGS = ("VBD", "VBZ", "VBP", "MD")


def is_noun(token: Token) -> bool:
    return token.tag.startswith("NN")


def is_verb(token: Token) -> bool:
    return token.tag.startswith("VB")


def is_head(token: Token) -> bool:
    """Whether a noun heads a phrase of its own, and isn't part of a compound."""
    return is_noun(token) and token.dep not in ("compound", "nmod", "amod")


def content_words(tokens: Iterable[Token]) -> tuple[str, ...]:
    """Return the lemmas that say what a sentence is about. People's names don't."""
    kept = (token for token in tokens if token.tag[:2] in ("NN", "VB", "JJ") and token.dep not in ("aux", "auxpass"))
    lemmas = (token.lemma.lower() for token in kept if not is_name(token))
    return tuple(dict.fromkeys(lemma for lemma in lemmas if lemma.isalpha() and lemma not in WORDS["empty"]))


def is_name(token: Token) -> bool:
    return token.tag.startswith("NNP") and token.lemma.lower() not in WORDS["occasions"]


def subtree(passage: Passage, index: int) -> range:
    """Return the tokens from a word's first dependent, however indirect, to its last."""
    below = [index]
    for head in below:
        below += passage.children(head)
    return range(min(below), max(below) + 1)


def phrase_start(passage: Passage, head: int) -> int:
    """Return the first token of a noun phrase."""
    before = [child for child in passage.children(head) if child < head and passage.tokens[child].dep in _BEFORE_A_NOUN]
    return subtree(passage, before[0]).start if before else head


def compound_start(passage: Passage, head: int) -> int:
    """Return the first token of a compound noun, such as "golf club"."""
    start = head
    while start and passage.tokens[start - 1].dep == "compound" and start <= passage.tokens[start - 1].head <= head:
        start -= 1
    while start > 1 and passage.tokens[start - 1].tag == "HYPH":  # "all-night garage"
        start -= 2
    return start


def text_of(passage: Passage, start: int, stop: int) -> str:
    """Return the text of some tokens."""
    if start >= stop:
        return ""
    last = passage.tokens[stop - 1]
    return passage.text[passage.tokens[start].start : last.start + len(last.text)]


def possessive_mark(passage: Passage, head: int) -> int | None:
    """Return the "'s" after a noun."""
    return head + 1 if passage.tokens[head + 1 : head + 2] and passage.tokens[head + 1].tag == "POS" else None


def governor(passage: Passage, index: int) -> int | None:
    """Return the nearest verb above a word."""
    while passage.tokens[index].head != index:
        index = passage.tokens[index].head
        if is_verb(passage.tokens[index]):
            return index
    return None


def role_of(passage: Passage, head: int) -> str:
    """Return a noun's part in its clause, with a passive read as its active."""
    token = passage.tokens[passage.first_conjunct(head)]
    above = passage.tokens[token.head]
    if token.dep == "appos":
        return role_of(passage, token.head)
    if token.dep == "pobj":
        return "subj" if above.dep == "agent" else above.text.lower()
    return {"nsubj": "subj", "nsubjpass": "obj", "dobj": "obj", "dative": "to"}.get(token.dep, token.dep)


def is_finite(passage: Passage, verb: int) -> bool:
    auxiliaries = [child for child in passage.children(verb) if passage.tokens[child].dep in ("aux", "auxpass")]
    return any(passage.tokens[index].tag in _FINITE_TAGS for index in (verb, *auxiliaries))


def case_of(passage: Passage, head: int) -> Case:
    """Return the case that a pronoun would have in a noun's place."""
    first = passage.tokens[passage.first_conjunct(head)]
    if possessive_mark(passage, head) is not None:
        following = passage.tokens[head + 2 : head + 3]
        owns = first.dep in ("poss", "nmod") or any(token.tag[:2] in ("NN", "JJ") for token in following)
        return "possessive" if owns else "independent"
    if first.dep == "poss":
        return "possessive"
    after_that = any(passage.tokens[child].text == "that" for child in passage.children(first.head))  # "that she go"
    is_subject = first.dep in ("nsubj", "nsubjpass") and (after_that or is_finite(passage, first.head))
    return "subject" if is_subject or not head else "object"


def root_of(passage: Passage, sentence: int = -1) -> int:
    """Return the root of a passage's last sentence, or of another."""
    return [index for index, token in enumerate(passage.tokens) if token.head == index][sentence]


def main_verb(passage: Passage) -> tuple[str, str]:
    """Return the word that says what happens in a passage's last sentence, and its mood: "not", "aim" or nothing."""
    index, mood = root_of(passage), ""
    if (inner := passage.child(index, "xcomp")) is not None and passage.child(index, "dobj") is None:
        mood = "aim" if passage.tokens[index].lemma in WORDS["aiming"] else ""
        index = inner if mood or passage.tokens[index].lemma in WORDS["carrying"] else index
    for child in (passage.tokens[child] for head in {index, root_of(passage)} for child in passage.children(head)):
        mood = "not" if child.dep == "neg" else mood or ("aim" if child.lemma == "must" else "")
    adjective = passage.child(index, "acomp") if passage.tokens[index].lemma in WORDS["linking"] else None
    return passage.tokens[index if adjective is None else adjective].lemma.lower(), mood


def phrase_kind(passage: Passage, first: int) -> PhraseKind:
    """Say what kind of phrase starts at a token."""
    token = passage.tokens[first]
    if token.tag == "VB":
        return "aim"
    return "activity" if is_verb(token) or token.tag == "RB" else "fact"
