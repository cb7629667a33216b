"""Who does what, read off the parse: the subjects that a verb has, inherits or is understood to have."""

from typing import NamedTuple

from storyplanner.extractors.tokens import Token
from storyplanner.extractors.words import GRAMMAR

_DEEPEST = 12


class Subjects(NamedTuple):
    """A verb's surface subjects, which a passive verb has as its objects."""

    tokens: list[Token]
    passive: bool = False


def antecedent(token: Token, verb: Token) -> Token:
    """Return the noun that a relative pronoun stands for, or else the token itself."""
    clause = verb.first_conjunct()
    while clause.dep == "xcomp":
        clause = clause.head
    return clause.head if token.lower in GRAMMAR["relatives"] and clause.dep == "relcl" else token


def is_passive(verb: Token) -> bool:
    if verb.lemma in GRAMMAR["intransitive"] and not verb.child("agent") and verb.lemma != "leave":
        return False
    if verb.child("auxpass", "nsubjpass", "agent"):
        return verb.tag != "VBG"
    if verb.tag not in ("VBN", "VBD") or verb.child("aux", "dobj"):
        return False
    if verb.dep == "conj" and not verb.child("nsubj"):
        return verb.head.is_verb and verb.lemma != "leave" and not verb.child("xcomp") and is_passive(verb.head)
    return verb.tag == "VBN" and verb.dep in ("acl", "advcl", "ccomp", "xcomp", "oprd", "acomp")


def is_small_clause(head: Token) -> bool:
    """Whether a complement has no tense of its own, as in "finds Ben dead" and "lets Ben go"."""
    return head.tag in ("JJ", "VB", "VBG", "VBN") and all(
        child.tag == "TO" for child in head.children if child.dep in ("aux", "auxpass", "mark")
    )


def subjects(verb: Token, depth: int = 0) -> Subjects:
    passive = is_passive(verb)
    own = verb.child("nsubj", "nsubjpass")
    if own is not None:
        return Subjects(
            list(antecedent(own, verb).conjuncts()) if own.tag[0] != "W" else [antecedent(own, verb)], passive
        )
    return Subjects(_understood(verb, depth) if depth < _DEEPEST else [], passive)


def _understood(verb: Token, depth: int) -> list[Token]:
    head, dep = verb.head, verb.dep
    if dep in ("acl", "relcl") and not (verb.tag == "VB" and verb.child("aux")):
        return [head]
    if dep in ("acl", "relcl") and (owner := head.child("poss")):  # "her plan to escape"
        return [owner]
    if head is verb or dep in ("csubj", "parataxis"):
        return []
    controlled = dep in ("xcomp", "oprd", "ccomp") or (
        dep == "pcomp" and head.lower in GRAMMAR["object_control_prepositions"]
    )
    while not head.is_verb and head.head is not head:
        head = head.head
    if not head.is_verb:
        return []
    target = head.child("dobj")
    if controlled and target is not None and target.i < verb.i and head.lemma not in GRAMMAR["subject_control"]:
        return list(target.conjuncts())
    if dep == "conj" and verb.tag in ("VBZ", "VBD") and not is_passive(verb):
        # A finite verb is coordinated with a finite one, even where the parser hangs it on an infinitive.
        while head.tag in ("VB", "VBG") and not head.child("nsubj") and head.head.is_verb and head.head is not head:
            head = head.head
    return subjects(head, depth + 1).tokens
