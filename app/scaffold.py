"""Writes a new plugin package from the templates."""

import re
from os import PathLike
from pathlib import Path
from string import Template
from typing import Literal

from storyplanner.planner import Registry, StoryplannerError

_TEMPLATES = Path(__file__).parent / "templates"
_FUNCTIONS = {"scorer": "score", "proposer": "propose"}


def new_plugin(name: str, parent: str | PathLike[str] = ".", role: Literal["scorer", "proposer"] = "scorer") -> Path:
    """Write the package for a scorer or a proposer into a new folder called `name`, and return the folder."""
    if not re.fullmatch(r"[a-z][a-z0-9]*(?:[-_][a-z0-9]+)*", name):
        raise StoryplannerError(
            f"{name!r} can't name a plugin. Use lower-case letters, digits and hyphens, as in my-scorer."
        )
    if name in Registry().tables[role]:
        raise StoryplannerError(f"A {role} called {name!r} is installed already. Choose another name.")
    folder = Path(parent) / name
    if folder.exists():
        raise StoryplannerError(f"{folder} exists, so it was left alone. Choose another name.")
    values = {"name": name, "module": f"storyplanner_{name.replace('-', '_')}"}
    values |= {"role": role, "Role": role.capitalize(), "function": _FUNCTIONS[role]}
    folder.mkdir()
    for template in (file for part in ("plugin", role) for file in (_TEMPLATES / part).glob("*.tmpl")):
        text = Template(template.read_text(encoding="utf-8")).substitute(values)
        (folder / template.stem.replace("MODULE", values["module"])).write_text(text, encoding="utf-8")
    return folder
