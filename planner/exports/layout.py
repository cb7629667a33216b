"""Where to draw each step. The SVG export, Twine's map and the explorer all use this."""

from collections.abc import Collection

import networkx as nx

from storyplanner.planner.graph import ROOT, PlotGraph


def places(graph: PlotGraph, nodes: Collection[int] | None = None) -> dict[int, tuple[float, int]]:
    """Return each node's column, from 0 and 1 from its neighbour's, and its depth. No two edges cross."""
    tree = nx.DiGraph()
    tree.add_node(ROOT)
    tree.add_edges_from(edge for edge in graph.edges if nodes is None or edge[1] in nodes)
    layers = dict(enumerate(nx.bfs_layers(tree, ROOT)))
    widest = max(layers.values(), key=len)
    spots = nx.multipartite_layout(tree, layers, align="horizontal")
    left = spots[widest[0]][0]
    unit = spots[widest[1]][0] - left if len(widest) > 1 else 1
    return {n: (round(float((spots[n][0] - left) / unit), 1), depth) for depth, layer in layers.items() for n in layer}
