"""The graph as interactive fiction: Twee 3 for Twine, and Ink. A reader chooses among the steps that lead somewhere."""

import hashlib
import json
import re
import uuid

from storyplanner.planner.exports.labels import line, on_plots, references
from storyplanner.planner.exports.layout import places
from storyplanner.planner.graph import ROOT, PlotGraph


def _playable(graph: PlotGraph) -> dict[int, list[int]]:
    """Return each step's choices, leaving out what the planner considered but took no further."""
    marked = [node for node in graph if graph.step(node).typed or graph.step(node).pinned]
    kept = on_plots(graph).union(*map(graph.path, marked)) if graph.plots else set(graph)
    return {node: [child for child in graph.successors(node) if child in kept] for node in sorted(kept)}


def twee(graph: PlotGraph) -> str:
    """Harlowe would read "$", "_", "*", "//" and brackets as markup, so they are written as character references."""
    choices = _playable(graph)
    ifid = uuid.UUID(bytes=hashlib.sha256(graph.to_json().encode()).digest()[:16], version=4)
    data = {"ifid": str(ifid).upper(), "format": "Harlowe", "format-version": "3.3.9", "start": f"n{ROOT}"}
    title = re.sub(r"[^\w ,.'!?-]", "", line(graph, ROOT))[:60].strip() or "Plots"
    passages = [f":: StoryTitle\n{title}", f":: StoryData\n{json.dumps(data, indent=2)}"]
    for node, (across, down) in places(graph, choices).items():
        position = json.dumps({"position": f"{round(100 + 150 * across)},{100 + 150 * down}", "size": "100,100"})
        links = [f"[[{references(line(graph, child)) or '…'}->n{child}]]" for child in choices[node]]
        passages.append("\n".join([f":: n{node} {position}", references(line(graph, node)), "", *links]).rstrip())
    return "\n\n".join(passages) + "\n"


def _ink_text(words: str) -> str:
    return re.sub(r"[\\{}\[\]|#/<>*+=~()-]|^(?=TODO|VAR|CONST|LIST|INCLUDE|EXTERNAL)", r"\\\g<0>", words) or "…"


def ink(graph: PlotGraph) -> str:
    knots = [f"-> n_{ROOT}"]
    for node, children in _playable(graph).items():
        choices = [f"+ [{_ink_text(line(graph, child))}] -> n_{child}" for child in children]
        knots.append("\n".join([f"=== n_{node} ===", _ink_text(line(graph, node)), *(choices or ["-> END"])]))
    return "\n\n".join(knots) + "\n"
