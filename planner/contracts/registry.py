"""Finds plugins and holds what they register. One that is broken is reported and left out, and the rest work."""

import importlib.util
import inspect
import re
import sys
import traceback
from collections.abc import Callable, Iterable
from functools import partial
from importlib.metadata import entry_points
from os import PathLike
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

import pluggy

from storyplanner.planner.contracts import hooks
from storyplanner.planner.contracts.component import Component
from storyplanner.planner.contracts.proposer import FunctionProposer, Proposer
from storyplanner.planner.contracts.scorer import FunctionScorer, Scorer
from storyplanner.planner.contracts.specs import canonical_spec, spec_name, spec_options
from storyplanner.planner.errors import StoryplannerError, unknown
from storyplanner.planner.progress import log

C = TypeVar("C", bound=Component)

KINDS = ("scorer", "proposer", "extractor", "resolver", "rule", "exporter")

_HOOKS = {f"register_{kind}s": kind for kind in KINDS}
_CONTRACTS = {"scorer": (Scorer, "score(context, event)"), "proposer": (Proposer, "propose(situation, count)")}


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
        self.scorers, self.proposers, self.extractors, self.resolvers, self.rules, self.exporters = self.tables.values()
        self.problems: list[str] = []
        self.manager = pluggy.PluginManager(hooks.PROJECT)
        self.manager.add_hookspecs(hooks)
        for file in self.files:
            if not file.is_file():
                raise StoryplannerError(f"No plugin file {file}. Give --plugin the path of a Python file.")
        points = sorted(entry_points(group=hooks.PROJECT), key=lambda point: not is_built_in(point.value))
        sources: dict[str, Callable[[], object]] = {point.value: point.load for point in points}
        sources |= {str(file): partial(_import_file, file) for file in self.files}
        for origin, load in reversed(sources.items()):  # pluggy calls the last one registered first
            self._load(origin, load)
        for name, kind in _HOOKS.items():
            self._collect(getattr(self.manager.hook, name), kind)

    def add(self, kind: str, name: str, thing: Any, origin: str = "Python") -> None:
        """Register one thing. Raises `StoryplannerError` if its name is taken or can't be used in a spec."""
        table = self.tables[kind]
        if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]*", name):
            raise StoryplannerError(f"{name!r} can't name a {kind}: use letters, digits, '-', '_' and '.'")
        if name in table:
            raise StoryplannerError(f"the {kind} name {name!r} is taken by {table.origins[name]}")
        if kind in _CONTRACTS:
            base, signature = _CONTRACTS[kind]
            if not (issubclass(thing, base) if isinstance(thing, type) else callable(thing)):
                raise StoryplannerError(f"{kind} {name!r} must be a {base.__name__} subclass or a function {signature}")
        table[name], table.origins[name] = thing, origin

    def scorer(self, spec: str) -> Scorer:
        """Return a new, untrained scorer with the spec's options set."""
        thing = self.scorers[spec_name(spec)]
        return _configured(thing() if isinstance(thing, type) else FunctionScorer(thing), spec)

    def proposer(self, spec: str) -> Proposer:
        """Return a new, untrained proposer with the spec's options set."""
        thing = self.proposers[spec_name(spec)]
        return _configured(thing() if isinstance(thing, type) else FunctionProposer(thing), spec)

    def controls(self, task: str | None = None) -> list[str]:
        """Return the names of the scorers that are controls for `task`, or for any task."""
        tasks = {name: getattr(thing, "controls", ()) for name, thing in self.scorers.items()}
        return [name for name, its in tasks.items() if (task in its if task else its)]

    def _load(self, origin: str, load: Callable[[], object]) -> None:
        try:
            plugin = load()
            self.manager.register(plugin, origin)
            used = [caller.name for caller in self.manager.get_hookcallers(plugin) or ()]
            for name in set(used).difference(_HOOKS):
                raise unknown("hook", name, _HOOKS, "Hooks")
            if not used:
                raise StoryplannerError("it implements no hook. Put @storyplanner.hookimpl above register_scorers")
        except (Exception, SystemExit) as error:
            self.manager.unregister(name=origin)
            self._report(origin, error)

    def _collect(self, hook: pluggy.HookCaller, kind: str) -> None:
        """Register what one hook offers. An outsider can't take a built-in name, even by running first."""
        offers = self._offers(hook)
        taken = {name for origin, name, _ in offers if is_built_in(origin)}
        for origin, name, thing in sorted(offers, key=lambda offer: offer[1] in taken and not is_built_in(offer[0])):
            try:
                self.add(kind, name, thing, origin)
            except StoryplannerError as error:
                self._report(origin, error)

    def _offers(self, hook: pluggy.HookCaller) -> list[tuple[str, str, Any]]:
        """Return each offer's origin, name and thing. If a plugin raises, the hook is called again without it."""
        origins = {inspect.unwrap(each.function).__code__: each.plugin_name for each in hook.get_hookimpls()}
        offers: list[tuple[str, str, Any]] = []

        def origin_in(frames: Iterable[tuple[FrameType, int]]) -> str | None:
            return next((origins[frame.f_code] for frame, _ in frames if frame.f_code in origins), None)

        def register(name: str, thing: Any) -> None:
            offers.append((origin_in(traceback.walk_stack(inspect.currentframe())) or "Python", name, thing))

        try:
            hook(register=register)
        except (Exception, SystemExit) as error:
            innermost_first = reversed(list(traceback.walk_tb(error.__traceback__)))
            if (origin := origin_in(innermost_first) or _a_wrapper(hook)) is None:
                raise
            self.manager.unregister(name=origin)
            self._report(origin, error)
            return self._offers(hook)
        return offers

    def _report(self, origin: str, error: BaseException) -> None:
        cause = str(error) if isinstance(error, StoryplannerError) else f"{type(error).__name__}: {error}"
        self.problems.append(f"Plugin {origin} was left out: {cause.rstrip('.')}.")
        log.warning("%s", self.problems[-1])


def is_built_in(origin: str) -> bool:
    return origin.startswith("storyplanner.")


def _a_wrapper(hook: pluggy.HookCaller) -> str | None:
    """Return a plugin that wraps a hook: pluggy itself raises for a wrapper that doesn't yield once."""
    return next((each.plugin_name for each in hook.get_hookimpls() if each.wrapper or each.hookwrapper), None)


def _configured(component: C, spec: str) -> C:
    defaults = component.options
    component.options = spec_options(spec, defaults)
    component.spec = canonical_spec(spec_name(spec), component.options, defaults)
    return component


def _import_file(file: Path) -> object:
    spec = importlib.util.spec_from_file_location(f"storyplanner_plugin_{file.stem}", file)
    if spec is None or spec.loader is None:
        raise StoryplannerError("it isn't a .py file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
