"""The graph for other tools to draw: GraphML, DOT and Mermaid."""

import io

import networkx as nx

from storyplanner.planner.exports.labels import line, on_plots, references, wrapped
from storyplanner.planner.graph import PlotGraph
from storyplanner.planner.story.notation import show_event

_WIDTH, _LINES = 32, 40


def graphml(graph: PlotGraph) -> str:
    """GraphML holds only plain values, so each scorer's score is an edge attribute of its own."""
    flat, chosen = nx.DiGraph(), on_plots(graph)
    for node in graph:
        step = graph.step(node)
        events = "".join(filter(str.isprintable, "; ".join(map(show_event, step.events))))
        flat.add_node(f"n{node}", text=line(graph, node), events=events, plot=node in chosen, pinned=step.pinned)
    for parent, node in graph.edges:
        scores = {f"score:{spec}": float(value) for spec, value in graph.scores(node).items() if spec.isprintable()}
        flat.add_edge(f"n{parent}", f"n{node}", score=graph.score(node), **scores)
    nx.write_graphml_xml(flat, stream := io.BytesIO())
    return stream.getvalue().decode()


def dot(graph: PlotGraph) -> str:
    chosen = on_plots(graph)
    lines = ["digraph plots {", '  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica];']
    for node in graph:
        parts = wrapped(line(graph, node), _WIDTH, _LINES)
        label = "\\n".join(part.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for part in parts)
        look = 'fillcolor="#fdf1dc"' if node in chosen else "color=gray60, fontcolor=gray30"
        lines.append(f'  n{node} [label="{label}", {look}];')
    lines += [f"  n{a} -> n{b}{'' if b in chosen else ' [color=gray60]'};" for a, b in graph.edges]
    return "\n".join([*lines, "}\n"])


def mermaid(graph: PlotGraph) -> str:
    chosen = on_plots(graph)
    lines = [f'  n{node}["{references(line(graph, node), "#{};") or " "}"]' for node in graph]
    lines += [f"  n{a} {'==>' if b in chosen else '-.->'} n{b}" for a, b in graph.edges]
    return "\n".join(["flowchart TD", *lines]) + "\n"
