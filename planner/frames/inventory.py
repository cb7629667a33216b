"""The inventory: the frames that the planner may propose, the roles that may enter a plot, and what leads to what."""

import gzip
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.frames.frames import Frame, Role, Slot
from storyplanner.planner.frames.setting import Setting
from storyplanner.planner.language.verbs import nearest_verbs
from storyplanner.planner.story.records import Event, things, topic

_FILE = "inventory.json.gz"

Leads = dict[str, dict[str, float]]


def _identity(event: Event) -> tuple[object, ...]:
    parts = [argument.word or argument.entity for argument in event.arguments()]
    return event.predicate, event.modality, event.subject is None, *(o.preposition for o in event.obliques), *parts


class Inventory:
    def __init__(
        self,
        frames: Sequence[Frame],
        roles: Sequence[Role],
        usual: Slot,
        leads: Leads,
        verbs: Collection[str],
        setting: Setting,
    ) -> None:
        self.setting = setting
        self.verbs = frozenset(verbs)  # those that the corpus used often enough for scorers to know them
        self.frames = list(frames)
        self.roles = {role.member.name: role for role in roles}
        self.usual = usual  # who fills the average slot
        self.leads = leads

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return tuple(frame.event for frame in self.frames)

    @cached_property
    def index(self) -> Mapping[str, list[int]]:
        """Frame numbers by verb, by predicate, by topic, and by ":" with a thing's word."""
        index = defaultdict(list)
        for number, event in enumerate(self.events):
            for key in {event.verb, event.predicate, topic(event), *(f":{word}" for word in things(event))}:
                index[key].append(number)
        return dict(index)

    @cached_property
    def _by_topic(self) -> tuple[dict[str, int], NDArray[np.intp]]:
        numbers: dict[str, int] = {}
        return numbers, np.array([numbers.setdefault(topic(event), len(numbers)) for event in self.events], np.intp)

    def column(self, name: str) -> NDArray[np.float64]:
        return np.array([getattr(frame, name) for frame in self.frames], dtype=float)

    def _spread(self, gains: Mapping[str, float]) -> NDArray[np.float64]:
        numbers, topics = self._by_topic
        values = np.zeros(len(numbers) + 1)
        values[[numbers.get(name, -1) for name in gains]] = list(gains.values())
        return values[topics]

    def _known_as(self, event: Event) -> str:
        return topic(event) if topic(event) in self.leads else event.predicate

    def following(self, event: Event) -> NDArray[np.float64]:
        """Return how much likelier each frame is soon after an event, in nats."""
        return self._spread(self.leads.get(self._known_as(event), {}))

    def preceding(self, event: Event) -> NDArray[np.float64]:
        """Return how much likelier an event is soon after each frame, in nats."""
        name = self._known_as(event)
        return self._spread({first: gains[name] for first, gains in self.leads.items() if name in gains})

    def familiar(self, event: Event, known: Callable[[str], bool]) -> Event:
        """Return an event with the nearest verb that the corpus has, unless it or `known` has the event's own."""
        if event.verb in self.verbs or known(event.predicate):
            return event
        return event.replace(verb=next(iter(nearest_verbs(event.verb, self.verbs)), event.verb))

    def over(self, base: "Inventory", vocabulary: Collection[str] | None) -> "Inventory":
        """Return this inventory with the base's added behind it, less any that uses a word outside `vocabulary`."""

        def known(*words: str) -> bool:
            return vocabulary is None or all(word in vocabulary for word in words)

        scale = min(max(self.column("count").sum() / max(base.column("count").sum(), 1), 0.15), 1) * 0.5
        frames = {
            _identity(frame.event): frame.replace(count=frame.count * scale)
            for frame in base.frames
            if known(frame.event.verb, *things(frame.event))
        }
        for frame in self.frames:
            older = frames.get(_identity(frame.event))
            # The base has seen more of a shared frame, unless this corpus has seen plenty.
            better = frame if older is None or frame.count >= 10 else older
            frames[_identity(frame.event)] = better.replace(count=frame.count + (older.count if older else 0))
        roles = {name: role for name, role in base.roles.items() if known(name)} | self.roles
        leads = {first: base.leads.get(first, {}) | self.leads.get(first, {}) for first in base.leads | self.leads}
        kept = sorted(frames.values(), key=lambda frame: -frame.count)[: max(len(base.frames), len(self.frames))]
        return Inventory(
            kept,
            list(roles.values()),
            base.usual if vocabulary is None else self.usual,
            leads,
            self.verbs | base.verbs,
            base.setting if vocabulary is None else self.setting,
        )

    def save(self, folder: Path) -> None:
        parts = msgspec.to_builtins(
            (self.frames, list(self.roles.values()), self.usual, self.leads, sorted(self.verbs))
        )
        self.setting.save(folder)
        (folder / _FILE).write_bytes(gzip.compress(msgspec.json.encode(_rounded(parts)), mtime=0))

    @classmethod
    def load(cls, folder: Path) -> "Inventory":
        try:
            data = gzip.decompress((folder / _FILE).read_bytes())
            return cls(
                *msgspec.json.decode(data, type=tuple[list[Frame], list[Role], Slot, Leads, list[str]]),
                Setting.load(folder),
            )
        except (OSError, EOFError, msgspec.DecodeError) as error:
            raise StoryplannerError(f"The pack {folder.parent} has a damaged inventory: {error}.") from error


def _rounded(value: object) -> object:
    if isinstance(value, float):
        return float(f"{value:.3g}")
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    return [_rounded(item) for item in value] if isinstance(value, list | tuple) else value
