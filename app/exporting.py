"""The Python API for exports."""

from storyplanner.planner import PlotGraph
from storyplanner.reading import Plugins, as_registry


def export(graph: PlotGraph, format: str = "text", *, plugins: Plugins = ()) -> str:
    """Return a graph in any format that an exporter is registered for, such as "markdown", "svg" or "ink"."""
    return str(as_registry(plugins).exporters[format].write(graph))
