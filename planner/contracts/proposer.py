"""The proposer contract. A scorer says how well an event follows; a proposer says what could follow."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from storyplanner.planner.contracts.component import Component
from storyplanner.planner.contracts.reader import Reader
from storyplanner.planner.contracts.scorer import Scores
from storyplanner.planner.story.brief import Brief
from storyplanner.planner.story.records import Event, Member, Record, Tense
from storyplanner.planner.story.state import State
from storyplanner.planner.story.steps import Source, Step

if TYPE_CHECKING:
    from storyplanner.planner.rules.book import RuleBook


class Proposal(Record, frozen=True):
    """A run of steps that could come next. The planner may leave it at any step.

    A step with no text is written from its first event, and one with no events is read from its text.
    """

    steps: tuple[Step, ...]
    fit: float = 0.0  # the proposer's own estimate of how well each step suits the story, as log odds
    note: str = ""  # for the writer, if a plot uses it

    @classmethod
    def of(cls, *steps: Step | Event | str, fit: float = 0.0) -> "Proposal":
        """Return a run of steps, events or sentences."""
        return cls(tuple(map(_as_step, steps)), fit)


def _as_step(given: Step | Event | str) -> Step:
    if isinstance(given, Event):
        return Step(events=(given,))
    return Step(given) if isinstance(given, str) else given


class Target(Record, frozen=True):
    """A waypoint, a pinned step or the goal."""

    text: str  # as the writer gave it
    position: int  # it is the plot's step of this number, where the seed is 0
    step: Step | None = None  # the planner tells this itself when it is due
    verb: str = ""  # with no `step`, a proposer must offer one whose main event has this verb


@dataclass(frozen=True, kw_only=True)
class Situation:
    """Where a plot stands, and what is asked of the rest of it."""

    steps: tuple[Step, ...]  # the story so far, seed first
    state: State  # its cast, events and facts. The cast includes anyone whom only a target names
    tense: Tense
    left: int  # steps to the end of the plot
    brief: Brief
    targets: tuple[Target, ...]  # those still to come, in order
    used: Collection[Source]  # what other plots of this call drew on, or this one was made to leave
    rng: np.random.Generator  # the only source of chance that keeps plots repeatable
    rules: "RuleBook"
    allows: Callable[..., bool]  # whether the planner would take a step next, or several in a row
    rate: Callable[[tuple[Event, ...]], Scores]  # how the scorers like each frame next, as standard scores

    @property
    def protagonist(self) -> Member | None:
        """The living character whom the writer's own steps are most about."""
        typed = [event for step in self.steps if step.typed for event in step.events]
        return self.state.protagonist(typed)

    @property
    def room(self) -> int:
        """The steps that come before the next target, or before the end."""
        return self.targets[0].position - len(self.steps) if self.targets else self.left


class Proposer(Component):
    """Offers steps. Only `propose` must be written."""

    role = "proposer"
    fallback: ClassVar[str] = ""  # the pack's proposer that fills in where this one offers nothing that can be used
    keeps_text: ClassVar[bool] = False  # True if `fit` reads `training.texts` and saves their sentences
    genres: Collection[str] = ()  # those that it can plan in. With none, it heeds neither genre nor ending

    reader: Reader  # set before it is trained or asked

    def propose(self, situation: Situation, count: int) -> Iterable[Proposal]:
        """Return proposals, enough for the planner to find `count` different good ones among them."""
        raise NotImplementedError


class FunctionProposer(Proposer):
    """Wraps a plain `propose(situation, count)`."""

    def __init__(self, function: Callable[[Situation, int], Iterable[Proposal]]) -> None:
        self.function = function

    def propose(self, situation: Situation, count: int) -> Iterable[Proposal]:
        return self.function(situation, count)
