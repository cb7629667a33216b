"""The sentence table: each sentence's main verb and its patient (PropBank's ARG1), after Manshadi et al. (2008)."""

from collections.abc import Sequence

from storyplanner.extractors.syntax import is_passive, is_small_clause, subjects
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.extractors.words import GRAMMAR, parts_of_speech
from storyplanner.planner import Sentence, Word

_PATIENT_TAGS = ("NN", "PR", "VB", "JJ", "CD")


def could_be_patient(token: Token) -> bool:
    """Nouns, pronouns, verbs and adjectives can be patients, as in the paper."""
    return token.tag[:2] in _PATIENT_TAGS and token.tag != "PRP$"


def main_verb(sentence: Sequence[Token]) -> Token | None:
    """Return the verb that dominates the sentence. Of clauses that merely stand side by side, it is the first's."""
    root = next((token for token in sentence if token.head is token), sentence[0])
    if not root.is_verb:
        verbs = [token for token in sentence if token.is_verb and token.dep not in ("aux", "auxpass", "amod")]
        return next((verb for verb in verbs if verb.head is root), verbs[0] if verbs else None)
    while not _reports_earlier_clause(root):
        earlier = next((c for c in root.children if c.dep == "ccomp" and c.i < root.i and c.is_verb), None)
        if earlier is None or earlier.quote != root.quote:
            break
        root = earlier
    return root


def _reports_earlier_clause(verb: Token) -> bool:
    later = any(child.dep in ("ccomp", "xcomp", "dobj") and child.i > verb.i for child in verb.children)
    return verb.lemma in GRAMMAR["reporting"] and not later


def patient(verb: Token) -> Token | None:
    """Return the head of what a verb is done to or said of."""
    doers = subjects(verb).tokens
    subject = doers[0] if doers else None
    direct = verb.child("dobj")
    clauses = [child for child in verb.children if child.dep in ("ccomp", "xcomp")]
    clause = next((child for child in clauses if child.i > verb.i), None)
    if verb.lemma in GRAMMAR["reporting"] and clauses and clause is None:
        clause = clauses[-1]
    if verb.lemma == "be":
        return verb.child("attr", "acomp") or clause or _prepositional(verb)
    if verb.lemma in GRAMMAR["addressing"] and clause is not None and clause.dep == "ccomp":
        return clause
    if is_passive(verb) and not (direct and verb.lemma in ("give", "offer", "tell", "send", "show")):
        return subject
    if direct is not None:
        return direct
    if verb.lemma in GRAMMAR["unaccusative"] and not (clause and verb.lemma in GRAMMAR["implicative"]):
        return subject
    if clause is not None:
        inner = clause.child("nsubj")
        return inner if inner and verb.lemma in GRAMMAR["object_raising"] and is_small_clause(clause) else clause
    return verb.child("acomp", "attr", "oprd") or _prepositional(verb)


def _prepositional(verb: Token) -> Token | None:
    for child in verb.children:
        if child.dep == "prep" and child.i > verb.i and (inner := child.child("pobj", "pcomp")):
            return inner
    return None


def table_row(parse: Parse, sentence: Sequence[Token], verb: Token | None, target: Token | None) -> Sentence:
    """Return a sentence's row, given its main verb and patient."""
    words = {
        token.i: Word(token.lower, token.lemma, bool(parts_of_speech(token.lemma)), parse.clean.source(token.offset))
        for token in sentence
        if could_be_patient(token) or token is target
    }
    return Sentence(
        words[verb.i] if verb else None,
        words.get(target.i) if target else None,
        tuple(words[token.i] for token in sentence if token.is_verb),
        tuple(words[token.i] for token in sentence if could_be_patient(token)),
    )


def read_sentences(parse: Parse) -> tuple[Sentence, ...]:
    verbs = map(main_verb, parse.sentences)
    return tuple(
        table_row(parse, sentence, verb, verb and patient(verb))
        for sentence, verb in zip(parse.sentences, verbs, strict=True)
    )
