"""The story state at one node of a plot."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from storyplanner.planner.story.records import Event, Member, gist

Term = int | str | None  # a cast id, a thing's word, or None for anyone
Facts = Mapping[str, frozenset[tuple[Term, ...]]]

_PROMINENCE = {"subj": 3, "obj": 2, "iobj": 1, None: 0}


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

    @cached_property
    def gists(self) -> frozenset[tuple[object, ...]]:
        """The `gist` of everything that has happened."""
        return frozenset(map(gist, self.events))

    def can_act(self, member: Member) -> bool:
        """Whether a plot can use a member: a living character, and not a "they" that stands for others of the cast."""
        stands_in = member.plural and (member.name == "they" or " and " in member.name)
        vague = stands_in and any(other.animate and not other.plural for other in self.cast)
        return member.animate and not vague and not self.holds("dead", member.id)

    def protagonist(self, events: Iterable[Event]) -> Member | None:
        """Return the living character with most to do in some events, or else the first to enter."""
        parts: Counter[int] = Counter()
        for event in events:
            for entity in event.entities():
                parts[entity] += _PROMINENCE[event.role(entity)]

        def prominence(member: Member) -> tuple[bool, int]:
            individual = member.named or member.person == 1 or not member.plural
            return individual, parts[member.id]

        chief = max(filter(self.can_act, self.cast), key=prominence, default=None)
        if chief is not None and chief.owner is not None and not chief.named:  # "my mother" is part of my story
            return next(filter(self.can_act, [self.cast[chief.owner]]), chief)
        return chief


def matches(pattern: tuple[Term, ...], terms: tuple[Term, ...]) -> bool:
    return all(wanted is None or wanted == term for wanted, term in zip(pattern, terms, strict=False))
