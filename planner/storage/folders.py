"""The folder behind a corpus or a pack: entries that never change, and a manifest that names them.

A writer adds entries, replaces the manifest in one step, and only then removes the entries that it no longer names.
So a run that is killed or fills the disk leaves the old contents whole.
"""

import os
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.files import checksum, decode_versioned, replacing

M = TypeVar("M", bound=msgspec.Struct)

MANIFEST = "manifest.json"
_LOCK = ".lock"
_ENTRY = re.compile(r".+-[0-9a-f]{16}(\.parquet|\.partial)?")
_PARTIAL = re.compile(r"\..+-[0-9a-f]{16}\.partial")  # what `replacing` leaves when it is killed


def is_store(folder: str | os.PathLike[str]) -> bool:
    """Whether we wrote a folder, or began to."""
    manifest = Path(folder) / MANIFEST
    if manifest.is_file():
        with manifest.open("rb") as stream:
            if b'"storyplanner-' in stream.read(200):
                return True
    return Path(folder).is_dir() and any(_ENTRY.fullmatch(entry.name) for entry in Path(folder).glob("shard-*"))


def refuse_replacing(folder: Path, because: str, lost: str) -> StoryplannerError:
    """Return the error for a run that would destroy earlier work."""
    return StoryplannerError(
        f"{folder} {because}, so it was left alone. Replacing it would lose {lost}. "
        "Choose another folder, or add --force."
    )


class Store:
    """A corpus or pack folder. `kind` is the word that messages use for it."""

    def __init__(self, folder: str | os.PathLike[str], kind: str, version: int) -> None:
        self.folder, self.kind, self.version = Path(folder), kind, version

    def read(self, cls: type[M]) -> M:
        """Return the manifest."""
        file = self.folder / MANIFEST
        if not file.is_file():
            unfinished = (self.folder / _LOCK).exists()
            cause = "the run that wrote it didn't finish. Run it again" if unfinished else f"it has no {MANIFEST}"
            raise StoryplannerError(f"{self.folder} is not a {self.kind}: {cause}.")
        return decode_versioned(file.read_bytes(), cls, self.kind, self.version, self.folder)

    def path(self, name: str) -> Path:
        """Return the path of something that the manifest names, which can't be outside the folder."""
        path = self.folder / name
        if "\0" in name or not path.resolve().is_relative_to(self.folder.resolve()):
            raise self.damaged(f"its manifest names {name!r}, which is outside the folder")
        return path

    def verified(self, name: str, expected: str) -> Path:
        """Return the path of a file after checking it against the manifest's checksum."""
        path = self.path(name)
        if not path.is_file():
            raise self.damaged(f"{name} is missing")
        if checksum(path) != expected:
            raise self.damaged(f"{name} was cut short or altered")
        return path

    def damaged(self, cause: str) -> StoryplannerError:
        return StoryplannerError(f"The {self.kind} {self.folder} is damaged: {cause}. Restore or rebuild it.")

    def refuse_foreign(self) -> None:
        """Raise `StoryplannerError` if the path holds anything but this kind of store."""
        if self.folder.exists() and not self._is_ours():
            raise StoryplannerError(
                f"{self.folder} exists and is not a {self.kind} that this version can read, so it was left alone. "
                "Choose a new or empty folder."
            )

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the folder for one writer."""
        from filelock import FileLock, Timeout

        self.refuse_foreign()
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.folder / _LOCK).acquire(timeout=0)
        except Timeout:
            raise StoryplannerError(f"Another run is writing {self.folder}. Wait for it, or choose another.") from None
        with lock:
            yield

    def commit(self, manifest: msgspec.Struct, stale: Collection[str]) -> None:
        """Make `manifest` current, then remove the entries that are `stale`. Anything else may be the user's."""
        with replacing(self.folder / MANIFEST) as partial:
            partial.write_bytes(msgspec.json.format(msgspec.json.encode(manifest), indent=1) + b"\n")
        for entry in self.folder.iterdir():
            is_stale = entry.name in stale and _ENTRY.fullmatch(entry.name)
            if is_stale and entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            elif is_stale or (_PARTIAL.fullmatch(entry.name) and entry.is_file()):
                entry.unlink()

    def _is_ours(self) -> bool:
        if not self.folder.is_dir():
            return False
        if (self.folder / MANIFEST).is_file():  # even a damaged one, which the user was told to rebuild
            with (self.folder / MANIFEST).open("rb") as stream:
                header = re.match(rb"\W*format\W+storyplanner-(\w+)\W+version\W+(\d+)", stream.read(200))
            return header is not None and header[1] == self.kind.encode() and int(header[2]) <= self.version
        return all(entry.name == _LOCK or _ENTRY.fullmatch(entry.name) for entry in self.folder.iterdir())
