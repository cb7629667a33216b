"""A few sentences as they were read: their words and syntax, their events, and who enters in them."""

from itertools import islice

from storyplanner.planner.story.records import Event, Member, Record

_RELATIVES = ("who", "whom", "which", "that")
_REACH = 100  # tokens between a word and its head, at most


class Token(Record, frozen=True):
    """A word with its Penn Treebank tag and spaCy's English dependency label."""

    text: str
    lemma: str
    tag: str
    dep: str
    head: int  # the index of its head among the passage's tokens: its own, for a sentence's root
    start: int  # its offset in the passage's text
    sentence: int = 0
    entity: int | None = None  # the cast id, on the head of each mention and on each pronoun


class Passage(Record, frozen=True):
    """A text as it was read. Its cast ids index the cast that it was read against, followed by `cast`."""

    text: str  # on one line, less any markup
    tokens: tuple[Token, ...] = ()  # none, if the text was in the event notation
    events: tuple[Event, ...] = ()
    cast: tuple[Member, ...] = ()  # those who enter with it
    changed: tuple[Member, ...] = ()  # those of the given cast whose age, death or ties it tells, as they are now

    def children(self, index: int) -> list[int]:
        """Return the indices of the tokens that depend on one."""
        near = range(max(index - _REACH, 0), min(index + _REACH, len(self.tokens)))
        return [child for child in near if self.tokens[child].head == index and child != index]

    def child(self, index: int, *deps: str) -> int | None:
        """Return the first token that depends on one with any of these labels."""
        return next((child for child in self.children(index) if self.tokens[child].dep in deps), None)

    def first_conjunct(self, index: int) -> int:
        """Return the token that carries a coordinated one's grammatical relation."""
        while self.tokens[index].dep == "conj" and self.tokens[index].head != index:
            index = self.tokens[index].head
        return index

    def clause_of(self, index: int) -> int:
        """Return the verb that an auxiliary belongs to, or any other token itself."""
        return self.tokens[index].head if self.tokens[index].dep in ("aux", "auxpass") else index

    def subject_of(self, verb: int) -> int | None:
        """Return the head of a verb's subject: its own or a coordinated verb's, and for "who" the noun before it."""
        clause = self.clause_of(verb)
        while (subject := self.child(clause, "nsubj", "nsubjpass", "csubj")) is None:
            token = self.tokens[clause]
            if self.child(clause, "expl") is not None:
                return self.child(clause, "attr")
            if token.head == clause or token.dep not in ("conj", "xcomp", "relcl", "advcl"):
                return None
            if token.dep == "relcl":
                return token.head
            clause = token.head
        relative = self.tokens[self.first_conjunct(clause)]
        return relative.head if relative.dep == "relcl" and self.tokens[subject].text in _RELATIVES else subject

    def main_first(self) -> tuple[Event, ...]:
        """Return the events, with those of the first main clause before the rest."""
        roots = (index for index, token in enumerate(self.tokens) if token.dep == "ROOT")
        verbs = [index for root in islice(roots, 1) for index in (root, self.child(root, "xcomp")) if index is not None]
        written = [self.tokens[index].text.lower() for index in verbs]
        return tuple(sorted(self.events, key=lambda event: [*written, event.surface].index(event.surface)))
