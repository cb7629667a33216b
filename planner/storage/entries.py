"""Writes the entries of a pack, so that a killed run loses none that it had finished."""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.files import checksum, short_hash
from storyplanner.planner.progress import log
from storyplanner.planner.storage.folders import Store
from storyplanner.planner.storage.pack import Entry, PackManifest, is_whole, read_manifest

Save = Callable[[Path, Path], None]  # fills a folder, and is given another for its checkpoints

_DONE, _STAGED = "entry.json", "staged"
_LONGEST_LABEL = 48


def write_entry(store: Store, name: str, save: Save, *inputs: object) -> Entry:
    """Fill a new entry through `save`, unless a killed run with the same inputs finished it."""
    scratch = store.folder / f"scratch-{short_hash(name, inputs)}"
    if (entry := _finished(scratch)) and is_whole(store, entry):
        log.info("%s was trained by an earlier run.", name)
        return entry
    staged = scratch / _STAGED
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir(parents=True)
    started = time.perf_counter()
    save(staged, scratch)
    files = {f.relative_to(staged).as_posix(): checksum(f) for f in sorted(staged.rglob("*")) if f.is_file()}
    label = re.sub(r"[^\w.-]+", "_", name)[:_LONGEST_LABEL]
    entry = Entry(f"{label}-{short_hash(name, files)}", files)
    (scratch / _DONE).write_bytes(msgspec.json.encode(entry))
    if not (store.folder / entry.folder).exists() or not is_whole(store, entry):
        shutil.rmtree(store.folder / entry.folder, ignore_errors=True)
        os.replace(staged, store.folder / entry.folder)
    log.info("Trained %s in %.1f s.", name, time.perf_counter() - started)
    return entry


def commit(store: Store, manifest: PackManifest) -> None:
    """Make a manifest current, and remove the entries that we wrote and it doesn't name."""
    store.commit(manifest, set(_written(store)).difference(entry.folder for entry in manifest.entries()))


def _finished(scratch: Path) -> Entry | None:
    try:
        return msgspec.json.decode((scratch / _DONE).read_bytes(), type=Entry)
    except (OSError, msgspec.DecodeError):
        return None


def _written(store: Store) -> Iterator[str]:
    """Yield what the manifest or a scratch folder shows to be ours. A name alone doesn't show that."""
    with suppress(StoryplannerError):
        yield from (entry.folder for entry in read_manifest(store).entries())
    for scratch in store.folder.glob("scratch-*"):
        if entry := _finished(scratch):
            yield entry.folder
        if entry or (scratch / _STAGED).is_dir():
            yield scratch.name
