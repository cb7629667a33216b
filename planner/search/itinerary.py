"""What a plot is asked to do, and whether and when it can reach its waypoints and its goal."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.frames.casting import Casting
from storyplanner.planner.search.goals import Pathfinder, Pattern, avoids
from storyplanner.planner.search.proposal import Repertoire, Stage
from storyplanner.planner.story.records import Event
from storyplanner.planner.story.state import State

_FRAMES = 12  # tried for a bare verb
_CASTINGS = 25


@dataclass(frozen=True)
class Request:
    length: int  # steps to plan
    done: int = 0  # steps after the seed that are there already
    via: Sequence[Pattern] = ()
    goal: Pattern | None = None
    avoid: Sequence[Pattern] = ()
    surprise: float = 0.3


@dataclass
class Itinerary:
    request: Request
    repertoire: Repertoire
    pathfinder: Callable[[], Pathfinder]  # built on first use, since most requests have no goal

    def settle(
        self, start: State, stage: Callable[[State], Stage], rng: np.random.Generator
    ) -> tuple[State, list[Pattern]]:
        """Return the targets with each bare verb cast, and the start with anyone whom that brings in.

        Raises `StoryplannerError`, with the reason, if they can't all be met.
        """
        request, rules = self.request, self.repertoire.rules
        patterns = [*request.via, *filter(None, [request.goal])]
        if len(patterns) > request.length:
            raise StoryplannerError(f"{len(patterns)} waypoints and goals need more than {request.length} steps.")
        targets, state, needed = [], start, len(patterns)
        for pattern in patterns:
            for unwanted in request.avoid:
                if avoids(unwanted, pattern.event, rules):
                    raise StoryplannerError(f"{pattern.text!r} is impossible: you asked to avoid {unwanted.text!r}.")
            castings = self._castings(pattern, stage(state), rng) if pattern.bare else [Casting(pattern.event, None, 0)]
            target, casting, route = self._reachable(pattern, castings, state, request.length - needed)
            entering = [] if casting.newcomer is None else [casting.newcomer]
            start, state = rules.enter(start, entering), rules.enter(state, entering)
            for event in (*route, target.event):
                state = rules.after(state, event)
            targets.append(target)
            needed += len(route)
        return start, targets

    def _reachable(
        self, pattern: Pattern, castings: Sequence[Casting], state: State, spare: int
    ) -> tuple[Pattern, Casting, list[Event]]:
        """Return the first casting that all the rules let a plot reach, or else the first that the binding ones do."""
        rules = self.repertoire.rules
        states = [rules.enter(state, [] if casting.newcomer is None else [casting.newcomer]) for casting in castings]
        for insisted in (False, True):
            for casting, entered in zip(castings, states, strict=True):
                target = replace(pattern, event=casting.event, insisted=insisted)
                if (route := self.route(entered, target, spare)) is not None:
                    return target, casting, route
        if not castings:
            raise StoryplannerError(f"{pattern.text!r} is impossible: no one in this story can take the part.")
        target = replace(pattern, event=castings[0].event, insisted=True)
        obstacles = (unmet for unmet in rules.unmet(states[0], target.event) if unmet.rule.binding)
        reasons = "; ".join(dict.fromkeys(unmet.rule.reason for unmet in obstacles)) or "a plugin's rule forbids it"
        if (route := self.route(states[0], target, self.request.length + 99)) is None:
            raise StoryplannerError(f"{pattern.text!r} is impossible in this story: {reasons}.")
        raise StoryplannerError(
            f"{pattern.text!r} is impossible in {self.request.length} steps ({reasons}): it needs {len(route)} before "
            "it. Raise --length."
        )

    def _castings(self, pattern: Pattern, stage: Stage, rng: np.random.Generator) -> list[Casting]:
        """Return the ways to cast a bare verb, likeliest first."""
        repertoire, lead = self.repertoire, next(iter(stage.active), None)
        numbers = [n for n in repertoire.inventory.index.get(pattern.event.predicate, ()) if repertoire.usable[n]]
        merits = {}
        for frame in [repertoire.inventory.frames[n] for n in numbers if not repertoire.attempts[n]][:_FRAMES]:
            for casting in (*stage.castings(frame), *repertoire.caster.with_strangers(frame, stage.state.cast, lead)):
                if not any(avoids(unwanted, casting.event, repertoire.rules) for unwanted in self.request.avoid):
                    cast = casting.fit + 2 * (stage.lead in casting.event.entities()) - (casting.newcomer is not None)
                    merits[casting] = cast + math.log(frame.count) + rng.gumbel()
        ranked = sorted(merits, key=merits.__getitem__, reverse=True)
        strangers = [casting for casting in ranked[_CASTINGS:] if casting.newcomer and not casting.newcomer.owner]
        return ranked[:_CASTINGS] + strangers[-4:]

    def route(self, state: State, target: Pattern, limit: int) -> list[Event] | None:
        """Return up to `limit` events that would make a target possible, or None."""
        if target.kept is not None and target.kept.typed:
            return []  # the writer's own words stand
        return self.pathfinder().route(state, target, limit, self.request.avoid)

    def slack(self, state: State, targets: Sequence[Pattern], left: int) -> tuple[int, Event | None]:
        """Return how many steps the targets leave spare (below 0 if too few), and the next event that they need."""
        spare, first = left - len(targets), None
        for target in targets:
            if spare < 0 or (route := self.route(state, target, spare)) is None:
                return -1, None
            first = first or (route[0] if route else target.event)
            spare -= len(route)
            for event in (*route, target.event) if target is not targets[-1] else ():
                state = self.repertoire.rules.after(state, event)
        return spare, first

    def is_due(self, steps: int, targets_left: int) -> bool:
        """Whether the next target should follow `steps` steps. The goal is last, and waypoints are spread before it."""
        waypoints = len(self.request.via)
        number = waypoints + (self.request.goal is not None) - targets_left
        return steps + 1 >= self.request.length * (number + 1) / (waypoints + 1) - (number < waypoints) * 0.5
