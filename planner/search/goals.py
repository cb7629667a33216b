"""Goals, waypoints and things to avoid, and how many steps a story is from a goal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from storyplanner.planner.frames.casting import Caster
from storyplanner.planner.frames.frames import Frame
from storyplanner.planner.frames.inventory import Inventory
from storyplanner.planner.graph import Step
from storyplanner.planner.rules.book import Fact, RuleBook, Unmet, parts_of
from storyplanner.planner.story.recasting import bind
from storyplanner.planner.story.records import Argument, Event, things
from storyplanner.planner.story.state import State, matches

_DEEPEST = 4
_FRAMES_A_RULE = 3


@dataclass(frozen=True)
class Pattern:
    """An event that the writer names. One with no arguments is a bare verb, and leaves the cast open."""

    event: Event
    text: str = ""
    kept: Step | None = None  # a pinned step that is to be repeated as it is
    insisted: bool = False  # only the binding rules apply to it

    @property
    def bare(self) -> bool:
        return self.kept is None and next(self.event.arguments(), None) is None

    def matches(self, event: Event) -> bool:
        return event.predicate == self.event.predicate and covers(self.event, event)


def covers(pattern: Event, event: Event) -> bool:
    """Whether an event has every argument that a pattern has, whatever its verb."""
    pairs: list[tuple[Argument | None, list[Argument | None]]] = [
        (pattern.subject, [event.subject]),
        (pattern.object, [event.object]),
    ]
    pairs += [(oblique.argument, [*event.arguments()]) for oblique in pattern.obliques]
    return all(
        any(a and (a.word == wanted.word if wanted.entity is None else a.entity == wanted.entity) for a in found)
        for wanted, found in pairs
        if wanted is not None
    )


def avoids(pattern: Pattern, event: Event, rules: RuleBook) -> bool:
    """Whether an event is, or is as good as, what the writer asked to avoid. A bare word may be a verb or a thing."""
    unwanted = pattern.event
    if pattern.bare and (unwanted.verb in (event.verb.partition(" ")[0], event.adjective, *things(event))):
        return True
    return (unwanted.predicate == event.predicate or rules.sense(unwanted) == rules.sense(event)) and covers(
        unwanted, event
    )


class Pathfinder:
    """Works back from an event through the rules, to those that would make it possible."""

    def __init__(self, inventory: Inventory, rules: RuleBook, usable: list[bool]) -> None:
        self.rules, self.caster = rules, Caster(inventory)
        self._fixers: defaultdict[tuple[bool, str], list[tuple[Frame, Fact]]] = defaultdict(list)
        taken: defaultdict[object, int] = defaultdict(int)
        for frame, allowed in zip(inventory.frames, usable, strict=True):
            if (
                not allowed
                or frame.event.modality
                or frame.given
                or len(frame.slots) > 2
                or frame.slots[0].plural > 0.5
            ):
                continue
            parts = parts_of(frame.event)
            for rule in rules.applying(frame.event):
                if "*" in rule.verbs and not frame.event.verb.startswith(("meet", "befriend")):
                    continue  # what any event between two people does, meeting does most plainly
                taken[rule] += 1
                for true, facts in ((True, rule.adds), (False, rule.removes)):
                    for fact in facts:
                        if fact.bind(parts) is not None and (taken[rule] <= _FRAMES_A_RULE or "T" in fact.terms):
                            self._fixers[true, fact.name].append((frame, fact))

    def _remedies(self, state: State, unmet: Unmet, cast: list[int]) -> Iterator[Event]:
        """Yield events among `cast` that would clear one obstacle."""
        for name, terms in unmet.facts:
            for frame, fact in self._fixers.get((unmet.wanted, name), ()):
                if "T" in fact.terms and parts_of(frame.event)["T"] not in terms:
                    continue
                for ids in permutations(cast, len(frame.slots)):
                    parts = {t: ids[v] if isinstance(v, int) else v for t, v in parts_of(frame.event).items()}
                    bound = fact.bind(parts) or ()
                    either = (bound, bound[::-1]) if name in self.rules.mutual else (bound,)
                    if any(matches(terms, b) or (not unmet.wanted and matches(b, terms)) for b in either):
                        yield bind(frame.event, [state.cast[entity] for entity in ids])

    def _cast(self, state: State, event: Event) -> list[int]:
        bound = [
            other
            for name in ("married", "engaged")
            for one, other in state.facts.get(name, ())
            if one in event.entities()
        ]
        others = [m.id for m in state.cast if m.animate and not state.holds("dead", m.id)]
        return list(dict.fromkeys([*event.entities(), *(b for b in bound if isinstance(b, int)), *others]))[
            : len(event.entities()) + 1
        ]

    def route(self, state: State, target: Pattern, limit: int, avoid: Sequence[Pattern]) -> list[Event] | None:
        """Return a short run of events that makes a target possible, or None if there is none within `limit`."""
        if all(map(self._curable, self._obstacles(state, target))):
            for depth in range(min(limit, _DEEPEST) + 1):
                if (found := self._route(state, target, depth, avoid)) is not None:
                    return found[0]
        return None

    def _obstacles(self, state: State, target: Pattern) -> list[Unmet]:
        return [unmet for unmet in self.rules.unmet(state, target.event) if unmet.rule.binding or not target.insisted]

    def _curable(self, unmet: Unmet) -> bool:
        return any((unmet.wanted, name) in self._fixers for name, _ in unmet.facts)

    def _route(
        self, state: State, target: Pattern, limit: int, avoid: Sequence[Pattern]
    ) -> tuple[list[Event], State] | None:
        event, obstacles = target.event, self._obstacles(state, target)
        if not obstacles:
            return ([], state) if self.rules.passes_checks(state, event) else None
        if not limit or not all(map(self._curable, obstacles)):
            return None
        for remedy in self._remedies(state, obstacles[0], self._cast(state, event)):
            if remedy in state.events[-50:] or self.rules.sense(remedy) == self.rules.sense(event):
                continue
            if any(avoids(pattern, remedy, self.rules) for pattern in avoid):
                continue
            if (before := self._route(state, Pattern(remedy), limit - 1, avoid)) is None:
                continue
            then = self.rules.after(before[1], remedy)
            if (rest := self._route(then, target, limit - 1 - len(before[0]), avoid)) is not None:
                return [*before[0], remedy, *rest[0]], rest[1]
        return None

    def first_steps(self, state: State, event: Event) -> list[Event]:
        """Return events that could happen now and would clear one of the obstacles to `event`."""
        cast = self._cast(state, event)
        remedies = (remedy for unmet in self.rules.unmet(state, event) for remedy in self._remedies(state, unmet, cast))
        return [remedy for remedy in dict.fromkeys(remedies) if self.rules.allows(state, remedy)]
