"""Takes out of a text what isn't story, and remembers where each remaining character stood."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from storyplanner.extractors import layout
from storyplanner.extractors.casing import recased

_PLAIN = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "„": '"', "«": '"', "»": '"'})
_NAME = r"(?:[A-ZÀ-ÞĀ-Ž][\w.'-]*)"
_NAMES = rf"{_NAME}(?:,?\s+(?:(?:and|de|del|di|da|la|le|van|von|der|&)\s+)*{_NAME}){{0,7}}"
_NOISE = re.compile(
    "|".join(
        [
            r"\A---\r?\n(?:\w[\w-]*:.*\n(?:[ \t-].*\n)*)+---",  # Markdown front matter
            r"^[ \t]{0,3}\#{1,6}[ \t].*$",  # a heading
            r"^.{1,200}\n={3,}[ \t\r]*$",
            r"^[ \t]{0,3}(?:[-*_=][ \t]*){3,}\r?$",  # a rule
            r"^[ \t]{0,3}(?:>[ \t]?)+",
            r"^[ \t]{0,3}[*+•][ \t]+|^[ \t]{0,3}-[ \t]+(?=[A-Z])",  # a bullet
            r"!\[[^\]\n]{0,300}\]\([^)\n]{0,500}\)",  # an image
            r"\[(?=[^\]\n]{1,300}\]\([^)\s]{0,500}\))|\]\([^)\s]{0,500}\)",  # a link, but for its words
            r"[ \t]?\[(?:\^?\d{1,3}|[a-z]|(?:note|nb|N|Note)\s\d+|[a-z\s]{1,30}(?:needed|\?))\]",  # a citation
            rf"(?<=[\w.\"'*_])\s{{0,4}}\((?:(?:also\s+)?(?:played|voiced|portrayed)\s+by[^()]{{1,60}}|{_NAMES})\)",
            r"[*`]+|~~|(?<![^\W_])_+|_+(?![^\W_])",  # emphasis
            r"\x1b\[[\d;]*m",  # a terminal colour
            r"</?(?:b|i|em|strong|u|p|br)\s?/?>",
            r"[\ufeff\u00ad\u200b-\u200d\x00-\x08\x0e-\x1f\ud800-\udfff]",
        ]
    ),
    re.MULTILINE,
)
# Runs of white space, and the places where one is missing, as in "meets Kay.Reed gives up".
_GAP = re.compile(r"\A\s+|\s{2,}|\s\Z|[^\S ]|(?<=[a-z]{2}[.!?])(?=[A-Z][a-z])")
_BREAK = re.compile(r"(?:\r\n|\r(?!\n)|\n)\s*[\r\n]")
_SPELT_OUT = re.compile(
    r"\w[\u0300-\u036f]+|&(?:[a-zA-Z]{2,8}|#\d{2,5}|#x[0-9a-fA-F]{2,4});"
)  # one character as several


@dataclass(frozen=True)
class _Edit:
    """Where the pieces of an edited text came from."""

    starts: list[int]
    sources: list[int]

    def source(self, offset: int) -> int:
        piece = bisect_right(self.starts, offset) - 1
        return self.sources[piece] + offset - self.starts[piece]


def _edit(text: str, changes: Iterable[layout.Change]) -> tuple[str, _Edit]:
    pieces, starts, sources = [], [0], [0]
    for start, end, replacement in changes:
        pieces += [text[sources[-1] : start], replacement]
        starts.append(starts[-1] + start - sources[-1] + len(replacement))
        sources.append(end)
    return "".join([*pieces, text[sources[-1] :]]), _Edit(starts, sources)


def _composed(text: str) -> Iterator[layout.Change]:
    for match in _SPELT_OUT.finditer(text):
        yield *match.span(), unicodedata.normalize("NFC", html.unescape(match[0]))


def _noise(text: str) -> Iterator[layout.Change]:
    return ((*match.span(), "") for match in _NOISE.finditer(text))


class CleanText:
    """A text on one line, with straight quotes, ordinary capitals and a stop at its end.

    Citation marks, actors' names in brackets, Markdown marks and Project Gutenberg's licence are left out.
    """

    def __init__(self, original: str) -> None:
        self.original = original
        self._edits: list[_Edit] = []
        text = original
        for changes in (layout.licence, _composed, layout.broken_words, layout.list_items, _noise):
            text, edit = _edit(text, changes(text))
            text = text.translate(_PLAIN)
            self._edits.insert(0, edit)
        gaps = list(_GAP.finditer(text))
        text, spaced = _edit(
            text, [(*gap.span(), " " if gap.start() and gap.end() < len(text) else "") for gap in gaps]
        )
        self.text = recased(text) + ("." if text[-1:].isalnum() else "")
        self.paragraphs = [start for gap, start in zip(gaps, spaced.starts[1:], strict=True) if _BREAK.search(gap[0])]
        self._edits = [edit for edit in (spaced, *self._edits) if len(edit.starts) > 1]

    def source(self, offset: int) -> int:
        """Return where a character of the clean text stands in the original."""
        for edit in self._edits:
            offset = edit.source(offset)
        return offset
