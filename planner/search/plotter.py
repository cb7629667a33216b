"""Grows a plot graph. It takes stories and event patterns, never text."""

import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from storyplanner.planner.contracts.scorer import Scorer
from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.frames.inventory import Inventory
from storyplanner.planner.graph import PlotGraph, Step
from storyplanner.planner.language.sentences import sentence
from storyplanner.planner.language.verbs import nearest_verbs
from storyplanner.planner.rules.book import RuleBook
from storyplanner.planner.search.beam import Path, Search
from storyplanner.planner.search.goals import Pathfinder, Pattern
from storyplanner.planner.search.itinerary import Itinerary, Request
from storyplanner.planner.search.jury import Jury
from storyplanner.planner.search.proposal import Repertoire, can_act
from storyplanner.planner.story.context import Context
from storyplanner.planner.story.records import Event, Member
from storyplanner.planner.story.state import State

_SUPPORT_WINDOW = 12
_PARTS = {"subj": 6, "obj": 4, "iobj": 1, None: 0}  # how much each makes a story someone's
_TRIES = 5  # for a plot unlike the others


class Plotter:
    def __init__(
        self, inventory: Inventory, scorers: Sequence[Scorer], rules: RuleBook, blocked: Collection[str]
    ) -> None:
        self.inventory, self.rules, self.jury = inventory, rules, Jury(scorers)
        self.repertoire = Repertoire(inventory, rules, blocked)

    @cached_property
    def pathfinder(self) -> Pathfinder:
        return Pathfinder(self.inventory, self.rules, self.repertoire.usable)

    def grow(
        self, graph: PlotGraph, node: int, request: Request, plots: int, guests: Sequence[Member] = ()
    ) -> list[int]:
        """Add `plots` different plots from a node, with what else was considered, and return their last nodes.

        `guests` are those whom the request names but who haven't entered yet.
        """
        search = self._search(graph, node, request, guests)
        found: dict[tuple[Event, ...], Path] = {}
        for _ in range(plots * _TRIES):
            path = search.plot()
            found.setdefault(path.state.events, path)
            if len(found) == plots:
                break
        else:
            graph.notes.append(f"Only {len(found)} different plots can be made here, not {plots}.")
        nodes: dict[Path, int] = {}
        ends = [[self._add(graph, node, step, nodes) for step in path.history()][-1] for path in found.values()]
        for path in search.considered:
            self._add(graph, node, path, nodes)
        return ends

    def alternatives(
        self, graph: PlotGraph, node: int, request: Request, count: int, guests: Sequence[Member] = ()
    ) -> list[int]:
        """Add up to `count` next steps that a node doesn't have yet, and return them."""
        search = self._search(graph, node, request, guests)
        present = {self.rules.sense(event) for child in graph.successors(node) for event in graph.step(child).events}
        paths = search.advance([search.opening()], count + len(present))
        fresh = [path for path in paths if not path.events or self.rules.sense(path.events[0]) not in present]
        return [self._add(graph, node, path, {}) for path in fresh[:count]]

    def score(self, graph: PlotGraph, node: int, step: Step) -> dict[str, float]:
        """Return what the scorers make of a step that the writer gives."""
        state = self.rules.enter(self.state(graph, node), step.cast)
        if not step.events:
            return {}
        scores = self.jury.scores(
            [Context(state.events, state.cast)], [[self._familiar(e, graph) for e in step.events]]
        )
        return {spec: round(float(values.mean()), 4) for spec, values in scores.items()}

    def support(self, graph: PlotGraph, node: int) -> tuple[int, Event] | None:
        """Return the earlier event without which a step would score lowest, and its node."""
        earlier = [(n, event) for n in graph.path(node)[:-1] for event in graph.step(n).events][-_SUPPORT_WINDOW:]
        if not earlier or not graph.step(node).events:
            return None
        events, cast = [event for _, event in earlier], graph.cast(node)
        contexts = [Context((*events[:index], *events[index + 1 :]), cast) for index in range(len(events))]
        without = self.jury.verdict(self.jury.scores(contexts, [graph.step(node).events[:1]] * len(contexts)))
        return earlier[len(earlier) - 1 - int(np.argmin(without[::-1]))]

    def state(self, graph: PlotGraph, node: int) -> State:
        """Return the story state at a node."""
        state = State(())
        for step in map(graph.step, graph.path(node)):
            state = self.rules.enter(state, step.cast)
            for event in step.events:
                state = self.rules.after(state, self._familiar(event, graph))
        return state

    def _familiar(self, event: Event, graph: PlotGraph) -> Event:
        known = self.inventory.familiar(event, self.rules.knows)
        if event.verb not in self.inventory.verbs and not self.rules.knows(event.predicate):
            meaning = f"it is read as {known.verb!r}" if known != event else "it has no say in the plot"
            if (note := f"The pack doesn't know the verb {event.verb!r}, so {meaning}.") not in graph.notes:
                graph.notes.append(note)
        return known

    def _castable(self, pattern: Pattern, graph: PlotGraph) -> Pattern:
        """Return a goal that can be planned: a bare verb needs a frame to give it arguments."""
        if (word := self.repertoire.barred(pattern.event)) is not None and pattern.kept is None:
            raise StoryplannerError(
                f"{pattern.text!r} has {word!r}, which is on the block list. Lift it with --no-block."
            )
        if not pattern.bare:
            self._familiar(pattern.event, graph)
            return pattern
        plannable = {
            e.verb
            for e, usable in zip(self.inventory.events, self.repertoire.usable, strict=True)
            if usable and not e.modality
        }
        if pattern.event.verb in plannable:
            return pattern
        if not (near := nearest_verbs(pattern.event.verb, plannable)):
            raise StoryplannerError(
                f"The pack knows no verb like {pattern.text!r}. Write the event as a whole sentence."
            )
        graph.notes.append(f"The pack can't plan a bare {pattern.text!r}, so it aims for {near[0]!r}.")
        return Pattern(Event(near[0]), pattern.text)

    def _search(self, graph: PlotGraph, node: int, request: Request, guests: Sequence[Member]) -> Search:
        state = self.rules.enter(self.state(graph, node), guests)
        request = replace(
            request,
            via=[self._castable(pattern, graph) for pattern in request.via],
            goal=request.goal and self._castable(request.goal, graph),
        )
        rng = np.random.default_rng([graph.brief.random_seed, len(graph), zlib.crc32(graph.step(node).text.encode())])
        itinerary = Itinerary(request, self.repertoire, lambda: self.pathfinder)
        return Search(itinerary, self.jury, state, _protagonist(state), rng)

    def _add(self, graph: PlotGraph, start: int, path: Path, nodes: dict[Path, int]) -> int:
        """Return the node of a path whose parent has one, adding it unless the graph has that step already."""
        if path in nodes:
            return nodes[path]
        assert path.parent is not None
        parent = nodes.get(path.parent, start)
        cast, entered = path.state.cast, len(graph.cast(parent))
        kept = path.reached.kept if path.reached else None
        if kept is not None and kept.typed:
            text = kept.text
        else:
            before = graph.events(parent)
            met = {entity for event in before for entity in event.entities()}
            strangers = [member.id for member in cast[len(graph.step(0).cast) :] if member.id not in met]
            text = sentence(path.events[0], cast, before, graph.tense, strangers)
        step = Step(text, path.events, cast[entered:], typed=bool(kept and kept.typed), pinned=kept is not None)
        same = (n for n in graph.successors(parent) if graph.step(n).replace(pinned=step.pinned) == step)
        nodes[path] = next(same, None) or graph.add_step(parent, step, path.scores, round(path.gain, 4))
        return nodes[path]


def _protagonist(state: State) -> int | None:
    """Return the living character with most to do so far. A name, or being the subject, counts for more."""
    parts: Counter[int] = Counter()
    for event in state.events:
        for entity in event.entities():
            parts[entity] += _PARTS[event.role(entity)]

    def weight(member: Member) -> float:
        return parts[member.id] * (2 if member.named or member.person == 1 else 1) * (0.4 if member.plural else 1)

    best = max((member for member in state.cast if can_act(state, member)), key=weight, default=None)
    return None if best is None else best.id
