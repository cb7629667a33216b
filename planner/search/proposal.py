"""Proposes the next events of one path: the inventory's likeliest frames, bound to the cast and passed by the rules."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from storyplanner.planner.contracts.scorer import Scores
from storyplanner.planner.frames.casting import Caster, Casting
from storyplanner.planner.frames.frames import Frame
from storyplanner.planner.frames.inventory import Inventory
from storyplanner.planner.frames.setting import setting_words
from storyplanner.planner.rules.book import RuleBook
from storyplanner.planner.search.goals import Pattern, avoids
from storyplanner.planner.story.records import Event, Member, things, topic
from storyplanner.planner.story.state import State

BLOCK_LIST = Path(__file__).parents[1] / "rules" / "data" / "blocked.txt"

_MEMORY = 14  # events within which a verb or its near-synonym doesn't come again
_ACTIVE = 3  # characters that a step can be about, besides one who enters
_CASTINGS = 3  # of one frame
_SCANNED = 12  # frames looked at for each candidate wanted
_THING_USES = 2
_BELONGING = 4.0


class Repertoire:
    """An inventory under a rule book, less the frames and roles that a block list bars."""

    def __init__(self, inventory: Inventory, rules: RuleBook, blocked: Collection[str]) -> None:
        self.inventory, self.rules, self.blocked = inventory, rules, blocked
        self.caster = Caster(inventory)
        self.usable = [self.barred(event) is None for event in inventory.events]
        self.senses = [rules.sense(event) for event in inventory.events]
        vectors = [inventory.setting.vector(setting_words([event])) for event in inventory.events]
        self.settings = np.array(vectors).reshape(len(vectors), inventory.setting.vectors.shape[1])
        self.topics = self.settings / np.maximum(np.linalg.norm(self.settings, axis=1, keepdims=True), 1e-9)
        self.counts, self.position, self.ending, self.weight = map(
            inventory.column, ("count", "position", "ending", "weight")
        )
        self.cliches = np.array([rules.cliches[topic(event)] for event in inventory.events])
        self.attempts = np.array([bool(event.modality) for event in inventory.events], dtype=bool)
        self.changes = np.zeros(len(self.usable))
        self._needs: dict[frozenset[str], list[int]] = {}
        self.needing: dict[str, list[int]] = {}  # the frames that a fact can be the cause of
        for number, event in enumerate(inventory.events):
            for rule in rules.applying(event):
                for need in () if rule.when else rule.needs:
                    if (names := frozenset(fact.name for fact in need)).isdisjoint(rules.background):
                        self._needs.setdefault(names, []).append(number)
                self.changes[number] += not event.modality and any(
                    f.name not in rules.background for f in (*rule.adds, *rule.removes)
                )
                for name in {fact.name for need in rule.needs for fact in need if not rule.when} - rules.background:
                    self.needing.setdefault(name, []).append(number)
        self.explained = {inventory.events[number] for numbers in self.needing.values() for number in numbers}
        self.unruled = np.array([len(e.entities()) > 1 and not rules.knows(e.predicate) for e in inventory.events])
        self.changes = np.minimum(self.changes, 1)

    def out_of_reach(self, state: State) -> list[int]:
        """Return the frames that need a fact that holds of no one, which saves casting them."""
        return [number for names, numbers in self._needs.items() if names.isdisjoint(state.facts) for number in numbers]

    def barred(self, event: Event) -> str | None:
        """Return the blocked word in an event, if there is one."""
        words = [event.verb, event.verb.partition(" ")[0], event.adjective]
        words += [w for a in event.arguments() for w in (a.word, a.modifier, f"{a.modifier} {a.word}")]
        return next((word for word in words if word in self.blocked), None)


@dataclass
class Stage:
    """What may happen next in one state."""

    repertoire: Repertoire
    state: State
    lead: int | None
    planned: int  # how many of the state's events were planned, not given
    avoid: Sequence[Pattern]
    reserved: Collection[str]  # the senses of goals that are still to come
    welcoming: bool  # whether someone may enter
    setting: Scores  # the story's, which decides who would belong in it
    memory: int = _MEMORY
    active: list[Member] = field(init=False)

    def __post_init__(self) -> None:
        state, rules = self.state, self.repertoire.rules
        self._entered = cache(lambda newcomer: rules.enter(state, [newcomer]))
        self._welcomes = cache(self._welcome)
        recent = state.events[-self.memory :]
        self._spent = {
            name for event in recent for name in (rules.sense(event), event.verb) if name not in ("be", "become")
        }
        self._spent.update(self.reserved)
        self._spent.update(f"{event.verb.partition(' ')[0]} {word}" for event in recent for word in things(event))
        self._done = {_gist(event) for event in state.events}
        self._known = {word for event in state.events for word in (event.verb, *things(event))}
        mine = state.events[len(state.events) - min(self.planned, self.memory) :]
        uses = Counter(word for event in mine for word in things(event))
        self.planned_things = set(uses)
        self._worn = {word for word, count in uses.items() if count >= _THING_USES}.union(
            *map(things, state.events[-1:])
        )
        seen = [entity for event in reversed(state.events[-30:]) for entity in event.entities()]
        self.appearances = Counter(seen)
        waiting = [member.id for member in reversed(state.cast) if member.id not in seen]
        order = dict.fromkeys([self.lead, *list(dict.fromkeys(seen))[: _ACTIVE - 1], *waiting[:1], *seen, *waiting])
        self.active = [state.cast[i] for i in order if i is not None and can_act(state, state.cast[i])][:_ACTIVE]
        self.mourned = [m for m in state.cast if m.animate and state.holds("dead", m.id)][-1:] if self.active else []

    def is_fresh(self, event: Event, sense: str) -> bool:
        head, words = event.verb.partition(" ")[0], things(event)
        return self._spent.isdisjoint(
            (sense, event.verb, *(f"{head} {word}" for word in words))
        ) and self._worn.isdisjoint(words)

    def permits(self, event: Event, newcomer: Member | None = None) -> bool:
        """Whether an event is possible, new, and not to be avoided."""
        rules = self.repertoire.rules
        return (
            _gist(event) not in self._done
            and rules.allows(self._entered(newcomer) if newcomer else self.state, event)
            and not any(avoids(pattern, event, rules) for pattern in self.avoid)
        )

    def _welcome(self, member: Member) -> float:
        """Return how well someone new belongs in this story, in nats."""
        barred = member.noun in self.repertoire.blocked or any(
            p.event.verb in (member.noun, member.name) for p in self.avoid
        )
        if barred or not self.repertoire.rules.admits(self.state, member):
            return -np.inf
        return _BELONGING * float(self.repertoire.inventory.setting.vector([member.noun]) @ self.setting)

    def castings(self, frame: Frame) -> Iterator[Casting]:
        """Yield each way to cast a frame, whether or not the rules allow it."""
        if not frame.given or self._known.issuperset(things(frame.event)) or frame.event in self.repertoire.explained:
            welcome = self._welcomes if self.welcoming or not self.active else None
            yield from self.repertoire.caster.castings(frame, self.state.cast, [*self.active, *self.mourned], welcome)

    def candidates(self, ratings: Scores, budget: int, thorough: bool = False) -> list[tuple[int, Casting]]:
        """Return up to about `budget` events with their frames' numbers, from the best-rated frames."""
        repertoire = self.repertoire
        found: list[tuple[int, Casting]] = []
        ratings = ratings.copy()
        ratings[repertoire.out_of_reach(self.state)] = -np.inf
        scanned = len(ratings) if thorough else min(budget * _SCANNED, len(ratings))
        best = np.argpartition(-ratings, scanned - 1)[:scanned] if scanned else np.zeros(0, int)
        for number in best[np.argsort(-ratings[best], kind="stable")].tolist():
            if len(found) >= budget or ratings[number] == -np.inf:
                break
            frame = repertoire.inventory.frames[number]
            if not self.is_fresh(frame.event, repertoire.senses[number]):
                continue
            allowed = (
                casting
                for casting in sorted(self.castings(frame), key=lambda c: -c.fit - (self.lead in c.event.entities()))
                if self.permits(casting.event, casting.newcomer)
            )
            found += [(number, casting) for _, casting in zip(range(_CASTINGS), allowed, strict=False)]
        return found


def _gist(event: Event) -> tuple[object, ...]:
    return event.predicate, *[
        argument.word if argument.entity is None else argument.entity
        for argument in (event.subject, event.object)
        if argument
    ]


def can_act(state: State, member: Member) -> bool:
    """Whether a plot can use a member: a living character, and not a "they" that stands for others of the cast."""
    vague = (
        member.plural
        and (member.name == "they" or " and " in member.name)
        and any(m.animate and not m.plural for m in state.cast)
    )
    return member.animate and not vague and not state.holds("dead", member.id)
