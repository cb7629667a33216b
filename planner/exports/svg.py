"""The graph as a picture, and as one self-contained page."""

from functools import cache
from typing import Any

import jinja2

from storyplanner.planner.exports.labels import line, on_plots, wrapped
from storyplanner.planner.exports.layout import places
from storyplanner.planner.graph import ROOT, PlotGraph

_BOX = {"width": 164, "height": 54, "column": 176, "row": 78, "margin": 12}
_CHARACTERS, _LINES = 25, 3


@cache
def _template(name: str) -> jinja2.Template:
    loader = jinja2.PackageLoader(__package__)
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True).get_template(name)


def _drawing(graph: PlotGraph) -> dict[str, Any]:
    chosen = on_plots(graph)
    nodes: dict[int, dict[str, Any]] = {
        node: {
            "x": round(_BOX["margin"] + column * _BOX["column"]),
            "y": _BOX["margin"] + depth * _BOX["row"],
            "text": line(graph, node),
            "lines": wrapped(line(graph, node), _CHARACTERS, _LINES),
            "chosen": node in chosen,
            "parent": graph.parent(node),
        }
        for node, (column, depth) in places(graph).items()
    }
    width = max(node["x"] for node in nodes.values()) + _BOX["width"] + _BOX["margin"]
    height = max(node["y"] for node in nodes.values()) + _BOX["height"] + _BOX["margin"]
    return {"nodes": nodes, "box": _BOX, "width": width, "height": height}


def svg(graph: PlotGraph) -> str:
    return _template("graph.svg").render(_drawing(graph)) + "\n"


def html(graph: PlotGraph) -> str:
    plots = [[line(graph, node) for node in graph.path(end)[1:]] for end in graph.plots]
    return _template("page.html").render(_drawing(graph), seed=line(graph, ROOT), plots=plots) + "\n"
