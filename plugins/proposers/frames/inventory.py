"""The inventory: the frames that may be proposed, and the roles that may enter a plot."""

import gzip
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from storyplanner.planner import Event, Scores, things
from storyplanner.plugins.proposers.frames.casting import Caster
from storyplanner.plugins.proposers.frames.frames import Frame, Role, Slot

_FILE = "inventory.json.gz"
_BASE_SHARE = 0.5  # of a corpus's own counts, which its base's frames come to
_LEAST_SIZE = 0.15  # of its base's, which even a tiny corpus counts as
_PLENTY = 10  # occurrences that describe a frame better than the base does


class _Stored(msgspec.Struct, array_like=True):
    frames: list[Frame]
    roles: list[Role]
    usual: Slot


def _identity(event: Event) -> tuple[object, ...]:
    parts = [argument.word or argument.entity for argument in event.arguments()]
    return event.predicate, event.modality, event.subject is None, *(o.preposition for o in event.obliques), *parts


class Inventory:
    """`frames` are commonest first, and `usual` is who fills the average slot."""

    def __init__(self, frames: Sequence[Frame], roles: Sequence[Role], usual: Slot) -> None:
        self.frames, self.usual = list(frames), usual
        self.roles = {role.member.name: role for role in roles}
        self.caster = Caster(self.roles, usual)

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return tuple(frame.event for frame in self.frames)

    @cached_property
    def counts(self) -> Scores:
        return np.array([frame.count for frame in self.frames], dtype=float)

    @cached_property
    def by_verb(self) -> Mapping[str, list[Frame]]:
        """The frames in which a verb really happens."""
        frames = defaultdict(list)
        for frame in self.frames:
            if not frame.event.modality:
                frames[frame.event.verb].append(frame)
        return dict(frames)

    def over(self, base: "Inventory", vocabulary: Collection[str] | None) -> "Inventory":
        """Return this inventory with the base's added behind it, less any that uses a word outside `vocabulary`."""

        def known(*words: str) -> bool:
            return vocabulary is None or all(word in vocabulary for word in words)

        size = self.counts.sum() / max(base.counts.sum(), 1)
        scale = _BASE_SHARE * float(np.clip(size, _LEAST_SIZE, 1))
        inherited = (frame for frame in base.frames if known(frame.event.verb, *things(frame.event)))
        frames = {_identity(frame.event): frame.replace(count=frame.count * scale) for frame in inherited}
        for frame in self.frames:
            older = frames.get(_identity(frame.event))
            better = frame if older is None or frame.count >= _PLENTY else older
            frames[_identity(frame.event)] = better.replace(count=frame.count + (older.count if older else 0))
        roles = {name: role for name, role in base.roles.items() if known(name)} | self.roles
        kept = sorted(frames.values(), key=lambda frame: -frame.count)[: max(len(base.frames), len(self.frames))]
        return Inventory(kept, list(roles.values()), base.usual if vocabulary is None else self.usual)

    def save(self, folder: Path) -> None:
        stored = msgspec.to_builtins(_Stored(self.frames, list(self.roles.values()), self.usual))
        (folder / _FILE).write_bytes(gzip.compress(msgspec.json.encode(_rounded(stored)), mtime=0))

    @classmethod
    def load(cls, folder: Path) -> "Inventory":
        stored = msgspec.json.decode(gzip.decompress((folder / _FILE).read_bytes()), type=_Stored)
        return cls(stored.frames, stored.roles, stored.usual)


def _rounded(value: object) -> object:
    if isinstance(value, float):
        return float(f"{value:.3g}")
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    return [_rounded(item) for item in value] if isinstance(value, list | tuple) else value
