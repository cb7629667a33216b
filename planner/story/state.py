"""The story state at one node of a plot."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from storyplanner.planner.story.records import Event, Member

Term = int | str | None  # a cast id, a thing's word, or None for anyone
Facts = Mapping[str, frozenset[tuple[Term, ...]]]


@dataclass(frozen=True, eq=False)
class State:
    """Who is in the story, what has happened, and what that has made true."""

    cast: tuple[Member, ...]
    events: tuple[Event, ...] = ()
    facts: Facts = field(default_factory=dict)

    def holds(self, fact: str, *terms: Term) -> bool:
        """Whether a fact is true, as in `holds("married", 0, 1)`. A term of None matches anyone."""
        known = self.facts.get(fact)
        if not known:
            return False
        if None not in terms:
            return terms in known
        return any(matches(terms, its) for its in known)


def matches(pattern: tuple[Term, ...], terms: tuple[Term, ...]) -> bool:
    return all(wanted is None or wanted == term for wanted, term in zip(pattern, terms, strict=False))
