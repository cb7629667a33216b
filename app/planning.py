"""The Python API for writers: `Planner` and `generate`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from storyplanner.extractors.extractor import make_extractor, storable
from storyplanner.packs import open_pack
from storyplanner.phrasing import Phrasing, tense_of
from storyplanner.planner import (
    BLOCK_LIST,
    MAX_LENGTH,
    MAX_PLOTS,
    ROOT,
    Brief,
    Event,
    Inventory,
    Member,
    Pack,
    Pattern,
    PlotGraph,
    Plotter,
    Request,
    RuleBook,
    Step,
    Story,
    StoryplannerError,
    check_tree,
    show_event,
)
from storyplanner.reading import Plugins, as_registry

File = str | PathLike[str]

_MORE_STEPS = 3  # when a plot that has its full length is continued


def _strings(value: str | Iterable[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def revised(brief: Brief, **changes: Any) -> Brief:
    """Return a brief with some fields changed. Raises `StoryplannerError` for a value out of range."""
    values = {name: _strings(value) if name in ("via", "avoid") else value for name, value in changes.items()}
    if unknown := set(values).difference(Brief.__struct_fields__):
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    if not 1 <= changes.get("length", 1) <= MAX_LENGTH:
        raise StoryplannerError(f"The length must be from 1 to {MAX_LENGTH} steps.")
    try:
        return msgspec.convert(msgspec.structs.asdict(brief) | values, Brief)
    except msgspec.ValidationError as error:
        raise StoryplannerError(f"{str(error).replace('`$.', '`')}.") from error


class Planner:
    """Plans plots with a pack's scorers: by default its blend. Keep one to share the loading between seeds.

    `rules` are files of further story rules, and `block_list` is a file to use in place of the default block list.
    """

    def __init__(
        self,
        pack: File | Pack = "films",
        scorers: str | Sequence[str] = (),
        *,
        plugins: Plugins = (),
        rules: Iterable[File] = (),
        block_list: File | None = None,
    ) -> None:
        self.pack = open_pack(pack, as_registry(plugins))
        self.scorers = [self.pack[spec] for spec in dict.fromkeys(_strings(scorers) or [self.pack.default])]
        self.rules = RuleBook([*self.pack.registry.rules.values(), *rules])
        self.brief = Brief(pack=str(pack.folder if isinstance(pack, Pack) else pack), scorers=_strings(scorers))
        source = BLOCK_LIST if block_list is None else Path(block_list)
        lines = source.read_text(encoding="utf-8-sig", errors="replace").lower().splitlines()
        self._blocked = frozenset(word for line in lines if (word := line.strip()) and word[0] != "#")
        self._inventory = Inventory.load(self.pack.inventory_folder)
        self._plotters: dict[bool, Plotter] = {}

    @cached_property
    def _phrasing(self) -> Phrasing:
        return Phrasing(make_extractor("parser", self.pack.registry))

    def plotter(self, block: bool = True) -> Plotter:
        if block not in self._plotters:
            self._plotters[block] = Plotter(self._inventory, self.scorers, self.rules, self._blocked if block else ())
        return self._plotters[block]

    def warm_up(self) -> None:
        """Load now what the first plot would have to wait for."""
        with suppress(StoryplannerError):
            self.generate("Ada meets Ben.", plots=1, length=2, goal="Ada helps Ben")

    def generate(self, seed: str | Story, *, plots: int = 3, **brief: Any) -> PlotGraph:
        """Return a graph with `plots` different plots from a seed: prose, explicit events, or an extracted story.

        The other keywords are `length` (8), `goal`, `via`, `avoid`, `surprise` (0 to 1), `random_seed` and `block`.
        Raises `StoryplannerError` if the seed has no event, or a goal or the length can't be met.
        """
        return next(self.generate_each([seed], plots=plots, **brief))

    def generate_each(
        self,
        seeds: Iterable[str | Story],
        *,
        plots: int = 3,
        on_error: Callable[[int, StoryplannerError], None] | None = None,
        **brief: Any,
    ) -> Iterator[PlotGraph]:
        """Yield what `generate` would return for each seed, reading the seeds in batches.

        With `on_error`, a seed that fails is passed to it by its index, and the others are still planned.
        """
        wanted, given = revised(self.brief, **brief), list(seeds)
        _check_count(plots)
        parsed = self._phrasing.stories(seed for seed in given if isinstance(seed, str))
        for index, seed in enumerate(given):
            story = seed if isinstance(seed, Story) else next(parsed)
            try:
                if isinstance(story, StoryplannerError):
                    raise story
                graph = _opening(
                    seed if isinstance(seed, str) else "; ".join(map(show_event, story.events)), story, wanted
                )
                self.finish(graph, ROOT, plots=plots)
            except StoryplannerError as error:
                if on_error is None:
                    raise
                on_error(index, error)
            else:
                yield graph

    def finish(
        self, graph: PlotGraph, node: int, *, plots: int = 1, length: int | None = None, keep: Sequence[int] = ()
    ) -> list[int]:
        """Plan on from a step by the graph's brief, and return the new plots' last nodes, which head `graph.plots`.

        `length` is the number of steps to add: by default, up to the brief's length. `keep` lists later steps of one
        path through `node` that the new plots must have too, in order.
        """
        _check_count(plots)
        request, guests = self._request(graph, node, length, keep)
        ends = self.plotter(graph.brief.block).grow(graph, node, request, plots, guests)
        graph.plots = list(dict.fromkeys([*ends, *graph.plots]))
        return ends

    def expand(self, graph: PlotGraph, node: int, count: int = 3) -> list[int]:
        """Add up to `count` more steps that could follow a node, and return them."""
        _check_count(count)
        request, guests = self._request(graph, node, None, ())
        return self.plotter(graph.brief.block).alternatives(graph, node, request, count, guests)

    def write(self, graph: PlotGraph, node: int, text: str) -> int:
        """Add the writer's own words as a step after a node, and return it. No rule is applied to them."""
        step = self._phrasing.step(text, graph.cast(node), graph.events(node))
        if not step.events:
            graph.notes.append(f"No event was found in {text[:60]!r}, so it has no say in what follows.")
        return graph.add_step(node, step, self.plotter(graph.brief.block).score(graph, node, step))

    def support(self, graph: PlotGraph, node: int) -> tuple[int, Event] | None:
        """Return the earlier event that supports a step most, with its node, or None for a step with no event."""
        return self.plotter(graph.brief.block).support(graph, node)

    def _request(
        self, graph: PlotGraph, node: int, length: int | None, keep: Sequence[int]
    ) -> tuple[Request, list[Member]]:
        brief, path = graph.brief, graph.path(node)
        done, recent = len(path) - 1, graph.events(node)
        steps = revised(brief, length=length).length if length is not None else brief.length - done
        if any(node not in graph.path(kept)[:-1] or kept not in graph.path(keep[-1]) for kept in keep):
            raise StoryplannerError(f"The steps to keep must come after step {node}, in order, on one path.")
        cast = list(graph.cast(keep[-1] if keep else node))

        def read(text: str, entering: bool = True) -> Pattern:
            pattern, members = self._phrasing.pattern(text, cast, recent)
            cast.extend(members if entering else ())
            return pattern

        via, goal = [read(text) for text in brief.via], read(brief.goal) if brief.goal is not None else None
        planned = [event for earlier in (*path[1:], *keep) for event in graph.step(earlier).events]
        for event in planned:
            via = via[1:] if via and via[0].matches(event) else via
        if goal is not None and any(map(goal.matches, planned)):
            goal = None
        kept = [Pattern((step.events or [Event("")])[0], step.text, step) for step in map(graph.step, keep)]
        if keep and goal is None and len(graph.path(keep[-1])) > brief.length:
            goal = kept.pop()
        avoid = [read(text, entering=False) for text in brief.avoid]
        request = Request(steps if steps > 0 else _MORE_STEPS, done, [*kept, *via], goal, avoid, brief.surprise)
        return request, cast[len(graph.cast(node)) :]


def _opening(text: str, story: Story, brief: Brief) -> PlotGraph:
    if not story.events:
        raise StoryplannerError(
            f"No event was found in the seed {text[:60]!r}. Write an English sentence in which someone does "
            'something, such as "Ada robbed a bank."'
        )
    step = Step(storable(text), story.events, story.cast, typed=True)
    check_tree([(None, step)], "The seed")
    return PlotGraph(step, brief, tense_of(story.events))


def _check_count(count: int) -> None:
    if not 1 <= count <= MAX_PLOTS:
        raise StoryplannerError(f"The number of plots must be from 1 to {MAX_PLOTS}.")


def generate(
    seed: str | Story, pack: File | Pack = "films", scorers: str | Sequence[str] = (), **options: Any
) -> PlotGraph:
    """Plan plots from one seed. The options are those of `Planner.generate`."""
    return Planner(pack, scorers).generate(seed, **options)
