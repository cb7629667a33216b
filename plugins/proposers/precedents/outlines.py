"""Reads outlines as they are written. stories/outlines/README.md describes the format."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import get_args

from storyplanner.planner import Audience, Ending, Record, StoryplannerError

NAMES = ("Kim", "Lee", "Sam")  # the protagonist, and two others whom an opening may name
NEEDS = ("adult", "child", "animal", "Kim female", "Kim male", "Lee female", "Lee male", "open")

_HEADER = re.compile(r"# ([^|\n]*)\|(.*)")


class Outline(Record, frozen=True):
    """A story with the openings that it can follow."""

    id: str
    title: str
    openings: tuple[str, ...]
    steps: tuple[str, ...]
    keys: tuple[int, ...] = ()  # the steps that tell it on their own
    genre: str = ""
    ending: str = ""
    audience: str = ""
    needs: tuple[str, ...] = ()


def is_outline_file(text: str) -> bool:
    return re.match(rf"\s*{_HEADER.pattern}\s*[\r\n]\s*> ", text) is not None


def read_outlines(name: str, text: str) -> Iterator[Outline]:
    """Yield a file's outlines, each with an id such as "heists:3". Raises `StoryplannerError` at a faulty one."""
    blocks: list[tuple[int, list[str]]] = []
    for number, line in enumerate((" ".join(line.split()) for line in text.splitlines()), 1):
        if line.startswith("#"):
            blocks.append((number, []))
        if line:
            blocks[-1][1].append(line)
    for count, (number, lines) in enumerate(blocks, 1):
        try:
            yield _outline(f"{PurePath(name).stem}:{count}", lines)
        except ValueError as error:
            raise StoryplannerError(f"The outline at line {number} of {name} can't be read: {error}.") from error


def _outline(id: str, lines: list[str]) -> Outline:
    if (header := _HEADER.fullmatch(lines[0])) is None or header[2].count(",") < 2:
        raise ValueError('its first line should be like "# Title | genre, ending, audience"')
    genre, ending, audience, *needs = (tag.strip() for tag in header[2].split(","))
    for tag, choices in ((ending, get_args(Ending)), (audience, get_args(Audience)), *((n, NEEDS) for n in needs)):
        if tag not in choices:
            raise ValueError(f"{tag!r} should be one of {', '.join(choices)}")
    for line in lines[1:]:
        if line[:2] not in ("> ", "+ ", "- "):
            raise ValueError(f'{line[:40]!r} should start with "> ", "+ " or "- "')
    openings = tuple(line[2:].strip() for line in lines if line[0] == ">")
    steps = [line for line in lines if line[0] in "+-"]
    if not openings or not steps:
        raise ValueError("it needs an opening and a step")
    keys = tuple(number for number, line in enumerate(steps) if line[0] == "+")
    told = tuple(line[2:].strip() for line in steps)
    return Outline(id, header[1].strip(), openings, told, keys, genre, ending, audience, tuple(needs))
