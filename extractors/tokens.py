"""A parsed text as plain objects, which are many times quicker to walk than spaCy's own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from storyplanner.extractors.cleaning import CleanText
from storyplanner.planner import Gender


class Token(Struct, eq=False):
    """A word with spaCy's English tag and dependency label. A sentence's root is its own head."""

    i: int
    text: str
    lower: str
    lemma: str
    tag: str
    dep: str
    offset: int  # in the clean text
    sentence: int
    children: list[Token]
    head: Token = None  # type: ignore[assignment]
    quote: int | None = None  # index of the quotation that it stands in

    def __repr__(self) -> str:
        return f"{self.text}/{self.tag}/{self.dep}"

    @property
    def is_verb(self) -> bool:
        return self.tag[:2] == "VB"

    @property
    def is_noun(self) -> bool:
        return self.tag[:2] == "NN"

    def child(self, *deps: str) -> Token | None:
        """Return the first child with one of these labels."""
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    def conjuncts(self) -> Iterator[Token]:
        """Yield this token and those coordinated with it to its right."""
        pending = [self]
        for token in pending:
            yield token
            pending.extend(child for child in token.children if child.dep == "conj")

    def first_conjunct(self) -> Token:
        """Return the token that carries this one's grammatical relation."""
        token = self
        while token.dep == "conj":
            token = token.head
        return token


@dataclass
class Parse:
    """One text's tokens. `quotes` holds the token range of each quotation."""

    clean: CleanText
    names: Mapping[str, Gender] = field(default_factory=dict)  # words that were known to be names beforehand
    tokens: list[Token] = field(default_factory=list)
    sentences: list[list[Token]] = field(default_factory=list)
    quotes: list[range] = field(default_factory=list)

    def span(self, first: Token, last: Token) -> tuple[int, int]:
        """Return where a run of tokens starts and ends in the text as it was given."""
        end = self.clean.source(last.offset + len(last.text) - 1) + 1
        return self.clean.source(first.offset), min(end, len(self.clean.original))
