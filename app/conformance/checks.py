"""What the checks of scorers and of proposers share."""

import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from storyplanner.planner import Component, Corpus, StoryplannerError, blaming
from storyplanner.reading import extract
from storyplanner.stories import SAMPLES

_RUNNING_CODE = (".pkl", ".pickle", ".joblib", ".pt", ".pth", ".py")


@cache
def scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="storyplanner-")


@cache
def samples() -> Corpus:
    return extract(SAMPLES, Path(scratch().name) / "corpus")


def checks_of(cls: type) -> dict[str, Callable[[Any], None]]:
    """Return a class's public methods, by their names in words."""
    return {name.replace("_", " "): check for name, check in vars(cls).items() if callable(check) and name[0] != "_"}


def faults(subject: object) -> dict[str, str | None]:
    """Run each check of an object, and return what went wrong or None."""
    found: dict[str, str | None] = {}
    for name, check in checks_of(type(subject)).items():
        try:
            check(subject)
            found[name] = None
        except StoryplannerError as error:
            found[name] = str(error)
    return found


def copy_by_saving(trained: Component, fresh: Component) -> None:
    """Load into `fresh` what `trained` saves. Raises `StoryplannerError` if that could run code."""
    folder = Path(tempfile.mkdtemp(dir=scratch().name))
    with blaming(trained, "save or load"):
        trained.save(folder)
        for file in folder.rglob("*"):
            if file.suffix in _RUNNING_CODE:
                raise StoryplannerError(f"{trained.label} saves {file.name}, and a pack must run no code.")
        fresh.load(folder)
