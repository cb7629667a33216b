"""Makes a brief from what a writer gives: options, rules files and a block list."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import msgspec

from storyplanner.extractors.files import open_text
from storyplanner.planner import MAX_LENGTH, Audience, Brief, Ending, RulesText, StoryplannerError, block_list, unknown

File = str | PathLike[str]

_LISTS = ("scorers", "proposers", "via", "avoid", "cast")
_CHOICES = {"audience": get_args(Audience), "ending": get_args(Ending)}


def several(value: File | Iterable[File]) -> tuple[Any, ...]:
    """Return one name or path, or any number of them, as a tuple."""
    return (value,) if isinstance(value, str | PathLike) else tuple(value)


def revised(brief: Brief, **changes: Any) -> Brief:
    """Return a brief with some fields changed. Raises `StoryplannerError` for a value out of range."""
    values = {name: several(value) if name in _LISTS else value for name, value in changes.items()}
    if unexpected := set(values).difference(Brief.__struct_fields__):
        raise TypeError(f"unexpected keyword argument {unexpected.pop()!r}")
    if not 1 <= changes.get("length", 1) <= MAX_LENGTH:
        raise StoryplannerError(f"The length must be from 1 to {MAX_LENGTH} steps.")
    for name, choices in _CHOICES.items():
        if changes.get(name) not in (None, *choices):
            raise unknown(name, str(changes[name]), choices, "Available")
    try:
        return msgspec.convert(msgspec.structs.asdict(brief) | values, Brief)
    except msgspec.ValidationError as error:
        raise StoryplannerError(f"{str(error).replace('`$.', '`')}.") from error


def _text(file: File, what: str) -> str:
    if not Path(file).exists() or Path(file).is_dir():
        raise StoryplannerError(f"No {what} {file}. Give the path of a text file.")
    with open_text(Path(file)) as stream:
        return "\n".join(stream.read().splitlines())


def read_rules(files: File | Iterable[File]) -> list[RulesText]:
    return [RulesText(_text(file, "rules file"), str(file)) for file in several(files)]


def read_block_list(file: File) -> tuple[str, ...]:
    return block_list(_text(file, "block list"))
