"""Opens users' files as text: plain or gzipped, from disk or standard input, in the encodings that editors save."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import charset_normalizer

from storyplanner.planner import StoryplannerError

STDIN = Path("-")

_SAMPLE = 1 << 22
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_UNFINISHED = bytes(range(128, 256))


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were read from it put back."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self.head, self.rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self.head.readinto(buffer) or int(self.rest.readinto(buffer))


@contextmanager
def open_file(file: Path) -> Iterator[tuple[bytes, BinaryIO]]:
    """Yield the start of a file's content, and a stream of all of it. Raises `StoryplannerError` if it is damaged."""
    with ExitStack() as stack:
        stream: Any = sys.stdin.buffer if file == STDIN else stack.enter_context(file.open("rb"))
        if stream.peek(2)[:2] == b"\x1f\x8b":
            stream = stack.enter_context(gzip.open(stream))
        try:
            head = stream.read(_SAMPLE)
            yield head, io.BufferedReader(_Rejoined(head, stream))
        except UnicodeError as error:
            raise StoryplannerError(f"{file} mixes encodings ({error}). Save it as UTF-8.") from error
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise StoryplannerError(f"{file} is a damaged gzip file ({error}). Get a whole copy.") from error


def as_text(file: Path, head: bytes, stream: BinaryIO) -> TextIO:
    """Return what `open_file` opened as text, with its line ends as they are."""
    sample = head if len(head) < _SAMPLE else head.rstrip(_UNFINISHED)
    match = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=9).best()
    if match is None or "\0" in str(match)[:1000]:
        raise StoryplannerError(f"{file} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text.")
    return io.TextIOWrapper(stream, "utf-8-sig" if match.encoding == "utf_8" else match.encoding, newline="")


@contextmanager
def open_text(file: Path) -> Iterator[TextIO]:
    """Yield a file's text. Raises `StoryplannerError` if it isn't text."""
    with open_file(file) as (head, stream):
        yield as_text(file, head, stream)
