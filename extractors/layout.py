"""What a text's lines say that its punctuation doesn't: the items of a list, and words broken at a line's end."""

import re
from collections.abc import Iterator

from storyplanner.extractors.words import parts_of_speech

Change = tuple[int, int, str]  # a span of the text, and what takes its place

_BLOCK = re.compile(r"(?<![^\r\n])(?:[^\S\r\n]*+\S[^\r\n]*+(?:\r\n?|\n|\Z))++")
_LINE = re.compile(r"(?P<mark>(?:[-*+•–]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?)?(?P<words>\S(?:[^\r\n]*\S)?)")
_BROKEN_WORD = re.compile(r"\b([^\W\d_]+)([-\u00ad][ \t]*(?:\r\n?|\n)[ \t]*)([a-z]+)")
_UNFINISHED = re.compile(r"\b(?:a|an|the|and|or|but|of|to|with|by|from|at|for|his|their|my|Mrs?|Dr)$")
_GUTENBERG = re.compile(
    r"\A.{0,20000}?^\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*{3}"
    r"(?:\s*(?:Produced|E-?text prepared|Transcribed) (?:by|from)(?:[^\r\n]+(?:\r\n?|\n))+)?"
    r"|^(?:\*{3} ?END OF TH(?:E|IS)|End of (?:the )?) ?PROJECT GUTENBERG.*",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)


def licence(text: str) -> Iterator[Change]:
    """Drop what Project Gutenberg puts before and after a book."""
    if "gutenberg" in text.lower():
        yield from ((*match.span(), "") for match in _GUTENBERG.finditer(text))


def broken_words(text: str) -> Iterator[Change]:
    """Join "mur-" and "dered". The hyphen stays between two words that don't make one: "well-" and "known"."""
    for match in _BROKEN_WORD.finditer(text):
        first, rest = match[1].lower(), match[3]
        compound = not parts_of_speech(first + rest) and (parts_of_speech(first) or parts_of_speech(rest))
        yield *match.span(2), "-" if compound else ""


def _items(lines: list[re.Match[str]], uncased: bool) -> list[re.Match[str]]:
    """Return the lines of a paragraph that begin an item: those with a bullet or a number, or every bare one."""
    marked = [line for line in lines if line["mark"] and any(map(str.isalnum, line["words"]))]
    if len(marked) > 1 or lines[0] in marked:
        return marked
    texts = [line["words"] for line in lines]
    whole = all((uncased or text[0].isupper()) and not _UNFINISHED.search(text) for text in texts)
    # Wrapped prose ends with a stop, or has one inside a line.
    unpunctuated = not any(re.search(r"[a-z]{3}[.!?] ", text) for text in texts) and texts[-1][-1].isalnum()
    return lines if len(lines) > 1 and whole and unpunctuated else []


def list_items(text: str) -> Iterator[Change]:
    """Make a paragraph of each item of a list, with a full stop, and without its bullet."""
    if not re.search("[\r\n]", text.strip()):
        return
    uncased = text.islower()
    for block in _BLOCK.finditer(text):
        lines = list(_LINE.finditer(text, *block.span()))
        starts = {item.start() for item in _items(lines, uncased)}
        inside = False
        for line, following in zip(lines, [*lines[1:], None], strict=True):
            if line.start() in starts:
                inside = True
                yield line.start(), line.start("words"), "\n\n"
            if inside and (following is None or following.start() in starts) and line[0][-1].isalnum():
                yield line.end(), line.end(), "."
