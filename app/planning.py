"""The Python API for writers: `Planner` and `generate`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

from storyplanner.briefs import File, read_block_list, read_rules, revised, several
from storyplanner.extractors.typed.cast import with_cast
from storyplanner.extractors.typed.reader import TypedReader, check_text
from storyplanner.packs import open_pack, pack_name
from storyplanner.planner import (
    MAX_PLOTS,
    ROOT,
    Brief,
    Event,
    Growth,
    Pack,
    Passage,
    PlotGraph,
    Proposer,
    RuleBook,
    RulesText,
    ScorerSet,
    Step,
    Story,
    StoryplannerError,
    WordList,
    check_tree,
    default_block_list,
    passage_tense,
    show_event,
    unknown,
)
from storyplanner.reading import Plugins, as_registry

_MORE_STEPS = 3  # when a plot that has its full length is continued
_SEEDS_AT_ONCE = 64
_REMEMBERED = 8  # rule books and block lists


class Planner:
    """Plans plots with a pack's proposer and scorers: by default, those trained last. Keep one to share the loading.

    `rules` are files of further story rules, and `block_list` is a file to use in place of the default block list. A
    graph keeps the content of both, and any planner that goes on with it applies them.
    """

    def __init__(
        self,
        pack: File | Pack = "films",
        scorers: str | Sequence[str] = (),
        *,
        proposers: str | Sequence[str] = (),
        plugins: Plugins = (),
        rules: File | Iterable[File] = (),
        block_list: File | None = None,
    ) -> None:
        self.pack = open_pack(pack, as_registry(plugins))
        self.reader = TypedReader(self.pack.registry)
        files = read_rules(rules)
        self.rules = RuleBook([*self.pack.registry.rules.values(), *files])
        self.brief = Brief(
            pack=pack_name(self.pack),
            scorers=several(scorers),
            proposers=several(proposers),
            rules=tuple(file.text for file in files),
            block_list=None if block_list is None else read_block_list(block_list),
        )
        self.scorers = [self.pack[spec] for spec in dict.fromkeys(self.brief.scorers or [self.pack.default])]
        self.proposers = self._proposers(self.brief.proposers or [self.pack.default_proposer])
        self._verbs = {name.rpartition(":")[0].replace("+", " ") for name in self.pack.predicate_grs}
        self._rule_book = lru_cache(_REMEMBERED)(self._rule_book_with)
        self._word_list = lru_cache(_REMEMBERED)(
            lambda words: WordList(default_block_list() if words is None else words)
        )

    @property
    def genres(self) -> list[str]:
        """Those that `genre` can be."""
        return sorted({genre for proposer in self.proposers for genre in proposer.genres})

    def warm_up(self) -> None:
        """Load now what the first plot would have to wait for."""
        with suppress(StoryplannerError):
            self.generate("Ada meets Ben.", plots=1, length=2, goal="Ada helps Ben")

    def generate(self, seed: str | Story, *, plots: int = 3, **brief: Any) -> PlotGraph:
        """Return a graph with `plots` different plots from a seed: prose, explicit events, or an extracted story.

        The other keywords are `length` (8), `goal`, `via`, `avoid`, `genre`, `ending`, `audience` ("general"), `cast`,
        `surprise` (0 to 1), `random_seed` and `block`. Raises `StoryplannerError` if a goal or the length can't be met.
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
        wanted = revised(self.brief, **brief)
        _check_count(plots)
        self._check(wanted)
        for index, seed in enumerate(self._read(seeds)):
            try:
                if isinstance(seed, StoryplannerError):
                    raise seed
                graph = _opening(*seed, wanted)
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
        length = _steps_left(graph, node) if length is None else revised(graph.brief, length=length).length
        ends = self.growth(graph).plots(graph, node, plots, length, keep)
        graph.plots = list(dict.fromkeys([*ends, *graph.plots]))
        return ends

    def expand(self, graph: PlotGraph, node: int, count: int = 3) -> list[int]:
        """Add up to `count` more steps that could follow a node, and return them."""
        _check_count(count)
        return self.growth(graph).alternatives(graph, node, count, _steps_left(graph, node))

    def write(self, graph: PlotGraph, node: int, text: str) -> int:
        """Add the writer's own words as a step after a node, and return it. No rule is applied to them."""
        text = check_text(text, "step")
        passage = next(self.reader.read([text], graph.cast(node), graph.events(node)))
        step = Step(text, passage.events, passage.cast, typed=True, changed=passage.changed)
        return graph.add_step(node, step, self.growth(graph).score(graph, node, step))

    def support(self, graph: PlotGraph, node: int) -> tuple[int, Event] | None:
        """Return the earlier event that supports a step most, with its node, or None for a step with no event."""
        return self.growth(graph).support(graph, node)

    def growth(self, graph: PlotGraph) -> Growth:
        """Return the parts that plan for a graph, whose brief takes on this planner's own settings."""
        own, brief = self.brief, graph.brief
        graph.brief = brief = brief.replace(
            scorers=own.scorers,
            proposers=own.proposers,
            rules=tuple(dict.fromkeys([*brief.rules, *own.rules])),
            block_list=brief.block_list if own.block_list is None else own.block_list,
        )
        self._check(brief)
        graph.upgrade(self.reader)
        fallbacks = [proposer.fallback for proposer in self.proposers if self.pack.holds_proposer(proposer.fallback)]
        return Growth(
            proposers=[self.proposers, self._proposers(fallbacks)],
            scorers=ScorerSet(self.scorers),
            rules=self._rule_book(brief.rules),
            blocked=self._word_list(brief.block_list if brief.block else ()),
            reader=self.reader,
            verbs=self._verbs,
        )

    def _proposers(self, specs: Iterable[str]) -> list[Proposer]:
        return list(dict.fromkeys(self.pack.proposer(spec, self.reader) for spec in specs))

    def _rule_book_with(self, texts: tuple[str, ...]) -> RuleBook:
        if texts == self.brief.rules:
            return self.rules
        return RuleBook([*self.pack.registry.rules.values(), *(RulesText(text, "in the graph") for text in texts)])

    def _check(self, brief: Brief) -> None:
        for text in (*filter(None, [brief.goal]), *brief.via, *brief.avoid):
            check_text(text, "goal, waypoint or thing to avoid")
        if (brief.genre or brief.ending) and not self.genres:
            names = " and ".join(proposer.spec for proposer in self.proposers)
            raise StoryplannerError(f"A genre or an ending needs a proposer that knows them, and {names} doesn't.")
        if brief.genre is not None and brief.genre not in self.genres:
            raise unknown("genre", brief.genre, self.genres, "Available")

    def _read(self, seeds: Iterable[str | Story]) -> Iterator[tuple[str, Passage] | StoryplannerError]:
        """Yield each seed's text and how it reads, or what is wrong with it."""
        seeds = iter(seeds)
        while batch := list(map(_checked, islice(seeds, _SEEDS_AT_ONCE))):
            passages = self.reader.read(seed for seed in batch if isinstance(seed, str))
            for seed in batch:
                if isinstance(seed, Story):
                    text = "; ".join(map(show_event, seed.events))
                    yield text, Passage(text, (), seed.events, seed.cast)
                else:
                    yield (seed, next(passages)) if isinstance(seed, str) else seed


def _checked(seed: str | Story) -> str | Story | StoryplannerError:
    try:
        return seed if isinstance(seed, Story) else check_text(seed, "seed")
    except StoryplannerError as error:
        return error


def _opening(text: str, passage: Passage, brief: Brief) -> PlotGraph:
    if not passage.events and not any(token.text.isalpha() for token in passage.tokens):
        raise StoryplannerError(f'The seed {text[:60]!r} has no words. Write a sentence such as "Ada robbed a bank."')
    passage = with_cast(passage, brief.cast)
    step = Step(text, passage.events, passage.cast, typed=True)
    check_tree([(None, step)], "The seed")
    return PlotGraph(step, brief, passage_tense(passage))


def _steps_left(graph: PlotGraph, node: int) -> int:
    left = graph.brief.length - (len(graph.path(node)) - 1)
    return left if left > 0 else _MORE_STEPS


def _check_count(count: int) -> None:
    if not 1 <= count <= MAX_PLOTS:
        raise StoryplannerError(f"The number of plots must be from 1 to {MAX_PLOTS}.")


def generate(
    seed: str | Story,
    pack: File | Pack = "films",
    scorers: str | Sequence[str] = (),
    *,
    proposers: str | Sequence[str] = (),
    **options: Any,
) -> PlotGraph:
    """Plan plots from one seed. The options are those of `Planner.generate`."""
    return Planner(pack, scorers, proposers=proposers).generate(seed, **options)
