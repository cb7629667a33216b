"""Reads the word lists that ship as data files."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def word_lists(package: str, name: str) -> dict[str, frozenset[str]]:
    """Return the lists of `data/NAME.toml` in a package. Words are parted by white space, and "_" joins a phrase."""
    table = tomllib.loads((files(package) / "data" / f"{name}.toml").read_text(encoding="utf-8"))
    return {key: frozenset(word.replace("_", " ") for word in words.split()) for key, words in table.items()}
