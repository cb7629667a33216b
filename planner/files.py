"""What every stored format shares: a versioned header, hashes, and writing a file in one step."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from storyplanner.planner.errors import StoryplannerError

M = TypeVar("M", bound=msgspec.Struct)


class Header(msgspec.Struct):
    """What every stored format starts with."""

    format: str
    version: int


def short_hash(*parts: object) -> str:
    """Return 16 hexadecimal digits that stand for some JSON-encodable values."""
    return hashlib.sha256(msgspec.json.encode(parts, order="deterministic")).hexdigest()[:16]


def checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def decode_versioned(data: bytes | str, cls: type[M], kind: str, version: int, source: object) -> M:
    """Read JSON in one of our formats. Raises `StoryplannerError` if it is another format, newer, or damaged."""
    try:
        header = msgspec.json.decode(data, type=Header)
        if header.format != f"storyplanner-{kind}":
            raise StoryplannerError(f"{source} is not a {kind}: its format is {header.format!r}.")
        if header.version > version:
            raise StoryplannerError(
                f"{source} is a {kind} of format version {header.version}, and this storyplanner reads up to "
                f"{version}. Upgrade storyplanner."
            )
        return msgspec.json.decode(data, type=cls)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise StoryplannerError(f"{source} is damaged or is not a {kind}: {error}. Restore or rebuild it.") from error


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Yield a path to write, and move it over `file` in one step if all went well. The file keeps its mode."""
    file = file.resolve()  # a link stays a link
    partial = file.with_name(f".{file.name}-{uuid.uuid4().hex[:16]}.partial")
    try:
        if file.exists():
            partial.touch(0o600)  # private from its first byte
        yield partial
        with partial.open("rb+") as stream:
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, partial)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
