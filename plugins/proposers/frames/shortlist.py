"""Chooses the few dozen cast frames that are worth scoring at one point of a plot."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from storyplanner.planner import VERDICT_ON_EVENTS, Event, Member, Proposal, Situation, State, things
from storyplanner.plugins.proposers.frames.casting import Casting
from storyplanner.plugins.proposers.frames.frames import Frame
from storyplanner.plugins.proposers.frames.inventory import Inventory
from storyplanner.plugins.proposers.frames.remedies import remedies

_LEAST = 40  # proposals for each path
_PER_PLOT = 6
_CASTINGS = 3  # of one frame
_FRAMES_OF_A_VERB = 12  # tried for a bare verb
_ACTIVE = 3  # characters that a step can be about, besides one who enters
_MEMORIES = (14, 2)  # events within which a verb or its near-synonym doesn't come again; the second if need be
_URGENT = 10.0  # added to the best fit for a step that a target needs, and shared among the steps left for it


class Features(NamedTuple):
    """What a cast frame's fit is a weighted sum of."""

    commonness: float  # the log of its count
    casting: float
    has_protagonist: float


WEIGHTS = Features(0.9, 0.5, 0.5)  # fitted on held-out stories: see docs/results.md


def active_characters(state: State, protagonist: Member | None) -> list[Member]:
    """Return whom a step can be about: the protagonist, whoever acted last, and someone who is yet to."""
    seen = [entity for event in reversed(state.events[-_MEMORIES[0] :]) for entity in event.entities()]
    waiting = [member.id for member in reversed(state.cast) if member.id not in seen]
    order = dict.fromkeys([*([protagonist.id] if protagonist else []), *seen[:2], *waiting[:1], *seen, *waiting])
    return [state.cast[entity] for entity in order if state.can_act(state.cast[entity])][:_ACTIVE]


class Shortlist:
    def __init__(self, inventory: Inventory, situation: Situation) -> None:
        self.inventory, self.situation = inventory, situation
        self.state, self.rules = situation.state, situation.rules
        self.active = active_characters(self.state, situation.protagonist)
        self.known = {word for event in self.state.events for word in (event.verb, *things(event))}

    def proposals(self, count: int) -> list[Proposal]:
        """Return the best-rated frames that the planner would take, and any step that the next target needs."""
        targets, room = self.situation.targets, self.situation.room
        if targets and not room:
            return [self._proposal(frame, casting) for frame, casting in self._cast_verb(targets[0].verb)]
        found: list[Proposal] = []
        for memory in _MEMORIES:
            found = found or list(islice(self._rated(memory), max(_LEAST, _PER_PLOT * count)))
        best = max((proposal.fit for proposal in found), default=0.0)
        return found + [Proposal.of(event, fit=best + _URGENT / room) for event in self._needed()]

    def castings(self, frame: Frame) -> list[Casting]:
        """Return each way to cast a frame, whether or not the rules allow it. The latest of the dead can be mourned."""
        if frame.given and not self.known.issuperset(things(frame.event)):
            return []
        dead = [member for member in self.state.cast if self.active and self.state.holds("dead", member.id)]
        caster = self.inventory.caster
        return [
            *caster.castings(frame, self.active + dead[-1:]),
            *caster.entrances(frame, self.active, self.state.cast),
        ]

    def features(self, frame: Frame, casting: Casting) -> Features:
        return Features(
            commonness=math.log(frame.count),
            casting=casting.fit,
            has_protagonist=any(member.id in casting.event.entities() for member in self.active[:1]),
        )

    def _proposal(self, frame: Frame, casting: Casting) -> Proposal:
        features = self.features(frame, casting)
        features = features._replace(commonness=features.commonness * (1 - self.situation.brief.surprise))
        return Proposal((casting.step,), float(np.dot(WEIGHTS, features)))

    def _rated(self, memory: int) -> Iterator[Proposal]:
        situation, inventory = self.situation, self.inventory
        ratings = WEIGHTS.commonness * (1 - situation.brief.surprise) * np.log(inventory.counts)
        ratings += VERDICT_ON_EVENTS * situation.rate(inventory.events) + situation.rng.gumbel(size=len(ratings))
        recent = self.state.events[-memory:]
        spent = {self.rules.sense(event) for event in recent} | {event.verb for event in recent} - {"be", "become"}
        last_things = {word for event in recent[-1:] for word in things(event)}
        for number in np.argsort(-ratings).tolist():
            frame = inventory.frames[number]
            is_stale = frame.event.verb in spent or self.rules.sense(frame.event) in spent
            if is_stale or not last_things.isdisjoint(things(frame.event)):
                continue
            allowed = [self._proposal(frame, casting) for casting in self.castings(frame) if self._allows(casting)]
            yield from sorted(allowed, key=lambda proposal: -proposal.fit)[:_CASTINGS]

    def _allows(self, casting: Casting) -> bool:
        """Whether the planner would take a step that, unless it is the last, leaves the protagonist alive."""
        if not self.situation.allows(casting.step):
            return False
        after = self.rules.after(self.state, casting.event)
        return self.situation.left == 1 or not any(after.holds("dead", member.id) for member in self.active[:1])

    def _cast_verb(self, verb: str) -> list[tuple[Frame, Casting]]:
        """Return the ways to cast a bare verb that the fewest rules stand in the way of."""
        frames = self.inventory.by_verb.get(verb, [])[:_FRAMES_OF_A_VERB]
        found = [(frame, casting) for frame in frames for casting in self.castings(frame)]
        obstacles = [self._obstacles(casting) for _, casting in found]
        return [pair for pair, count in zip(found, obstacles, strict=True) if count == min(obstacles)]

    def _obstacles(self, casting: Casting) -> float:
        unmet = list(self.rules.unmet(self.rules.enter(self.state, casting.step), casting.event))
        return len(unmet) if all(map(self.rules.can_be_met, unmet)) else math.inf

    def _needed(self) -> Iterator[Event]:
        """Yield steps that could happen now and would bring the next target nearer."""
        for target in self.situation.targets[:1]:
            if target.step is not None:
                aims = [] if target.step.typed else list(target.step.events[:1])
            else:
                aims = [casting.event for _, casting in self._cast_verb(target.verb) if casting.newcomer is None][:1]
            for aim in aims:
                yield from remedies(self.inventory, self.situation, aim)
