"""What the resolver knows of someone while it reads, and the contract that any resolver meets."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Protocol

from storyplanner.extractors.lexicon import NOUNS
from storyplanner.extractors.mentions import Name
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.planner import Gender, Kind, Member

_FIRM = 4


@dataclass(frozen=True)
class Resolution:
    """A text's cast, and what its tokens refer to, by token index."""

    cast: tuple[Member, ...]
    entities: dict[int, int]  # the head of each mention, to a cast id
    antecedents: dict[int, Token] = field(default_factory=dict)  # a pronoun for a thing, to that thing's noun
    groups: dict[int, tuple[int, ...]] = field(default_factory=dict)  # a "they" for Ada and Ben, to their ids


class Resolver(Protocol):
    """Finds the cast. It is built with no arguments."""

    def resolve(self, parse: Parse) -> Resolution: ...


@dataclass(eq=False, slots=True)
class Entity:
    kind: Kind
    stated: Gender = "unknown"  # by a noun, a title or a well-known name
    leaning: int = 0  # how many more pronouns and hints were female than male
    plural: bool = False
    collective: bool = False
    person: int = 3
    label: str = ""  # what to call it if it has no name
    names: list[Name] = field(default_factory=list)
    nouns: list[str] = field(default_factory=list)
    modifiers: frozenset[str] = frozenset()
    owner: Entity | None = None
    ties: list[tuple[str, Entity]] = field(default_factory=list)  # ("sister", Tomas), for Tomas's sister
    members: tuple[Entity, ...] = ()  # of "Ada and Ben"
    heads: list[Token] = field(default_factory=list)
    last: Token = None  # type: ignore[assignment]
    last_subject: Token | None = None
    salience: float = 0.0  # as of `last`

    @property
    def animate(self) -> bool:
        return self.kind in ("person", "animal")

    @property
    def noun(self) -> str:
        """The most telling of the nouns that describe it."""
        return next((noun for noun in self.nouns if noun not in NOUNS["vague"]), self.nouns[0] if self.nouns else "")

    @property
    def gender(self) -> Gender:
        if self.stated != "unknown" or not self.leaning:
            return self.stated
        return "female" if self.leaning > 0 else "male"

    def allows(self, gender: Gender) -> bool:
        """A leaning rules out the other gender only once it is strong, so that one wrong pronoun can be outvoted."""
        if self.stated == "unknown" and abs(self.leaning) < _FIRM:
            return True
        return gender in (self.gender, "unknown")

    def learn(self, gender: Gender) -> None:
        if self.stated == "unknown":
            self.stated = gender

    def lean(self, gender: Gender | None) -> None:
        self.leaning += (gender == "female") - (gender == "male")
