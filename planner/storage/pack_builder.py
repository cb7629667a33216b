"""Builds a pack: trains proposers and scorers in dependency order, and makes them current in one step."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from storyplanner.planner.contracts.answers import blaming
from storyplanner.planner.contracts.component import Component
from storyplanner.planner.contracts.proposer import Proposer
from storyplanner.planner.contracts.reader import Reader
from storyplanner.planner.contracts.registry import Registry
from storyplanner.planner.contracts.scorer import Scorer
from storyplanner.planner.contracts.specs import spec_name
from storyplanner.planner.contracts.training import Training, Trial
from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.files import short_hash
from storyplanner.planner.storage.corpus import Corpus, Selection
from storyplanner.planner.storage.entries import Save, commit, write_entry
from storyplanner.planner.storage.folders import refuse_replacing
from storyplanner.planner.storage.pack import (
    FREQUENCIES,
    SEEN,
    VERSION,
    Entry,
    Pack,
    PackManifest,
    is_whole,
    pack_store,
)
from storyplanner.planner.story.records import Story

Trials = Callable[[Iterable[Story], Pack], Mapping[str, Callable[[], Trial]]]
Texts = Iterable[tuple[str, str]]

_ENOUGH_TO_HOLD_OUT = 10
_PREDICATE_GRS = 5000


@dataclass(frozen=True, kw_only=True)
class PackBuilder:
    """Trains on corpora into the pack at `folder`.

    A pack that is there keeps what else it holds if it came from the same stories. One of other stories is replaced
    only with `force`.
    """

    corpora: Sequence[Corpus]
    folder: Path
    registry: Registry
    reader: Reader
    texts: Texts = ()
    trials: Trials = field(default=lambda stories, pack: {})
    base: Pack | None = None
    device: str = "auto"
    random_seed: int = 0
    licence: str = ""
    force: bool = False

    def build(self, scorers: Sequence[str], proposers: Sequence[str], usual: Mapping[str, Sequence[str]]) -> Pack:
        """Train what is named, what that requires, the controls, and again whatever is built on any of those.

        `usual` lists, by role, what a pack gets unasked: proposers that it lacks, and scorers if none are named.
        """
        if not any(story.events for story in Selection(self.corpora)):
            raise StoryplannerError("No events were found in the input, so there is nothing to learn. Is it English?")
        store = pack_store(self.folder)
        with store.writing():
            manifest = self._starting_manifest()
            if not scorers and not (proposers and manifest.scorers):
                scorers = usual["scorer"]
            manifest.summary = manifest.summary or self._write("summary", manifest, self._save_summary)
            lacking = [spec for spec in usual["proposer"] if spec not in manifest.proposers]
            for spec in dict.fromkeys([*lacking, *proposers]):
                self._add_proposer(self.registry.proposer(spec), manifest)
            wanted = [self.registry.scorer(spec).spec for spec in scorers]
            for spec, requirements in self._order(wanted, manifest).items():
                self._add_scorer(self.registry.scorer(spec), manifest, requirements)
            commit(store, manifest)
        return Pack(self.folder, self.registry)

    def _starting_manifest(self) -> PackManifest:
        manifest = PackManifest(
            licence=self.licence or (self.base.manifest.licence if self.base is not None else ""),
            extractor="; ".join(dict.fromkeys(corpus.manifest.extractor for corpus in self.corpora)),
            corpus=short_hash(np.sort(self._digests("digest")).tolist()),
            stories=sum(map(len, self.corpora)),
            base="" if self.base is None else self.base.fingerprint,
            random_seed=self.random_seed,
        )
        try:
            old = Pack(self.folder, self.registry)
        except StoryplannerError:  # there is no pack yet, or one that the user was told to rebuild
            return manifest
        if difference := self._difference(old, manifest):
            if not self.force:
                held = ", ".join([*old, *old.manifest.proposers])
                raise refuse_replacing(self.folder, f"was trained {difference}", f"all that it holds: {held}")
            return manifest
        whole = partial(is_whole, pack_store(self.folder))
        manifest.base, manifest.licence = old.manifest.base, manifest.licence or old.manifest.licence
        manifest.summary = old.manifest.summary if whole(old.manifest.summary) else None
        manifest.proposers = {spec: entry for spec, entry in old.manifest.proposers.items() if whole(entry)}
        manifest.scorers = {spec: entry for spec, entry in old.manifest.scorers.items() if whole(entry)}
        return manifest

    def _difference(self, old: Pack, new: PackManifest) -> str:
        """Say how the pack that is there was trained otherwise, if it was."""
        if old.manifest.corpus != new.corpus:
            # Format 1 took its fingerprint over the stories' ids too.
            is_alike = old.manifest.stories == new.stories and is_whole(pack_store(self.folder), old.manifest.summary)
            is_doubtful = old.manifest.version == VERSION or not is_alike
            if is_doubtful or not np.isin(self._digests("digest"), old.seen).all():
                return f"on {old.manifest.stories:,} other stories"
        if _extractor_specs(old.manifest) != _extractor_specs(new):
            return f"on what another extractor found ({old.manifest.extractor})"
        return "from another base" if self.base is not None and old.manifest.base != new.base else ""

    def _digests(self, column: str) -> NDArray[np.int64]:
        return np.concatenate([corpus.digests(column) for corpus in self.corpora])

    def _order(self, wanted: Sequence[str], manifest: PackManifest) -> dict[str, list[str]]:
        """Return the scorers to train, each after its requirements, with those requirements."""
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

    def _write(self, name: str, manifest: PackManifest, save: Save, *inputs: object) -> Entry:
        key = (manifest.corpus, manifest.extractor, manifest.base, self.random_seed, *inputs)
        return write_entry(pack_store(self.folder), name, save, *key)

    def _training(self) -> Training:
        stories, held_out = Selection(self.corpora), Selection([])
        if sum(map(len, self.corpora)) >= _ENOUGH_TO_HOLD_OUT:
            stories = Selection(self.corpora, lambda story: not story.held_out)
            held_out = Selection(self.corpora, lambda story: story.held_out)
        return Training(stories, held_out, device=self.device, random_seed=self.random_seed)

    def _save_summary(self, folder: Path, _: Path) -> None:
        counts = Counter(chain.from_iterable(self._training().sequences()))
        (folder / FREQUENCIES).write_bytes(msgspec.json.encode(dict(counts.most_common(_PREDICATE_GRS))))
        inherited = [] if self.base is None else [self.base.seen]
        digests = np.concatenate([self._digests("digest"), self._digests("clean_digest"), *inherited])
        np.savez(folder / SEEN, digests=np.unique(digests[digests != 0]))

    def _add_proposer(self, proposer: Proposer, manifest: PackManifest) -> None:
        proposer.reader, start = self.reader, None
        if proposer.adapts and self.base is not None and self.base.holds_proposer(proposer.spec):
            start = self.base.proposer(proposer.spec, self.reader)
        training = replace(self._training(), start=start, texts=self.texts if proposer.keeps_text else ())
        entry = self._write(proposer.spec, manifest, partial(_fit, proposer, training))
        manifest.add_proposer(proposer, entry)

    def _add_scorer(self, scorer: Scorer, manifest: PackManifest, needs: Sequence[str]) -> None:
        manifest.scorers.pop(scorer.spec, None)
        required = {spec: manifest.scorers[spec] for spec in needs}
        pack = scorer.others = Pack(self.folder, self.registry, msgspec.structs.replace(manifest, scorers=required))
        base = self.base if scorer.adapts else None
        start = None if base is None else base.get(scorer.spec) or base.get(spec_name(scorer.spec))
        training = self._training()
        training = replace(training, start=start, trials=self.trials(training.held_out, pack))
        entry = self._write(scorer.spec, manifest, partial(_fit, scorer, training), list(required.values()))
        entry.settings = msgspec.structs.asdict(scorer.options)
        manifest.scorers[scorer.spec] = entry


def give_texts(pack: Pack, spec: str, texts: Texts, reader: Reader) -> None:
    """Train a proposer that needs only texts into a pack, whatever stories the rest of the pack came from."""
    store, proposer, texts = pack_store(pack.folder), pack.registry.proposer(spec), list(texts)
    proposer.reader = reader
    with store.writing():
        entry = write_entry(store, proposer.spec, partial(_fit, proposer, Training((), texts=texts)), texts)
        pack.manifest.add_proposer(proposer, entry)
        commit(store, msgspec.structs.replace(pack.manifest, version=VERSION))


def _fit(component: Component, training: Training, folder: Path, scratch: Path) -> None:
    with blaming(component, "training"):
        component.fit(replace(training, scratch=scratch))
        component.save(folder)


def _extractor_specs(manifest: PackManifest) -> set[str]:
    """Return which extractors a pack's events came from. A later version of one still finds the same kind."""
    return {re.sub(r" v\d+\b.*", "", description) for description in manifest.extractor.split("; ")}
