"""Finds plugins and holds what they register. One that is broken is reported and left out, and the rest work."""

import importlib.util
import re
import sys
from collections.abc import Callable, Iterable
from functools import partial
from importlib.metadata import entry_points
from os import PathLike
from pathlib import Path
from typing import Any

import pluggy

from storyplanner.planner.contracts import hooks
from storyplanner.planner.contracts.scorer import FunctionScorer, Scorer
from storyplanner.planner.contracts.specs import canonical_spec, spec_name, spec_options
from storyplanner.planner.errors import StoryplannerError, unknown
from storyplanner.planner.progress import log

KINDS = ("scorer", "extractor", "resolver", "rule", "exporter")


class Table(dict[str, Any]):
    """What is registered of one kind, by name. A missing name raises `StoryplannerError`."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind = kind
        self.origins: dict[str, str] = {}

    def __missing__(self, name: str) -> Any:
        raise unknown(self.kind, name, self)


class Registry:
    """The installed plugins, and those in `files`. `problems` says which were left out, and why."""

    def __init__(self, files: Iterable[str | PathLike[str]] = ()) -> None:
        self.files = tuple(dict.fromkeys(Path(file).resolve() for file in files))
        self.tables = {kind: Table(kind) for kind in KINDS}
        self.scorers, self.extractors, self.resolvers, self.rules, self.exporters = self.tables.values()
        self.problems: list[str] = []
        # Built-in plugins go first, so that an outsider can't take one of their names.
        for point in sorted(entry_points(group=hooks.PROJECT), key=lambda p: not p.value.startswith("storyplanner.")):
            self._load(point.value, point.load)
        for file in self.files:
            if not file.is_file():
                raise StoryplannerError(f"No plugin file {file}. Give --plugin the path of a Python file.")
            self._load(str(file), partial(_import_file, file))

    def add(self, kind: str, name: str, thing: Any, origin: str = "Python") -> None:
        """Register one thing. Raises `StoryplannerError` if its name is taken or can't be used in a spec."""
        table = self.tables[kind]
        if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]*", name):
            raise StoryplannerError(f"{name!r} can't name a {kind}: use letters, digits, '-', '_' and '.'")
        if name in table:
            raise StoryplannerError(f"the {kind} name {name!r} is taken by {table.origins[name]}")
        if kind == "scorer" and not (issubclass(thing, Scorer) if isinstance(thing, type) else callable(thing)):
            raise StoryplannerError(f"scorer {name!r} must be a Scorer subclass or a function score(context, event)")
        table[name], table.origins[name] = thing, origin

    def scorer(self, spec: str) -> Scorer:
        """Return a new, untrained scorer with the spec's options set."""
        name = spec_name(spec)
        thing = self.scorers[name]
        scorer: Scorer = thing() if isinstance(thing, type) else FunctionScorer(thing)
        defaults = scorer.options
        scorer.options = spec_options(spec, defaults)
        scorer.spec = canonical_spec(name, scorer.options, defaults)
        return scorer

    def controls(self, task: str | None = None) -> list[str]:
        """Return the names of the scorers that are controls for `task`, or for any task."""
        tasks = {name: getattr(thing, "controls", ()) for name, thing in self.scorers.items()}
        return [name for name, its in tasks.items() if (task in its if task else its)]

    def _load(self, origin: str, load: Callable[[], object]) -> None:
        try:
            # A manager of its own for each plugin keeps its faults from the others.
            manager = pluggy.PluginManager(hooks.PROJECT)
            manager.add_hookspecs(hooks)
            plugin = load()
            manager.register(plugin, origin)
            names = [f"register_{kind}s" for kind in KINDS]
            used = [caller.name for caller in manager.get_hookcallers(plugin) or ()]
            for name in set(used).difference(names):
                raise unknown("hook", name, names, "Hooks")
            if not used:
                raise StoryplannerError("it implements no hook. Put @storyplanner.hookimpl above register_scorers")
            for kind, name in zip(KINDS, names, strict=True):
                getattr(manager.hook, name)(register=partial(self._offer, origin, kind))
        except (Exception, SystemExit) as error:
            self._report(origin, error)

    def _offer(self, origin: str, kind: str, name: str, thing: Any) -> None:
        try:
            self.add(kind, name, thing, origin)
        except StoryplannerError as error:
            self._report(origin, error)

    def _report(self, origin: str, error: BaseException) -> None:
        cause = str(error) if isinstance(error, StoryplannerError) else f"{type(error).__name__}: {error}"
        self.problems.append(f"Plugin {origin} was left out: {cause.rstrip('.')}.")
        log.warning("%s", self.problems[-1])


def _import_file(file: Path) -> object:
    spec = importlib.util.spec_from_file_location(f"storyplanner_plugin_{file.stem}", file)
    if spec is None or spec.loader is None:
        raise StoryplannerError("it isn't a .py file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
