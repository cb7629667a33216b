"""A pack: trained scorers, the inventory of candidate events, and a manifest. Opening one runs no code from it."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from storyplanner.planner.contracts.answers import blaming
from storyplanner.planner.contracts.registry import Registry
from storyplanner.planner.contracts.scorer import Scorer
from storyplanner.planner.contracts.specs import spec_name
from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.storage.folders import Store

VERSION = 1
SEEN = "seen.npz"
FREQUENCIES = "predicate-grs.json"


class Entry(Struct):
    """A folder of the pack, and the checksum of each file in it."""

    folder: str
    files: dict[str, str]
    settings: dict[str, object] = {}


class PackManifest(Struct, kw_only=True):
    format: str = "storyplanner-pack"
    version: int = VERSION
    licence: str = ""
    extractor: str = ""
    corpus: str = ""  # fingerprint of the training corpus
    stories: int = 0
    base: str = ""  # fingerprint of the pack that it started from
    random_seed: int = 0
    inventory: Entry | None = None
    scorers: dict[str, Entry] = {}  # by spec, in the order that they were trained


def pack_store(folder: str | PathLike[str]) -> Store:
    return Store(folder, "pack", VERSION)


class Pack(Mapping[str, Scorer]):
    """The scorers of a pack by spec, each loaded when first asked for.

    A registered scorer that needs no training can be asked for too. Raises `StoryplannerError` if the pack is missing
    or damaged, or lacks a scorer.
    """

    def __init__(self, folder: str | PathLike[str], registry: Registry, manifest: PackManifest | None = None) -> None:
        self._store = pack_store(folder)
        self.folder, self.registry = self._store.folder, registry
        self.manifest = manifest or self._store.read(PackManifest)
        self._loaded: dict[str, Scorer] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self.manifest.scorers)

    def __len__(self) -> int:
        return len(self.manifest.scorers)

    def __contains__(self, spec: object) -> bool:
        return spec in self.manifest.scorers

    def __getitem__(self, spec: str) -> Scorer:
        if spec not in self._loaded:
            scorer = self.registry.scorer(self.stored_as(spec))
            self._loaded[spec] = self._loaded[scorer.spec] if scorer.spec in self._loaded else self._load(scorer)
            self._loaded[scorer.spec] = self._loaded[spec]
        return self._loaded[spec]

    def get(self, spec: str, default: Any = None) -> Any:
        return self[spec] if self.stored_as(spec) in self else default

    @property
    def default(self) -> str:
        """The spec of the scorer that was trained last, which builds on the others if any does."""
        controls = self.registry.controls()
        specs = [spec for spec in self if spec_name(spec) not in controls]
        if not specs:
            raise StoryplannerError(f"The pack {self.folder} holds no scorer. Name one with --scorer.")
        return specs[-1]

    @property
    def inventory_folder(self) -> Path:
        if self.manifest.inventory is None:
            raise self._store.damaged("it has no inventory")
        return self.open(self.manifest.inventory)

    @cached_property
    def seen(self) -> NDArray[np.int64]:
        """The sorted digests of every story that went into the pack, held-out ones and its base's included."""
        with np.load(self.inventory_folder / SEEN) as arrays:
            return np.asarray(arrays["digests"])

    @cached_property
    def predicate_grs(self) -> dict[str, int]:
        """How often each of the commonest predicate-GRs occurred in training, commonest first."""
        return msgspec.json.decode((self.inventory_folder / FREQUENCIES).read_bytes(), type=dict[str, int])

    def open(self, entry: Entry) -> Path:
        """Return an entry's folder after checking each of its files."""
        folder = self._store.path(entry.folder)
        for name, expected in entry.files.items():
            self._store.verified(f"{entry.folder}/{name}", expected)
        return folder

    def stored_as(self, spec: str) -> str:
        """A bare name stands for the pack's only scorer of that name, whatever its options."""
        namesakes = [stored for stored in self if spec_name(stored) == spec]
        return namesakes[0] if len(namesakes) == 1 else spec

    def _load(self, scorer: Scorer) -> Scorer:
        scorer.others = self
        if scorer.spec in self:
            folder = self.open(self.manifest.scorers[scorer.spec])
            with blaming(scorer, f"load from {self.folder}"):
                scorer.load(folder)
        elif scorer.trainable:
            raise StoryplannerError(
                f"The pack {self.folder.name} has no trained {scorer.spec!r}. It holds: {', '.join(self)}. "
                f"Train one with: storyplanner train INPUT -o PACK --scorer {scorer.spec}"
            )
        return scorer
