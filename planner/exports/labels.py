"""A step's text as the exports need it."""

import re
import textwrap

from storyplanner.planner.graph import PlotGraph

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


def line(graph: PlotGraph, node: int) -> str:
    """Return a step's text on one line, without the control characters that XML and terminals can't take."""
    return " ".join(_UNPRINTABLE.sub("", graph.step(node).text).split())


def wrapped(text: str, width: int, most: int) -> list[str]:
    return textwrap.wrap(text, width, max_lines=most, placeholder="…", break_on_hyphens=False) or [""]


def references(text: str, form: str = "&#{};") -> str:
    """Write as a numeric character reference each ASCII mark that any markup language might read."""
    return re.sub(r"[^\w ,.?\x80-\U0010ffff]|_|^\W|(?<=\d)\.", lambda match: form.format(ord(match[0])), text)


def on_plots(graph: PlotGraph) -> set[int]:
    """Return the nodes that a finished plot runs through."""
    return {node for end in graph.plots for node in graph.path(end)}
