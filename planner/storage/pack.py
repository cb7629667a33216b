"""A pack: trained scorers and proposers, and a manifest. Opening one runs no code from it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from storyplanner.planner.contracts.answers import blaming
from storyplanner.planner.contracts.component import Component
from storyplanner.planner.contracts.proposer import Proposer
from storyplanner.planner.contracts.reader import Reader
from storyplanner.planner.contracts.registry import Registry
from storyplanner.planner.contracts.scorer import Scorer
from storyplanner.planner.contracts.specs import spec_name
from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.files import short_hash
from storyplanner.planner.storage.folders import Store

C = TypeVar("C", bound=Component)

VERSION = 2
SEEN = "seen.npz"
FREQUENCIES = "predicate-grs.json"


class Entry(Struct, omit_defaults=True):
    """A folder of the pack, and the checksum of each file in it."""

    folder: str
    files: dict[str, str]
    settings: dict[str, object] = {}
    holds_sentences: bool = False  # of the texts that it was trained on


class PackManifest(Struct, kw_only=True):
    format: str = "storyplanner-pack"
    version: int = VERSION
    licence: str = ""
    extractor: str = ""
    corpus: str = ""  # fingerprint of the training corpus
    stories: int = 0
    base: str = ""  # fingerprint of the pack that it started from
    random_seed: int = 0
    summary: Entry | None = None  # which stories it has seen, and their commonest predicate-GRs
    proposers: dict[str, Entry] = {}  # by spec, in the order that they were trained
    scorers: dict[str, Entry] = {}

    def entries(self) -> list[Entry]:
        return [*filter(None, [self.summary]), *self.proposers.values(), *self.scorers.values()]

    def add_proposer(self, proposer: Proposer, entry: Entry) -> None:
        entry.settings, entry.holds_sentences = msgspec.structs.asdict(proposer.options), proposer.keeps_text
        self.proposers.pop(proposer.spec, None)
        self.proposers[proposer.spec] = entry


class _Version1(Struct):
    inventory: Entry | None = None  # it held both the summary and the one proposer that there was


def pack_store(folder: str | PathLike[str]) -> Store:
    return Store(folder, "pack", VERSION)


def read_manifest(store: Store) -> PackManifest:
    manifest = store.read(PackManifest)
    if manifest.version == 1 and (inventory := store.read(_Version1).inventory):
        manifest.summary, manifest.proposers = inventory, {"frames": inventory}
    return manifest


def open_entry(store: Store, entry: Entry) -> Path:
    """Return an entry's folder after checking each of its files."""
    for name, expected in entry.files.items():
        store.verified(f"{entry.folder}/{name}", expected)
    return store.path(entry.folder)


def is_whole(store: Store, entry: Entry | None) -> bool:
    try:
        return entry is not None and open_entry(store, entry) is not None
    except StoryplannerError:
        return False


def _stored_as(spec: str, stored: Iterable[str]) -> str:
    """A bare name stands for the only one of that name, whatever its options."""
    namesakes = [other for other in stored if spec_name(other) == spec]
    return namesakes[0] if len(namesakes) == 1 else spec


class Pack(Mapping[str, Scorer]):
    """The scorers of a pack by spec, each loaded when first asked for.

    A registered scorer that needs no training can be asked for too. Raises `StoryplannerError` if the pack is missing
    or damaged, or lacks a scorer.
    """

    def __init__(self, folder: str | PathLike[str], registry: Registry, manifest: PackManifest | None = None) -> None:
        self._store = pack_store(folder)
        self.folder, self.registry = self._store.folder, registry
        self.manifest = manifest or read_manifest(self._store)
        self._loaded: dict[str, Scorer] = {}
        self._proposers: dict[str, Proposer] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self.manifest.scorers)

    def __len__(self) -> int:
        return len(self.manifest.scorers)

    def __contains__(self, spec: object) -> bool:
        return spec in self.manifest.scorers

    def __getitem__(self, spec: str) -> Scorer:
        if spec not in self._loaded:
            scorer = self.registry.scorer(_stored_as(spec, self))
            self._loaded[spec] = self._loaded[scorer.spec] if scorer.spec in self._loaded else self._load(scorer)
            self._loaded[scorer.spec] = self._loaded[spec]
        return self._loaded[spec]

    def get(self, spec: str, default: Any = None) -> Any:
        return self[spec] if _stored_as(spec, self) in self else default

    @property
    def default(self) -> str:
        """The spec of the scorer that was trained last, which builds on the others if any does."""
        controls = self.registry.controls()
        specs = [spec for spec in self if spec_name(spec) not in controls]
        if not specs:
            raise StoryplannerError(f"The pack {self.folder} holds no scorer. Name one with --scorer.")
        return specs[-1]

    @property
    def default_proposer(self) -> str:
        """The spec of the proposer that was trained last."""
        if not self.manifest.proposers:
            raise StoryplannerError(f"The pack {self.folder} holds no proposer. Name one with --proposer.")
        return list(self.manifest.proposers)[-1]

    @property
    def fingerprint(self) -> str:
        return short_hash(self.manifest)

    def holds_proposer(self, spec: str) -> bool:
        return _stored_as(spec, self.manifest.proposers) in self.manifest.proposers

    def proposer(self, spec: str, reader: Reader) -> Proposer:
        """Return one of the pack's proposers, or a registered one that needs no training."""
        proposer = self.registry.proposer(_stored_as(spec, self.manifest.proposers))
        if proposer.spec not in self._proposers:
            proposer.reader = reader
            self._proposers[proposer.spec] = self._trained(proposer, self.manifest.proposers)
        return self._proposers[proposer.spec]

    @property
    def _summary(self) -> Path:
        if self.manifest.summary is None:
            raise self._store.damaged("it has no summary")
        return open_entry(self._store, self.manifest.summary)

    @cached_property
    def seen(self) -> NDArray[np.int64]:
        """The sorted digests of every story that went into the pack, held-out ones and its base's included."""
        with np.load(self._summary / SEEN) as arrays:
            return np.asarray(arrays["digests"])

    @cached_property
    def predicate_grs(self) -> dict[str, int]:
        """How often each of the commonest predicate-GRs occurred in training, commonest first."""
        return msgspec.json.decode((self._summary / FREQUENCIES).read_bytes(), type=dict[str, int])

    def _load(self, scorer: Scorer) -> Scorer:
        scorer.others = self
        return self._trained(scorer, self.manifest.scorers)

    def _trained(self, component: C, entries: Mapping[str, Entry]) -> C:
        if component.spec in entries:
            folder = open_entry(self._store, entries[component.spec])
            with blaming(component, f"load from {self.folder}"):
                component.load(folder)
        elif component.trainable:
            raise StoryplannerError(
                f"The pack {self.folder.name} has no trained {component.spec!r}. It holds: {', '.join(entries)}. "
                f"Train one with: storyplanner train INPUT -o PACK --{component.role} {component.spec}"
            )
        return component
