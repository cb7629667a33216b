"""The plot graph: the continuations considered from a seed. A node stands for a whole prefix, and a plot is a path."""

from collections.abc import Mapping, Sequence
from functools import reduce
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import networkx as nx
from msgspec import Struct

from storyplanner.planner.contracts.reader import Reader
from storyplanner.planner.contracts.registry import Registry
from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.files import decode_versioned, replacing
from storyplanner.planner.story.brief import Brief
from storyplanner.planner.story.records import Event, Member, Tense
from storyplanner.planner.story.steps import Step, cast_after

VERSION = 2
ROOT = 0
MAX_PLOTS = 100


class _Node(Struct, omit_defaults=True):
    step: Step
    parent: int | None = None
    scores: dict[str, float] = {}
    score: float = 0.0


class _Saved(Struct, kw_only=True):
    format: str = "storyplanner-graph"
    version: int = VERSION
    brief: Brief
    tense: Tense
    plots: list[int]
    nodes: list[_Node]


class PlotGraph(nx.DiGraph):  # type: ignore[misc]
    """A tree whose nodes are numbered from 0, the seed, in the order that they were added.

    A node has the attributes `step` and `text`. An edge has `scores`, each scorer's score by spec (a blend's shares
    are under "blend/SPEC"), and `score`, the planner's total for the step.
    `plots` lists the last node of each finished plot, best first.
    """

    def __init__(self, seed: Step | None = None, brief: Brief | None = None, tense: Tense = "present") -> None:
        super().__init__()
        self.brief = brief or Brief()
        self.tense = tense
        self.version = VERSION  # until `upgrade`, that of the file that it was read from
        self.plots: list[int] = []
        self.notes: list[str] = []  # what the writer should know of how the graph was made; not saved
        if seed is not None:
            self.add_node(ROOT, step=seed, text=seed.text)

    def copy(self, as_view: bool = False) -> "PlotGraph":
        """Return a graph with the same steps, brief, tense and plots, which can be changed apart from this one."""
        other: PlotGraph = super().copy(as_view)
        other.brief, other.tense, other.version = self.brief, self.tense, self.version
        other.plots, other.notes = [*self.plots], [*self.notes]
        return other

    def note(self, message: str) -> None:
        """Tell the writer something, once."""
        if message not in self.notes:
            self.notes.append(message)

    def add_step(self, parent: int, step: Step, scores: Mapping[str, float] | None = None, score: float = 0.0) -> int:
        """Add a continuation of `parent` and return its node."""
        node, shares = len(self), dict(scores or {})
        self.add_node(node, step=step, text=step.text)
        self.add_edge(parent, node, scores=shares, score=score)
        return node

    def step(self, node: int) -> Step:
        """Return a node's step. Raises `StoryplannerError` if there is no such node."""
        if node not in self:
            raise StoryplannerError(f"The graph has no step {node}. Its steps are numbered 0 to {len(self) - 1}.")
        step: Step = self.nodes[node]["step"]
        return step

    def pin(self, node: int, pinned: bool = True) -> None:
        """Mark a step as one that the writer wants to keep."""
        self.nodes[node]["step"] = self.step(node).replace(pinned=pinned)

    def parent(self, node: int) -> int | None:
        return next(iter(self.pred[node]), None)

    def scores(self, node: int) -> dict[str, float]:
        """Return each scorer's score for a step: none for the seed."""
        parent = self.parent(node)
        return {} if parent is None else dict(self.edges[parent, node]["scores"])

    def score(self, node: int) -> float:
        parent = self.parent(node)
        return 0.0 if parent is None else float(self.edges[parent, node]["score"])

    def path(self, node: int) -> list[int]:
        """Return the nodes from the seed to `node`."""
        self.step(node)
        nodes = [node]
        while (parent := self.parent(nodes[-1])) is not None:
            nodes.append(parent)
        return nodes[::-1]

    def cast(self, node: int) -> tuple[Member, ...]:
        """Return everyone who has entered by `node`, as they are known there."""
        return reduce(cast_after, self.steps(node), ())

    def steps(self, node: int) -> tuple[Step, ...]:
        """Return the steps from the seed to `node`."""
        return tuple(map(self.step, self.path(node)))

    def events(self, node: int) -> tuple[Event, ...]:
        """Return everything that has happened by `node`, the seed's events included."""
        return tuple(event for earlier in self.path(node) for event in self.step(earlier).events)

    def sentences(self, node: int) -> list[str]:
        """Return the text of each step after the seed, up to `node`."""
        return [self.step(earlier).text for earlier in self.path(node)[1:]]

    def to_json(self) -> str:
        """Return the whole graph as versioned JSON, which needs no pack to be read."""
        nodes = [_Node(self.step(n), self.parent(n), self.scores(n), self.score(n)) for n in range(len(self))]
        saved = _Saved(version=self.version, brief=self.brief, tense=self.tense, plots=self.plots, nodes=nodes)
        return msgspec.json.encode(saved).decode()

    @classmethod
    def from_json(cls, data: str | bytes, source: object = "The file") -> "PlotGraph":
        """Read what `to_json` wrote. Raises `StoryplannerError` if it is damaged or in a newer format."""
        saved = decode_versioned(data, _Saved, "graph", VERSION, source)
        check_tree([(node.parent, node.step) for node in saved.nodes], source)
        if not all(0 <= node < len(saved.nodes) for node in saved.plots):
            raise StoryplannerError(f"{source} is damaged: a plot ends at a missing step.")
        graph = cls(saved.nodes[ROOT].step, saved.brief, saved.tense)
        for node in saved.nodes[1:]:
            graph.add_step(node.parent or ROOT, node.step, node.scores, node.score)
        graph.plots, graph.version = saved.plots, saved.version
        return graph

    def upgrade(self, reader: Reader) -> None:
        """Make a graph of format 1 safe to plan on. It doesn't say who is a minor, so typed steps are read again."""
        for node in (node for node in self if self.version < VERSION and self.step(node).typed):
            step, cast = self.step(node), self.cast(node)
            minors = {member.id: member for member in next(reader.read([step.text], cast)).changed if member.minor}
            entering = tuple(minors.pop(member.id, member) for member in step.cast)
            self.nodes[node]["step"] = step.replace(cast=entering, changed=tuple(minors.values()))
        self.version = VERSION

    def save(self, file: str | PathLike[str]) -> None:
        with replacing(Path(file)) as partial:
            partial.write_text(self.to_json() + "\n", encoding="utf-8")

    @classmethod
    def load(cls, file: str | PathLike[str]) -> "PlotGraph":
        return cls.from_json(Path(file).read_text(encoding="utf-8-sig", errors="replace"), file)

    def _repr_svg_(self) -> Any:
        return Registry().exporters["svg"].write(self)


def check_tree(nodes: Sequence[tuple[int | None, Step]], source: object) -> None:
    """Raise `StoryplannerError` unless steps with these parents form a tree that names only those who have entered."""
    if not nodes or nodes[ROOT][0] is not None:
        raise StoryplannerError(f"{source} is damaged: it has no seed.")
    entered: list[int] = []
    for index, (parent, step) in enumerate(nodes):
        if index and (parent is None or not 0 <= parent < index):
            raise StoryplannerError(f"{source} is damaged: step {index} follows no earlier step.")
        before = 0 if parent is None else entered[parent]
        entered.append(before + len(step.cast))
        if not step.is_cast_from(before):
            raise StoryplannerError(f"{source} is damaged: step {index} names someone who isn't in the cast.")
