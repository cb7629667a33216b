"""Finds the verbs of a passage that show its tense, and puts them in another."""

import re

from storyplanner.planner.language.inflection import WORDS, capitalised, finite, inflect, modal
from storyplanner.planner.story.passages import Passage, Token
from storyplanner.planner.story.records import Record, Tense

_CLIPPED = {"ca": "can", "wo": "will", "'ll": "will"}
_PARTICIPLE_DEPS = ("acl", "acomp", "amod", "oprd", "xcomp")
_DATES = ("ago", "earlier", "before", "once")
_LATEST = 5  # clauses that decide a story's tense


class Finite(Record, frozen=True, array_like=True):
    """A finite verb or a modal, with what is needed to write it in any tense."""

    written: str
    lemma: str
    tense: Tense
    main: bool = False  # of a main clause

    def told(self, tense: Tense, person: int = 3, plural: bool = False) -> str:
        """Return it in a story's tense. Only a main clause shows the future."""
        if self.lemma in WORDS["modals"]:
            return self.written if tense == self.tense else modal(self.lemma, tense)
        if tense == "future" and self.main:
            return "will" if self.lemma == "do" else f"will {self.lemma}"
        if tense == self.tense == "past" and self.lemma != "be":
            return self.written
        if tense == "past" and self.lemma == "lie down":
            return "lay"
        return finite(self.lemma.removesuffix(" down"), tense, person, plural)


def finite_verbs(passage: Passage, in_the_past: bool = False) -> dict[int, Finite]:
    """Return each verb that would change with the tense, by its token's index.

    Knowing that a passage is `in_the_past` settles what "put" is, and that "begin" is an infinitive.
    """
    found = {}
    for index, token in enumerate(passage.tokens):
        clause = passage.clause_of(index)
        main = passage.tokens[passage.first_conjunct(clause)].dep == "ROOT"
        tense: Tense | None = "past" if _is_past(passage, index, in_the_past) else None
        tense = tense or ("present" if _is_present(passage, index) and not in_the_past else None)
        if token.tag == "MD" and not _is_counterfactual(passage, index):
            word = _CLIPPED.get(token.text, token.text.lower())
            found[index] = Finite(token.text, word, "past" if word.endswith("ld") else "present", main)
        elif tense and not _is_timeless(passage, index):
            found[index] = Finite(token.text, _lemma(passage, index), tense, main)
    return found


def _is_present(passage: Passage, index: int) -> bool:
    """The second verb of "I confess and keep the job" is often tagged as an infinitive."""
    token = passage.tokens[index]
    if token.tag == "VB" and token.dep == "conj" and passage.child(index, "aux") is None:
        return _is_present(passage, token.head)
    return token.tag in ("VBZ", "VBP")


def _is_past(passage: Passage, index: int, expected: bool) -> bool:
    """Whether a word is a verb in the simple past. Where a participle looks the same, its syntax outweighs its tag."""
    token = passage.tokens[index]
    if not token.tag.startswith("VB") or token.dep in ("aux", "auxpass"):
        return token.tag == "VBD"
    forms = {tag for tag in ("VBD", "VBN") if inflect(token.lemma, tag) == token.text.lower()}
    if passage.child(index, "aux", "auxpass") is not None:
        return False
    if "VBN" not in forms:
        return token.tag == "VBD" or "VBD" in forms
    if "VBD" not in forms:
        return False
    is_tagged = token.tag == "VBD" or (expected and token.tag == "VBP")
    if passage.child(index, "agent") is not None or (
        token.dep in _PARTICIPLE_DEPS and not passage.child(index, "mark")
    ):
        return False
    if passage.child(index, "nsubj", "expl") is not None:
        return (is_tagged or token.tag == "VBN") and not _is_small_clause(passage, index)
    if token.dep != "conj":
        return is_tagged and token.dep != "advcl"  # "collapsed, convinced that"
    auxiliaries = [passage.tokens[i] for i in passage.children(token.head) if passage.tokens[i].dep == "aux"]
    if any(auxiliary.lemma == "have" for auxiliary in auxiliaries):  # "had broken in and sat", "had left, and found"
        return any(between.text == "," for between in passage.tokens[token.head : index])
    return is_tagged or _is_past(passage, token.head, expected)


def _is_small_clause(passage: Passage, index: int) -> bool:
    """Whether a verb is that of "found the door locked", and not of "found that the door locked"."""
    token = passage.tokens[index]
    opener = any(
        passage.tokens[child].dep == "mark" or passage.tokens[child].tag[0] == "W" for child in passage.children(index)
    )
    return token.dep == "ccomp" and not opener and passage.tokens[token.head].lemma in WORDS["take_participles"]


def passage_tense(passage: Passage) -> Tense:
    """Return the tense that a passage goes on in: that of most of its last few main clauses, outside quotations."""
    quoted = [match.span() for match in re.finditer(r'"[^"]*"', passage.text)]
    tenses: list[Tense] = []
    for index, verb in finite_verbs(passage).items():
        if verb.main and not any(start < passage.tokens[index].start < end for start, end in quoted):
            tenses.append("future" if verb.lemma in ("will", "shall") else verb.tense)
    tenses = tenses or [event.tense for event in passage.events if event.tense and not event.quoted]
    latest = tenses[-_LATEST:]
    return max(reversed(latest), key=latest.count, default="present")


def agreement(passage: Passage, verb: int) -> tuple[int, bool]:
    """Return the person of a verb's subject, and whether it is plural."""
    subject = passage.subject_of(verb)
    if subject is None:
        return 3, passage.tokens[verb].tag == "VBP" or passage.tokens[verb].text == "were"
    if passage.tokens[subject].text.lower() in WORDS["shares"] and (of := passage.child(subject, "prep")):
        subject = passage.child(of, "pobj") or subject  # "half of them"
    token = passage.tokens[subject]
    if any(passage.tokens[child].text == "and" for child in passage.children(subject)):
        return 3, True
    return {"i": 1, "we": 1, "you": 2}.get(token.text.lower(), 3), is_plural(token)


def is_plural(token: Token) -> bool:
    word = token.text.lower()
    return token.tag in ("NNS", "NNPS") or word in WORDS["plurals"] or (token.tag == "CD" and word not in ("one", "1"))


def in_tense(passage: Passage, tense: Tense) -> str:
    """Return a passage as one sentence in its own words, with only its tense changed."""
    text, own = passage.text, passage_tense(passage)
    verbs = finite_verbs(passage) if own != tense else {}
    for index, verb in reversed(verbs.items()):
        if verb.tense == own or own == "future":
            token, told = passage.tokens[index], verb.told(tense, *agreement(passage, index))
            told = f" {told}" if token.text.startswith("'") else told
            text = text[: token.start] + told + text[token.start + len(token.text) :]
    text = capitalised(with_negations_mended(text).strip())
    return text if text.rstrip("\"')").endswith((".", "!", "?", "…")) else f"{text}."


def with_negations_mended(text: str) -> str:
    """Respell what a change of tense leaves before "n't"."""
    for wrong, right in (("willn't", "won't"), ("cann't", "can't"), ("amn't", "am not"), ("can not ", "cannot ")):
        text = text.replace(wrong, right)
    return text


def _lemma(passage: Passage, index: int) -> str:
    """Tell "lies on the floor", whose past is "lay", from "lies to Ben"."""
    token, after = passage.tokens[index], [passage.tokens[child] for child in passage.children(index) if child > index]
    if token.text in ("lay", "lie", "lies") and all(child.dep != "dobj" for child in after):
        reclines = token.text == "lay" or any(child.text in WORDS["places_to_lie"] for child in after)
        return "lie down" if reclines else "lie"
    return token.lemma


def _is_counterfactual(passage: Passage, index: int) -> bool:
    """Whether a modal is that of "would have won", which is the same in any story."""
    clause = passage.clause_of(index)
    return any(passage.tokens[i].dep == "aux" and passage.tokens[i].text == "have" for i in passage.children(clause))


def _is_timeless(passage: Passage, index: int) -> bool:
    """Whether a past verb stays past in a story in the present: "used to sing", "had left years ago"."""
    token, clause = passage.tokens[index], passage.clause_of(index)
    following = passage.text[token.start + len(token.text) :]
    if (token.text + following).startswith(("used to ", "had better ")):
        return True
    children = (passage.tokens[child] for child in passage.children(clause))
    dated = any(child.text in _DATES or child.dep == "npadvmod" for child in children)
    return token.text == "had" and clause != index and dated
