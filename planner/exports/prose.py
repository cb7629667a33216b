"""The plots as plain text and as Markdown."""

import re

from storyplanner.planner.exports.labels import line
from storyplanner.planner.graph import ROOT, PlotGraph


def text(graph: PlotGraph) -> str:
    blocks = [line(graph, ROOT)]
    for number, end in enumerate(graph.plots, 1):
        steps = [f"{place:3}. {line(graph, node)}" for place, node in enumerate(graph.path(end)[1:], 1)]
        blocks.append("\n".join([f"Plot {number}", *steps]))
    return "\n\n".join(blocks) + "\n"


def _escaped(words: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#|~&$!@:]|^[-+=]|(?<=\d)[.)]", r"\\\g<0>", words)


def markdown(graph: PlotGraph) -> str:
    blocks = [f"> {_escaped(line(graph, ROOT))}"]
    for number, end in enumerate(graph.plots, 1):
        steps = [f"{place}. {_escaped(line(graph, node))}" for place, node in enumerate(graph.path(end)[1:], 1)]
        blocks += [f"## Plot {number}", "\n".join(steps)]
    return "\n\n".join(blocks) + "\n"
