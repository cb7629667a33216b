"""The planner's own terms, which are added to the scorers' verdict on a step. All are in nats."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from storyplanner.planner.contracts.scorer import Scores
from storyplanner.planner.frames.casting import Casting
from storyplanner.planner.frames.setting import setting_words
from storyplanner.planner.search.proposal import Repertoire, Stage
from storyplanner.planner.story.records import things, topic
from storyplanner.planner.story.state import State

WINDOW = 24  # events that scorers are shown

_COMMON = 150  # occurrences past which a frame earns nothing more for being common
_ENDING = 0.25  # the least that a frame must favour a story's last sentence to be an ending
_NEAR = 0.55  # the cosine above which two events are on one topic
_FAINT = 0.6  # the longest that a setting's vector counts as, so that a long seed doesn't outweigh all else


@dataclass
class Weights:
    """Set by reading plots from development seeds."""

    verdict: float = 1.5  # the scorers' own
    # Of a frame
    prior: float = 1.0  # it is common
    weight: float = 3.0  # short accounts of a story tell it
    setting: float = 1.0  # its words belong in the same stories as the seed's
    seed: float = 0.3  # it would follow the seed itself
    follows: float = 0.4  # the corpus has it soon after the last few events
    change: float = 0.6  # it changes the story state
    cliche: float = -1.3  # for each time that the rules list it as one
    unruled: float = -0.8  # it is between two characters, and no rule can tell whether it suits how they stand
    attempt: float = -1.0
    position: float = 10.0  # it belongs at this point of a story
    ending: float = 1.0
    lead_up: float = 1.0  # it makes the next goal likelier
    reuse: float = -2.0  # an earlier plot of this call has it
    echo: float = -2.0  # the seed has its thing, which scorers favour more than stories do
    dwelling: float = -4.0  # it is on the same narrow topic as the last steps
    stale: float = -1.5  # the plot has had its thing already
    # Of its cast
    fit: float = 0.5
    lead: float = 1.0  # the protagonist takes part
    comeback: float = 1.0  # someone who has done little since they entered takes part
    company: float = 1.2  # two characters meet in it, after steps with one
    entrance: float = -0.5
    monotony: float = -0.9  # the same subject, or the same subject and object, again
    # Of its place in the chain of causes
    consequence: float = 1.5  # the last steps made it possible
    relapse: float = -4.0  # it opens again a trouble that was closed
    anticlimax: float = -2.0  # it closes the last open trouble with much of the plot to go
    unmotivated: float = -1.5  # it has no cause, and either no agent or only a minor character
    trouble: float = 0.8  # it opens a trouble early, or closes one late


WEIGHTS = Weights()


class Taste:
    """What one search prefers, given where it starts."""

    def __init__(self, repertoire: Repertoire, start: State, seed_ratings: Scores | None, surprise: float) -> None:
        self.repertoire, self.inventory, self.rules = repertoire, repertoire.inventory, repertoire.rules
        words = setting_words(start.events[-WINDOW:], start.cast[-WINDOW:])
        self.setting = self.inventory.setting.vector(words) / math.sqrt(max(len(words), 1))
        self.setting /= max(float(np.linalg.norm(self.setting)), _FAINT) / _FAINT
        self._seed_things = {word for event in start.events for word in things(event)}
        self._seed_cast = len(start.cast)
        standing = (
            WEIGHTS.prior * (1.3 - surprise) * np.log(np.minimum(repertoire.counts, _COMMON))
            + WEIGHTS.weight * np.minimum(repertoire.weight, 0.2)
            + WEIGHTS.setting * np.minimum(repertoire.settings @ self.setting, 1.5)
            + WEIGHTS.seed * (0 if seed_ratings is None else seed_ratings)
            + WEIGHTS.change * repertoire.changes
            + WEIGHTS.cliche * repertoire.cliches
            + WEIGHTS.unruled * repertoire.unruled
            + WEIGHTS.attempt * repertoire.attempts
        )
        self._standing = np.where(repertoire.usable, standing, -np.inf)
        self._endings = (repertoire.ending >= _ENDING) & ~repertoire.attempts

    def tire_of(self, topics: set[str]) -> None:
        for name in topics:
            same = [n for n in self.inventory.index.get(name, ()) if topic(self.inventory.events[n]) == name]
            self._standing[same] += WEIGHTS.reuse

    def of_frames(self, progress: float, desperate: bool) -> Scores:
        """Return what each frame earns at a point of the plot. At the very end, only an ending will do."""
        repertoire = self.repertoire
        values = self._standing + WEIGHTS.position * (progress - 0.5) * (repertoire.position - 0.5)
        if progress >= 1:
            return np.asarray(
                values + WEIGHTS.ending * repertoire.ending - np.where(self._endings, 0, 10 if desperate else np.inf)
            )
        return np.asarray(values - WEIGHTS.ending * np.maximum(repertoire.ending - _ENDING, 0) * 2 * (1 - progress))

    def following(self, state: State) -> Scores:
        recent = enumerate(state.events[:-4:-1])
        return sum((self.inventory.following(event) * 0.6**age for age, event in recent), np.zeros(len(self._standing)))

    def dwelling(self, state: State, planned: int) -> Scores:
        """Return what each frame loses by staying on the topic of the last planned steps: "gets money, saves money"."""
        values = np.zeros(len(self._standing))
        for event in state.events[len(state.events) - min(planned, 3) :]:
            vector = self.inventory.setting.vector(setting_words([event]))
            values += np.maximum(self.repertoire.topics @ vector / max(float(np.linalg.norm(vector)), 1e-9) - _NEAR, 0)
        return WEIGHTS.dwelling * values

    def answering(self, state: State, earlier: State | None) -> Scores:
        """Return what each frame would earn if the right characters took part in it, so that it gets proposed."""
        values = np.zeros(len(self._standing))
        for name, frames in self.repertoire.needing.items():
            if known := state.facts.get(name):
                news = earlier is None or not known <= earlier.facts.get(name, frozenset())
                values[frames] = np.maximum(values[frames], 1 if news else 0.5)
        return WEIGHTS.consequence * values

    def of_casting(self, stage: Stage, casting: Casting, earlier: State | None, progress: float) -> float:
        return sum(self._merits(stage, casting, earlier, progress))

    def _merits(self, stage: Stage, casting: Casting, earlier: State | None, progress: float) -> Iterator[float]:
        event, state, active = casting.event, stage.state, stage.active
        entities = event.entities()
        yield WEIGHTS.fit * casting.fit
        yield WEIGHTS.lead * (active[0].id in entities if active else 0) * (1 + (progress >= 1))
        if active and active[0].id not in entities and not any(past.role(active[0].id) for past in state.events[-1:]):
            yield -2 * WEIGHTS.lead
        yield WEIGHTS.echo * (not self._seed_things.isdisjoint(things(event)))
        yield WEIGHTS.stale * (not stage.planned_things.isdisjoint(things(event)))
        if casting.newcomer is not None:
            yield WEIGHTS.entrance * len(active) + 2 * (len(active) < 2)
        else:
            yield WEIGHTS.comeback * sum(
                entity != stage.lead
                and stage.appearances[entity] < 1 + (entity >= self._seed_cast or len(state.cast) < 3)
                for entity in entities
            )
        yield WEIGHTS.company * (len(entities) > 1) * sum(len(past.entities()) < 2 for past in state.events[-2:]) / 2
        last: Sequence[list[int]] = [past.entities() for past in state.events[-2:] if past.subject is not None]
        if event.subject is not None and len(active) > 1 and last:
            yield WEIGHTS.monotony * (
                (last[-1] == entities) + (len(last) > 1 and all(its[:1] == entities[:1] for its in last))
            )
        causes = [earlier is None or not earlier.holds(name, *terms) for name, terms in self.rules.causes(state, event)]
        if not causes and (event.subject is None or (len(entities) == 1 and active and entities[0] != active[0].id)):
            yield WEIGHTS.unmotivated
        if causes:
            yield WEIGHTS.consequence * (1 if any(causes) or progress >= 1 else 0.5)

    def of_change(self, history: Sequence[State], after: State, progress: float) -> float:
        """Return what a step earns by the troubles that it opens and closes. `history` ends just before it."""
        open_before, open_after = self.rules.troubles_in(history[-1]), self.rules.troubles_in(after)
        opened, closed = open_after - open_before, open_before - open_after
        merit = WEIGHTS.relapse * any(state.holds(name, *terms) for name, terms in opened for state in history)
        if opened and not closed:
            merit += WEIGHTS.trouble * (
                0.3 if not open_before and progress <= 0.5 else -1 if progress <= 0.7 else 2 - 4.5 * progress
            )
        elif closed and not opened:
            merit += WEIGHTS.trouble * (4 * progress - 2) + WEIGHTS.anticlimax * (not open_after and progress < 0.8)
        return merit
