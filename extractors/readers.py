"""Turns users' files into documents: prose in several formats, tables, JSON Lines, folders, and standard input."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from storyplanner.extractors import formats, markup
from storyplanner.extractors.extractor import Document, storable
from storyplanner.extractors.files import STDIN, as_text, open_file
from storyplanner.extractors.language import looks_foreign
from storyplanner.extractors.tables import column_key, read_table
from storyplanner.planner import StoryplannerError, log

MAX_CHARACTERS = 5_000_000  # in one story

_FROM_BYTES = {formats.DOCX: markup.from_docx, formats.EPUB: markup.from_epub}
_FROM_TEXT = {formats.HTML: markup.from_html, formats.RTF: markup.from_rtf, formats.FOUNTAIN: markup.from_fountain}
_TEXT_KEYS = (
    "text",
    "story",
    "plot",
    "storytext",
    "plotsummary",
    "body",
    "content",
    "summary",
    "synopsis",
    "tale",
    "seed",
)
_ID_KEYS = ("id", "storyid", "inputstoryid")
_SENTENCE_KEY = re.compile(r"(?:input)?sentence(\d+)")
_PARQUET_ROWS = 1000  # read at once
_LONGEST_LINE = 7 * MAX_CHARACTERS  # a JSON escape takes six characters


def _format(file: Path) -> str | None:
    return formats.ENDINGS.get(formats.ending(file))


def _too_long(where: str) -> StoryplannerError:
    return StoryplannerError(f"{where} is over the limit of {MAX_CHARACTERS:,} characters for one story. Split it.")


@dataclass(frozen=True)
class _Reader:
    file: Path
    name: str
    text_column: str | None
    skip_bad: bool
    by_line: bool

    @property
    def _wanted(self) -> str:
        return f"the column {self.text_column!r}" if self.text_column else "a text column (use --text-column)"

    def documents(self) -> Iterator[Document]:
        with open_file(self.file) as (head, stream):
            kind = formats.format_of(self.file, head)
            if kind == formats.PARQUET:
                yield from self._records(self._parquet(stream), "row")
            elif kind in _FROM_BYTES:
                yield from self._converted(kind, partial(_FROM_BYTES[kind], stream.read()))
            elif kind in _FROM_TEXT:
                text = as_text(self.file, head, stream).read()
                yield from self._converted(kind, partial(_FROM_TEXT[kind], text))
            else:
                yield from self._plain(as_text(self.file, head, stream), kind)

    def _converted(self, kind: str, convert: Callable[[], str]) -> Iterator[Document]:
        try:
            text = convert()
        except ImportError as error:
            raise StoryplannerError(
                f"{self.file} is in the {kind} format. To read it: pip install 'storyplanner[documents]'"
            ) from error
        except Exception as error:  # each library has its own errors for a damaged file
            self._refuse(f"{self.file} isn't a whole {kind} file ({error})")
        else:
            yield from self._plain(io.StringIO(text), formats.TEXT)

    def _parquet(self, stream: BinaryIO) -> Iterator[tuple[int, Mapping[str, Any]]]:
        import pyarrow as pa
        from pyarrow import parquet

        on_disk = self.file != STDIN and self.file.suffix.lower() != ".gz"
        try:
            with parquet.ParquetFile(self.file if on_disk else io.BytesIO(stream.read())) as table:
                names = {column_key(name): name for name in table.schema_arrow.names}
                if not (keys := self._keys(list(names))):
                    raise StoryplannerError(f"{self.file} lacks {self._wanted}. It has {', '.join(names.values())}.")
                columns = [name for key, name in names.items() if key in (*keys, *_ID_KEYS)]
                rows = (
                    row for batch in table.iter_batches(_PARQUET_ROWS, columns=columns) for row in batch.to_pylist()
                )
                yield from enumerate(({column_key(name): cell for name, cell in row.items()} for row in rows), 1)
        except (pa.ArrowException, OSError) as error:
            self._refuse(f"{self.file} isn't a whole Parquet file ({error})")

    def _plain(self, stream: TextIO, kind: str | None) -> Iterator[Document]:
        rest = self._lines(stream)
        first = next(rest, "")
        kind, lines = kind or self._sniff(first), chain([first], rest)
        if kind == formats.TABLE:
            yield from self._records(
                read_table(self.file, lines, lambda keys: bool(self._keys(keys)), self._wanted, self._bad)
            )
        elif kind == formats.LINES:
            yield from self._records(self._objects(lines))
        elif self.by_line:
            for n, seed in ((n, line.strip()) for n, line in enumerate(lines, 1) if line.strip()):
                yield from self._document(f"{self.name}:{n}", seed, f"{self.file}, line {n},")
        else:
            text = first + stream.read(max(MAX_CHARACTERS + 1 - len(first), 0))
            yield from self._document(self.name, text, str(self.file))

    def _records(self, records: Iterable[tuple[int, Mapping[str, Any]]], unit: str = "line") -> Iterator[Document]:
        for number, (line, record) in enumerate(records, 1):
            parts, where = [record[key] for key in self._keys(list(record))], f"{self.file}, {unit} {line}"
            if not parts or not all(isinstance(part, str) for part in parts):
                self._refuse(f"{where}: it lacks {self._wanted.replace('column', 'field', 1)} that holds a string")
                continue
            given = next((str(record[key]).strip() for key in _ID_KEYS if record.get(key) not in (None, "")), "")
            text = parts[0] if len(parts) == 1 else " ".join(filter(None, map(str.strip, parts)))
            yield from self._document(given or f"{self.name}:{number}", text, f"{where},")

    def _sniff(self, line: str) -> str:
        """Tell the format of standard input, or of a file with another ending, by its first line."""
        if re.match(r'\s*\{\s*"', line):
            return formats.LINES
        cells = [column_key(cell) for cell in re.split(r"[,;|\t]", line[:1000])]
        return (
            formats.TABLE if len(cells) > 1 and self._keys(cells) and not line.rstrip().endswith(".") else formats.TEXT
        )

    def _lines(self, stream: TextIO) -> Iterator[str]:
        for number, line in enumerate(iter(partial(stream.readline, _LONGEST_LINE), ""), 1):
            if len(line) == _LONGEST_LINE:
                raise _too_long(f"{self.file}, line {number},")
            yield line

    def _keys(self, keys: Sequence[str]) -> list[str]:
        """Return the keys of the fields that make up the text: one, or one for each sentence."""
        if self.text_column:
            return [key for key in keys if key == column_key(self.text_column)][:1]
        numbered = sorted((int(match[1]), key) for key in keys if (match := _SENTENCE_KEY.fullmatch(key)))
        return [key for key in _TEXT_KEYS if key in keys][:1] or [key for _, key in numbered]

    def _objects(self, lines: Iterable[str]) -> Iterator[tuple[int, Mapping[str, Any]]]:
        for number, line in self._json_texts(iter(lines)):
            try:
                record = json.loads(line.lstrip("\ufeff"))
            except (ValueError, RecursionError) as error:
                self._bad(number, f"it isn't one whole JSON object ({getattr(error, 'msg', 'too deep')})")
                continue
            for item in record if isinstance(record, list) else [record]:
                if isinstance(item, dict):
                    yield number, {column_key(key): value for key, value in item.items()}
                else:
                    self._bad(number, "it has something other than a JSON object for a story")

    @staticmethod
    def _json_texts(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
        """Yield each line, unless the file is one array or object spread over many. That is read whole."""
        for number, line in enumerate(lines, 1):
            if line.strip() in ("[", "[{") or (number == 1 and line.strip() == "{"):
                yield number, line + "".join(lines)
            elif line.strip():
                yield number, line

    def _document(self, id: str, text: str, where: str) -> Iterator[Document]:
        if len(text) > MAX_CHARACTERS:
            raise _too_long(where)
        if not text.strip():
            log.warning("%s has no text.", where)
        if not self.by_line and looks_foreign(text):
            self._refuse(f"{where} doesn't look like English, the only language that can be read")
        else:
            yield Document(storable(id), storable(text))

    def _bad(self, line: int, cause: str) -> None:
        self._refuse(f"{self.file}, line {line}: {cause}")

    def _refuse(self, message: str) -> None:
        if not self.skip_bad:
            raise StoryplannerError(f"{message}. Mend it, or pass it over with --skip-bad.")
        log.warning("Skipped: %s.", message)


def _files(path: Path) -> list[tuple[Path, str]]:
    if path == STDIN:
        return [(path, "stdin")]
    if not path.exists():
        raise StoryplannerError(f"No file or folder {path}. Name one that holds stories, or - for standard input.")
    if not path.is_dir():
        return [(path, path.name)]
    inside = {file: file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file()}
    shown = [file for file, name in inside.items() if not any(part.startswith(".") for part in name.parts)]
    if not any(map(_format, shown)):
        raise StoryplannerError(f"{path} holds no story files. These endings are read: {' '.join(formats.ENDINGS)}.")
    if others := [file.name for file in shown if not _format(file)]:
        log.warning("Passed over %d files of other kinds in %s, such as %s.", len(others), path, others[0])
    return [(file, inside[file].as_posix()) for file in shown if _format(file)]


def read_documents(
    inputs: Iterable[str | PathLike[str] | Document],
    text_column: str | None = None,
    skip_bad: bool = False,
    by_line: bool = False,
) -> Iterator[Document]:
    """Stream the stories of files and folders. A missing one raises `StoryplannerError` before any is read.

    A text file is one story, or with `by_line` one for each line.
    """
    sources: list[Iterable[Document]] = []
    for item in inputs:
        if isinstance(item, Document):
            sources.append([item])
        else:
            sources += [
                _Reader(file, name, text_column, skip_bad, by_line).documents() for file, name in _files(Path(item))
            ]
    return chain.from_iterable(sources)
