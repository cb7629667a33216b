"""The hooks that a plugin implements. They only register: none is called while stories are read or scored."""

from collections.abc import Callable
from typing import Any

import pluggy

PROJECT = "storyplanner"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)

Register = Callable[[str, Any], None]


@hookspec
def register_scorers(register: Register) -> None:
    """Call `register(name, scorer)` with a `Scorer` subclass or a function `score(context, event) -> float`."""


@hookspec
def register_proposers(register: Register) -> None:
    """Call `register(name, proposer)` with a `Proposer` subclass or a function `propose(situation, count)`."""


@hookspec
def register_extractors(register: Register) -> None:
    """Call `register(name, extractor)` with a class that turns texts into stories."""


@hookspec
def register_resolvers(register: Register) -> None:
    """Call `register(name, resolver)` with a class that finds the cast of a parsed text."""


@hookspec
def register_rules(register: Register) -> None:
    """Call `register(name, rule)` with a function `rule(state, event) -> bool`, or the path of a rules file."""


@hookspec
def register_exporters(register: Register) -> None:
    """Call `register(name, exporter)` with an `Exporter`."""
