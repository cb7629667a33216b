"""Reads CSV and TSV as spreadsheets save them: any usual separator, empty rows, and a title above the header."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from storyplanner.planner import StoryplannerError

_SEPARATORS = ",\t;|"
_HEADER_WITHIN = 30  # lines

Report = Callable[[int, str], None]


def column_key(name: str) -> str:
    """Return a column's name without the case, spaces and punctuation that vary between copies of a file."""
    return re.sub(r"[\W_]+", "", name.casefold())


def _header(lines: Sequence[str], fits: Callable[[list[str]], bool]) -> tuple[int, str] | None:
    """Return the line and separator that give the widest header that fits. A title is narrower than the header."""
    found = [
        (sum(map(bool, keys)), -index, -_SEPARATORS.index(separator))
        for index, line in enumerate(lines)
        for separator in _SEPARATORS
        if len(line) < 10_000 and "\0" not in line
        if fits(keys := [column_key(cell) for cell in next(csv.reader([line], delimiter=separator), [])])
    ]
    return (-max(found)[1], _SEPARATORS[-max(found)[2]]) if found else None


def read_table(
    file: Path, lines: Iterable[str], fits: Callable[[list[str]], bool], wanted: str, report: Report
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's first line number, and its cells by `column_key`. `fits` recognises the header's keys."""
    lines = iter(lines)
    opening = list(islice(lines, _HEADER_WITHIN))
    if (found := _header(opening, fits)) is None:
        first = next((line.strip() for line in opening if line.strip()), "")
        raise StoryplannerError(f"{file} has no header with {wanted}. Its first line is {first[:100]!r}.")
    skipped, separator = found
    csv.field_size_limit(1 << 30)
    # Tab-separated files seldom quote their fields, and a story may well open with a quotation.
    rest: Iterable[str] = chain(opening[skipped:], lines)
    if separator == "\t":
        rest = map(_shield_quotes, rest)
    reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    keys = [column_key(cell) for cell in next(reader)]
    for key in filter(None, keys):
        if keys.count(key) > 1 and fits([key]):
            raise StoryplannerError(f"{file} has two columns named {key!r}. Rename one.")
    width = max(index for index, key in enumerate(keys) if key) + 1
    while True:
        line = skipped + reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error as error:
            report(line, f"its quotation marks don't pair up ({error})")
            continue
        if cells is None:
            return
        if not any(cell.strip() for cell in cells) or [column_key(cell[:99]) for cell in cells] == keys:
            continue
        if len(cells) < width or any(cell.strip() for cell in cells[width:]):
            report(line, f"it has {len(cells)} fields where the header has {width}; quote any that hold {separator!r}")
            continue
        yield line, dict(zip(keys, cells, strict=False))


_LOOSE_QUOTE = re.compile(r'(?:^|(?<=\t))"(?:[^"\t\r\n]|"")*+"[^"\t\r\n][^\t\r\n]*')


def _shield_quotes(line: str) -> str:
    """Quote a field that only starts with a quotation, so that the CSV reader keeps it as it is."""
    return _LOOSE_QUOTE.sub(lambda field: '"{}"'.format(field[0].replace('"', '""')), line)
