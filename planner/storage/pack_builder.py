"""Builds a pack: trains scorers in dependency order, and makes them current in one step."""

import os
import re
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from pathlib import Path

import msgspec
import numpy as np

from storyplanner.planner.contracts.answers import blaming
from storyplanner.planner.contracts.registry import Registry
from storyplanner.planner.contracts.scorer import Scorer
from storyplanner.planner.contracts.specs import spec_name
from storyplanner.planner.contracts.training import Training, Trial
from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.files import checksum, short_hash
from storyplanner.planner.frames.inventory import Inventory
from storyplanner.planner.frames.learning import learn_inventory
from storyplanner.planner.progress import log
from storyplanner.planner.storage.corpus import Corpus, Selection
from storyplanner.planner.storage.pack import FREQUENCIES, SEEN, Entry, Pack, PackManifest, pack_store
from storyplanner.planner.story.records import Story

Trials = Callable[[Iterable[Story], Pack], Mapping[str, Callable[[], Trial]]]

_ENOUGH_TO_HOLD_OUT = 10
_PREDICATE_GRS = 5000


@dataclass(frozen=True)
class Trainer:
    """Trains scorers on corpora into the pack at `folder`.

    A pack that is there already keeps its other scorers if it came from the same stories, and is otherwise replaced.
    """

    corpora: Sequence[Corpus]
    folder: Path
    registry: Registry
    trials: Trials = field(default=lambda stories, pack: {})
    base: Pack | None = None
    device: str = "auto"
    random_seed: int = 0
    licence: str = ""

    def train(self, specs: Sequence[str]) -> Pack:
        """Train `specs`, what they require, the controls, and again whatever is built on any of those."""
        wanted = [self.registry.scorer(spec).spec for spec in specs]
        if not any(story.events for story in Selection(self.corpora)):
            raise StoryplannerError("No events were found in the input, so there is nothing to learn. Is it English?")
        store = pack_store(self.folder)
        with store.writing():
            manifest = self._starting_manifest()
            if manifest.inventory is None:
                manifest.inventory = self._write("inventory", manifest, self._save_inventory)
            for spec, requirements in self._order(wanted, manifest).items():
                manifest.scorers.pop(spec, None)
                scorer = self.registry.scorer(spec)
                inputs = [manifest.scorers[requirement] for requirement in requirements]
                entry = self._write(spec, manifest, partial(self._fit, scorer, manifest, requirements), inputs)
                entry.settings = msgspec.structs.asdict(scorer.options)
                manifest.scorers[spec] = entry
            store.commit(manifest, {entry.folder for entry in (manifest.inventory, *manifest.scorers.values())})
        return Pack(self.folder, self.registry)

    def _starting_manifest(self) -> PackManifest:
        fresh = PackManifest(
            licence=self.licence or (self.base.manifest.licence if self.base is not None else ""),
            extractor="; ".join(dict.fromkeys(corpus.manifest.extractor for corpus in self.corpora)),
            corpus=short_hash([corpus.fingerprint for corpus in self.corpora]),
            stories=sum(map(len, self.corpora)),
            base="" if self.base is None else short_hash(self.base.manifest),
            random_seed=self.random_seed,
        )
        with suppress(StoryplannerError):  # there may be no pack yet, or a damaged one
            old = Pack(self.folder, self.registry)
            if old.manifest.corpus == fresh.corpus and (self.base is None or old.manifest.base == fresh.base):
                fresh.base, fresh.licence = old.manifest.base, fresh.licence or old.manifest.licence
                fresh.inventory = old.manifest.inventory if _whole(old, old.manifest.inventory) else None
                fresh.scorers = {spec: entry for spec, entry in old.manifest.scorers.items() if _whole(old, entry)}
            else:
                log.info("%s was trained on other stories, and will be replaced.", self.folder)
        return fresh

    def _order(self, wanted: Sequence[str], manifest: PackManifest) -> dict[str, list[str]]:
        """Return what to train, each after its requirements, with those requirements."""
        kept = [spec for spec in manifest.scorers if spec_name(spec) in self.registry.scorers]
        needs: dict[str, list[str]] = {}
        pending = [*self.registry.controls(), *kept, *wanted]
        for spec in pending:  # grows as requirements turn up
            if spec not in needs:
                requires = self.registry.scorer(spec).requires
                needs[spec] = [name if name == "*" else self._required(name, pending) for name in requires]
                pending.extend(name for name in needs[spec] if name != "*")
        plain = [spec for spec, names in needs.items() if "*" not in names]
        needs = {spec: names if spec in plain else plain for spec, names in needs.items()}
        try:
            ordered = list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            raise StoryplannerError(f"These scorers require one another: {', '.join(error.args[1])}.") from error
        stale: dict[str, list[str]] = {}
        for spec in ordered:
            if spec in wanted or spec not in manifest.scorers or any(name in stale for name in needs[spec]):
                stale[spec] = needs[spec]
        return stale

    def _required(self, name: str, present: Sequence[str]) -> str:
        """A requirement given by a bare name is met by the one scorer of that name, whatever its options."""
        namesakes = {spec for spec in present if spec_name(spec) == name}
        return namesakes.pop() if len(namesakes) == 1 else self.registry.scorer(name).spec

    def _write(self, name: str, manifest: PackManifest, save: Callable[[Path, Path], None], *inputs: object) -> Entry:
        """Fill a new entry through `save(folder, scratch)`, unless a killed run of the same training finished it."""
        label = re.sub(r"[^\w.-]+", "_", name)[:48]
        scratch = self.folder / f"scratch-{short_hash(name, manifest.corpus, manifest.base, self.random_seed, inputs)}"
        done, staged = scratch / "entry.json", scratch / "staged"
        if done.exists():
            try:
                entry = msgspec.json.decode(done.read_bytes(), type=Entry)
                if _whole(Pack(self.folder, self.registry, manifest), entry):
                    log.info("%s was trained by an earlier run.", name)
                    return entry
            except msgspec.DecodeError:
                pass
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir(parents=True)
        started = time.perf_counter()
        save(staged, scratch)
        files = {f.relative_to(staged).as_posix(): checksum(f) for f in sorted(staged.rglob("*")) if f.is_file()}
        entry = Entry(f"{label}-{short_hash(name, files)}", files)
        if not (self.folder / entry.folder).exists() or not _whole(Pack(self.folder, self.registry, manifest), entry):
            shutil.rmtree(self.folder / entry.folder, ignore_errors=True)
            os.replace(staged, self.folder / entry.folder)
        done.write_bytes(msgspec.json.encode(entry))
        log.info("Trained %s in %.1f s.", name, time.perf_counter() - started)
        return entry

    def _split(self) -> tuple[Selection, Selection]:
        if sum(map(len, self.corpora)) < _ENOUGH_TO_HOLD_OUT:
            return Selection(self.corpora), Selection([])
        return Selection(self.corpora, lambda s: not s.held_out), Selection(self.corpora, lambda s: s.held_out)

    def _save_inventory(self, folder: Path, _: Path) -> None:
        start = None if self.base is None else Inventory.load(self.base.inventory_folder)
        training = Training(self._split()[0])
        learn_inventory(training, start).save(folder)
        counts = Counter(chain.from_iterable(training.sequences()))
        (folder / FREQUENCIES).write_bytes(msgspec.json.encode(dict(counts.most_common(_PREDICATE_GRS))))
        digests = np.concatenate([corpus.digests() for corpus in self.corpora])
        np.savez(folder / SEEN, digests=np.union1d(digests, digests if self.base is None else self.base.seen))

    def _fit(self, scorer: Scorer, manifest: PackManifest, needs: list[str], folder: Path, scratch: Path) -> None:
        visible = msgspec.structs.replace(manifest, scorers={spec: manifest.scorers[spec] for spec in needs})
        pack = scorer.others = Pack(self.folder, self.registry, visible)
        stories, held_out = self._split()
        base = self.base if scorer.adapts else None
        start = None if base is None else base.get(scorer.spec) or base.get(spec_name(scorer.spec))
        training = Training(
            stories, held_out, start, self.trials(held_out, pack), scratch, self.device, self.random_seed
        )
        with blaming(scorer, "training"):
            scorer.fit(training)
            scorer.save(folder)


def _whole(pack: Pack, entry: Entry | None) -> bool:
    try:
        return entry is not None and pack.open(entry) is not None
    except StoryplannerError:
        return False
