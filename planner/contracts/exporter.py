"""The exporter contract."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from storyplanner.planner.graph import PlotGraph


@dataclass(frozen=True)
class Exporter:
    """One view of a plot graph, which `--format` and the explorer offer under its registered name."""

    write: Callable[["PlotGraph"], str]
    suffix: str = ".txt"
    media_type: str = "text/plain"
