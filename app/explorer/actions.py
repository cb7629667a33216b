"""What the page can ask for. The page keeps the graph and sends it with each request, so nothing is held here."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Literal

import msgspec
from msgspec import Struct

from storyplanner.briefs import revised
from storyplanner.extractors.typed.summary import summary
from storyplanner.planner import Pack, PlotGraph, StoryplannerError, places, show_event, spec_name, unknown
from storyplanner.planning import Planner

MAX_NODES = 3000
MAX_LENGTH = 40
_EVENTS_SHOWN = 20


class Start(Struct, forbid_unknown_fields=True):
    seed: str
    pack: str
    scorers: list[str] = []
    goal: str | None = None
    length: int = 8
    surprise: float = 0.3
    random_seed: int = 0


class Edit(Struct, forbid_unknown_fields=True):
    graph: str  # as `PlotGraph.to_json` writes it
    action: Literal["open", "expand", "finish", "replace", "append", "pin", "explain"] = "open"
    node: int = 0
    end: int = 0  # the last step of the path that is being read
    text: str = ""


class Export(Struct, forbid_unknown_fields=True):
    graph: str
    format: str
    end: int = 0


class Actions:
    """A request chooses among the packs and scorers that are offered here, and can name no others."""

    def __init__(self, packs: Mapping[str, Pack], make_planner: Callable[[Pack, tuple[str, ...]], Planner]) -> None:
        self.packs = packs
        self.registry = next(iter(packs.values())).registry
        self._planner = lru_cache(16)(lambda name, scorers: make_planner(packs[name], scorers))

    def scorers(self, name: str) -> list[str]:
        """Return the specs that can plan with a pack, its default first."""
        pack, registry = self.packs[name], self.registry
        ready = [spec for spec in registry.scorers if not registry.scorer(spec).trainable]
        specs = [spec for spec in dict.fromkeys([pack.default, *pack, *ready]) if spec_name(spec) in registry.scorers]
        return [spec for spec in specs if spec_name(spec) not in registry.controls()]

    def choices(self) -> dict[str, Any]:
        packs = [{"name": name, "scorers": self.scorers(name)} for name in self.packs]
        return {"packs": packs, "formats": [name for name in self.registry.exporters if name != "graph"]}

    def planner(self, name: str, scorers: tuple[str, ...] = ()) -> Planner:
        if name not in self.packs:
            raise unknown("pack", name, self.packs, "Offered")
        for spec in set(scorers).difference(self.scorers(name)):
            raise unknown("scorer", spec, self.scorers(name), "Offered")
        return self._planner(name, () if scorers == (self.packs[name].default,) else scorers)

    def start(self, asked: Start) -> dict[str, Any]:
        if asked.length > MAX_LENGTH:
            raise StoryplannerError(
                f"The explorer plans up to {MAX_LENGTH} steps. Use `storyplanner generate` for more."
            )
        options: dict[str, Any] = msgspec.structs.asdict(asked) | {
            "goal": (asked.goal or "").strip() or None,
            "scorers": tuple(asked.scorers),
        }
        graph = self.planner(asked.pack, tuple(asked.scorers)).generate(options.pop("seed"), **options)
        return _view(graph, 0, graph.plots[0])

    def edit(self, asked: Edit) -> dict[str, Any]:
        graph, node, end = self._open(asked.graph), asked.node, asked.end
        path, step = graph.path(end), graph.step(node)
        if asked.action == "open":
            return _view(graph, 0, graph.plots[0] if graph.plots else 0)
        if asked.action == "pin":
            graph.pin(node, not step.pinned)
            return _view(graph, node, end)
        planner = self._planner_for(graph)
        if asked.action == "explain":
            found = planner.support(graph, node)
            return {"support": found and {"node": found[0], "event": show_event(found[1])}}
        if asked.action == "expand":
            if not planner.expand(graph, node):
                graph.notes.append("Nothing more can follow that step.")
        elif asked.action == "finish":
            later = path[path.index(node) + 1 :] if node in path else []
            length = min(graph.brief.length - len(graph.path(node)) + 1, MAX_LENGTH)
            keep = [n for n in later if graph.step(n).pinned]
            end = planner.finish(graph, node, length=length if length > 0 else None, keep=keep)[0]
        else:
            parent = node if asked.action == "append" else graph.parent(node)
            if parent is None:
                raise StoryplannerError("The seed can't be replaced. Plan again from a new one.")
            node = end = planner.write(graph, parent, asked.text)
        return _view(graph, node, end)

    def export(self, asked: Export) -> tuple[str, str, str]:
        """Return the text, media type and suffix of an export. The path that is being read comes first."""
        graph, exporter = self._open(asked.graph), self.registry.exporters[asked.format]
        if len(graph.path(asked.end)) > 1:
            graph.plots = list(dict.fromkeys([asked.end, *graph.plots]))
        return exporter.write(graph), exporter.media_type, exporter.suffix

    @staticmethod
    def _open(text: str) -> PlotGraph:
        graph = PlotGraph.from_json(text.removeprefix("\ufeff"))
        if len(graph) > MAX_NODES:
            raise StoryplannerError(f"The explorer holds up to {MAX_NODES:,} steps, and this graph has {len(graph):,}.")
        return graph

    def _planner_for(self, graph: PlotGraph) -> Planner:
        """A saved graph may come from a pack that isn't offered here. It then goes on with the first that is."""
        brief = graph.brief
        try:
            return self.planner(brief.pack, brief.scorers)
        except StoryplannerError:
            name = brief.pack if brief.pack in self.packs else next(iter(self.packs))
            graph.brief = revised(brief, pack=name, scorers=())
            graph.notes.append(f"The graph's own pack or scorers aren't offered here, so it goes on with {name}.")
            return self.planner(name)


def _view(graph: PlotGraph, node: int, end: int) -> dict[str, Any]:
    spots = places(graph)
    nodes = [
        {
            "text": step.text,
            "parent": graph.parent(n),
            "column": spots[n][0],
            "depth": spots[n][1],
            "pinned": step.pinned,
            "typed": step.typed,
            "scores": graph.scores(n),
            "score": graph.score(n),
        }
        for n, step in enumerate(map(graph.step, range(len(graph))))
    ]
    seed = graph.step(0)
    return {
        "graph": graph.to_json(),
        "brief": graph.brief,
        "nodes": nodes,
        "plots": graph.plots,
        "node": node,
        "end": end,
        "notes": graph.notes,
        "understood": summary(seed.cast, seed.events[-_EVENTS_SHOWN:]).splitlines(),
    }
