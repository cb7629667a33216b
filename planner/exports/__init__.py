"""The built-in exports. Each is a view of a plot graph, and each keeps the writer's text as text."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from storyplanner.planner.contracts.exporter import Exporter
from storyplanner.planner.contracts.hooks import Register, hookimpl

if TYPE_CHECKING:
    from storyplanner.planner.graph import PlotGraph

# Name: the module and function that write it, its file suffix and its media type.
_EXPORTS = {
    "text": ("prose", "text", ".txt", "text/plain"),
    "markdown": ("prose", "markdown", ".md", "text/markdown"),
    "json": ("records", "plots_json", ".json", "application/json"),
    "graph": ("records", "graph_json", ".json", "application/json"),
    "graphml": ("diagrams", "graphml", ".graphml", "application/xml"),
    "dot": ("diagrams", "dot", ".dot", "text/vnd.graphviz"),
    "mermaid": ("diagrams", "mermaid", ".mmd", "text/plain"),
    "svg": ("svg", "svg", ".svg", "image/svg+xml"),
    "html": ("svg", "html", ".html", "text/html"),
    "twee": ("fiction", "twee", ".twee", "text/plain"),
    "ink": ("fiction", "ink", ".ink", "text/plain"),
}


def _lazily(module: str, function: str) -> Callable[["PlotGraph"], str]:
    """Listing plugins shouldn't pay for importing networkx and Jinja."""
    return lambda graph: str(getattr(import_module(f"{__name__}.{module}"), function)(graph))


@hookimpl
def register_exporters(register: Register) -> None:
    for name, (module, function, suffix, media_type) in _EXPORTS.items():
        register(name, Exporter(_lazily(module, function), suffix, media_type))
