"""The plots, and the whole graph, as JSON."""

import json
from typing import Any

from storyplanner.planner.graph import ROOT, PlotGraph
from storyplanner.planner.story.notation import plain
from storyplanner.planner.story.steps import WRITER


def plots_json(graph: PlotGraph) -> str:
    """Return one line with the seed and each plot's steps. A step's `node` is what `--step` takes."""

    def step(node: int) -> dict[str, Any]:
        its = graph.step(node)
        event, source = plain((its.events or [None])[0]), plain(its.source or WRITER)
        return {"node": node, "text": its.text, "event": event, "scores": graph.scores(node), "source": source}

    seed = graph.step(ROOT)
    plots = [{"cast": plain(graph.cast(end)), "steps": list(map(step, graph.path(end)[1:]))} for end in graph.plots]
    record = {"seed": {"text": seed.text, "cast": plain(seed.cast), "events": plain(seed.events)}, "plots": plots}
    return json.dumps(record, ensure_ascii=False) + "\n"


def graph_json(graph: PlotGraph) -> str:
    return graph.to_json() + "\n"
