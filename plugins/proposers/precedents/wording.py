"""Cuts a parsed sentence into pieces: fixed text, and the words that change with its people, things and tense."""

from collections.abc import Collection, Mapping

from storyplanner.planner import Case, Passage, agreement, finite_verbs, is_plural
from storyplanner.plugins.proposers.precedents import syntax
from storyplanner.plugins.proposers.precedents.records import Mention, Piece, Slot, Verb
from storyplanner.plugins.proposers.precedents.syntax import WORDS, text_of


class Wording:
    """`parts` gives the part of each token that mentions one, and `others` those that mean another of its kind.

    `slots` is given for an outline's step, which is in the past: the tokens that stand in for a phrase, by the first.
    """

    def __init__(
        self,
        passage: Passage,
        parts: Mapping[int, int],
        others: Collection[int] = (),
        slots: Mapping[int, tuple[Slot, int]] | None = None,
    ) -> None:
        self.passage, self.tokens, self.parts, self.others = passage, passage.tokens, parts, others
        self.slots = slots or {}
        self.verbs = finite_verbs(passage, in_the_past=slots is not None)
        self.starts = {head: self._start(head) for head in parts}

    def pieces(self, start: int, stop: int) -> tuple[Piece, ...]:
        """Return the pieces for some tokens, with the white space between them."""
        pieces: list[Piece] = []
        index = start
        while index < stop:
            if index > start:
                pieces.append(self._space_before(index))
            piece, end = self._piece(index, stop)
            if isinstance(piece, Mention) and self._follows_a_particle(index, end) and index - 1 > start:
                pieces[-2:] = [piece, " ", pieces[-2]]  # "picked Lee up", since "picked up her" is wrong
            else:
                pieces.append(piece)
            index = end
        return _joined(pieces)

    def _piece(self, index: int, stop: int) -> tuple[Piece, int]:
        """Return the piece that starts at a token, and where it ends."""
        if index in self.slots:
            slot, end = self.slots[index]
            return (slot.replace(verb=self._verb(index)) if slot.form == "did" and index in self.verbs else slot), end
        if heads := [head for head, start in self.starts.items() if start <= index <= head < stop]:
            head = max(heads)
            return self._mention(index, head), (syntax.possessive_mark(self.passage, head) or head) + 1
        return self._verb(index) if index in self.verbs else self.tokens[index].text, index + 1

    def _start(self, head: int) -> int:
        """Return where a mention starts. A name takes in no possessor, which only a faulty parse would give it."""
        token = self.tokens[head]
        if token.tag.startswith("PRP") or token.dep in ("compound", "nmod", "amod"):
            return head
        start = syntax.phrase_start(self.passage, head)
        is_faulty = any(other in self.parts or self.tokens[other].text == "all" for other in range(start, head))
        return head if token.tag.startswith("NNP") and is_faulty else start

    def _mention(self, start: int, head: int) -> Mention:
        passage, token = self.passage, self.tokens[head]
        determiner = self.tokens[start].text.lower() if start < head and self.tokens[start].tag == "DT" else ""
        noun_start = max(syntax.compound_start(passage, head), start + bool(determiner))
        noun_start = max([noun_start, *(other + 1 for other in self.parts if noun_start <= other < head)])
        following = self.tokens[head + 1 : head + 2]
        modified = passage.child(head, "relcl", "appos", "acl") is not None
        case = self._case(head)
        set_off = case == "subject" and any(after.text == "," for after in following)
        return Mention(
            part=self.parts[head],
            case=case,
            role="compound" if token.dep in ("compound", "nmod", "amod") else syntax.role_of(passage, head),
            noun=""
            if token.tag.startswith(("PRP", "NNP")) and start == head
            else text_of(passage, noun_start, head + 1),
            determiner="a" if determiner == "an" else determiner,
            lead=self.pieces(start + bool(determiner), noun_start),
            plural=is_plural(token),
            is_another=head in self.others,
            by_name=modified or set_off or (start > 0 and self.tokens[start - 1].dep == "prt" and modified),
        )

    def _case(self, head: int) -> Case:
        token = self.tokens[head]
        if token.text.endswith(("self", "selves")):
            return "reflexive"
        case, role = syntax.case_of(self.passage, head), syntax.role_of(self.passage, head)
        above = self.tokens[token.head]
        verb = token.head if token.dep in ("dobj", "dative", "nsubj") else above.head
        if case != "object" or not (token.dep in ("dobj", "dative", "nsubj") or role in WORDS["reflexive_after"]):
            return case
        if token.dep == "nsubj" and above.dep == "ROOT":
            return "subject"
        verb = above.head if token.dep == "nsubj" else verb  # "Kim made Kim wait"
        return "reflexive" if self._doer(verb) == self.parts[head] else case

    def _doer(self, verb: int) -> int | None:
        """Return the part that does what a verb says, which for "asked Lee to wait" is Lee."""
        while syntax.is_verb(self.tokens[verb]):
            token = self.tokens[verb]
            if (subject := self.passage.child(verb, "nsubj", "nsubjpass")) is not None:
                return self.parts.get(subject)
            if token.dep == "xcomp" and (told := self.passage.child(token.head, "dobj")) is not None:
                return self.parts.get(told)
            if (
                token.dep not in ("conj", "xcomp", "advcl", "pcomp")
                or (above := syntax.governor(self.passage, verb)) is None
            ):
                break
            verb = above
        return None

    def _verb(self, index: int) -> Verb:
        subject = self.passage.subject_of(index)
        alone = subject is not None and self.passage.child(subject, "conj") is None and subject not in self.others
        part = self.parts.get(subject) if subject is not None and alone else None
        shown = {"was": False, "is": False, "were": True, "are": True}.get(self.tokens[index].text)
        return Verb(self.verbs[index], part, agreement(self.passage, index)[1] if shown is None else shown)

    def _follows_a_particle(self, start: int, end: int) -> bool:
        """Whether a mention is a bare name that is the object of a verb with its particle between."""
        token = self.tokens[start]
        is_bare = end == start + 1 and token.tag == "NNP" and not self.passage.children(start)
        return is_bare and token.dep == "dobj" and self.tokens[start - 1].dep == "prt"

    def _space_before(self, index: int) -> str:
        before = self.tokens[index - 1]
        return self.passage.text[before.start + len(before.text) : self.tokens[index].start]


def _joined(pieces: list[Piece]) -> tuple[Piece, ...]:
    """Return pieces with each run of fixed text as one."""
    joined: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, str) and joined and isinstance(joined[-1], str):
            joined[-1] += piece
        elif piece != "":
            joined.append(piece)
    return tuple(joined)


def mentions_in(pieces: tuple[Piece, ...]) -> list[Mention]:
    """Return the mentions among some pieces, possessors included."""
    return [found for piece in pieces if isinstance(piece, Mention) for found in (*mentions_in(piece.lead), piece)]
