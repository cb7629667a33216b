"""Tells a file's format by its content or its ending, and refuses by name those that can't be read."""

import re
from pathlib import Path

import filetype

from storyplanner.planner import StoryplannerError

TEXT, LINES, TABLE, PARQUET = "text", "JSON", "CSV", "Parquet"
HTML, DOCX, EPUB, RTF, FOUNTAIN = "HTML", "Word", "EPUB", "RTF", "Fountain"
ENDINGS = {
    **dict.fromkeys((".txt", ".text", ".md", ".markdown"), TEXT),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), LINES),
    **dict.fromkeys((".csv", ".tsv", ".tab"), TABLE),
    **dict.fromkeys((".html", ".htm", ".xhtml"), HTML),
    ".parquet": PARQUET,
    ".docx": DOCX,
    ".epub": EPUB,
    ".rtf": RTF,
    ".fountain": FOUNTAIN,
}
_REFUSED = {
    ".pdf": "PDF",
    ".doc": "Word 97",
    ".odt": "OpenDocument",
    ".pages": "Pages",
    ".wpd": "WordPerfect",
    ".xlsx": "Excel",
    ".xls": "Excel",
    ".ods": "OpenDocument",
    ".numbers": "Numbers",
    ".pptx": "PowerPoint",
    ".mobi": "Kindle",
    ".azw3": "Kindle",
    ".fb2": "FictionBook",
    ".fdx": "Final Draft",
    ".scrivx": "Scrivener",
    ".tex": "LaTeX",
    ".xml": "XML",
    ".yaml": "YAML",
    ".yml": "YAML",
    ".ipynb": "Jupyter",
    ".mhtml": "MHTML",
    ".srt": "SubRip",
    ".vtt": "WebVTT",
    ".twee": "Twee",
    ".ink": "Ink",
    ".conllu": "CoNLL-U",
}
_OPENINGS = {
    ".html": rb"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)",
    ".xml": rb"\s*<\?xml",
    ".rtf": rb"\{\\rtf",
    ".pdf": rb"%PDF-",
    ".tex": rb"\s*\\documentclass",
    ".parquet": rb"PAR1\x15",
}


def ending(file: Path) -> str:
    return Path(file.name.lower().removesuffix(".gz")).suffix


def format_of(file: Path, head: bytes) -> str | None:
    """Return the format of a file that starts with `head`, or None for text whose ending says nothing.

    Raises `StoryplannerError` for a known format that isn't read.
    """
    opening = head.removeprefix(b"\xef\xbb\xbf")
    shown = next((its for its, start in _OPENINGS.items() if re.match(start, opening, re.IGNORECASE)), "")
    if not shown and b"\0" in head and (found := filetype.guess_extension(head)):  # prose may start "BM" or "GIF"
        shown = f".{found}"
    if not shown or (shown in (".zip", ".xml") and ending(file) in (*_REFUSED, ".docx", ".epub", ".xhtml", ".html")):
        shown = ending(file)
        if shown not in _REFUSED:
            return ENDINGS.get(shown)
    if shown not in ENDINGS:
        raise StoryplannerError(
            f"{file} is in the {_REFUSED.get(shown, shown[1:].upper())} format, which isn't read. "
            "Save it as text, .docx or CSV."
        )
    return ENDINGS[shown]
