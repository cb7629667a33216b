"""Adds what searches find to a plot graph."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from storyplanner.planner.contracts.proposer import Proposer, Target
from storyplanner.planner.contracts.reader import Reader
from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.graph import PlotGraph
from storyplanner.planner.language.verbs import nearest_verbs
from storyplanner.planner.rules.audience import is_minor
from storyplanner.planner.rules.book import RuleBook
from storyplanner.planner.rules.constraints import Constraints
from storyplanner.planner.rules.words import WordList
from storyplanner.planner.search.beam import Search, Variety
from storyplanner.planner.search.goals import Goals
from storyplanner.planner.search.paths import Path
from storyplanner.planner.search.scorers import ScorerSet, context_of, with_newcomers
from storyplanner.planner.search.wishes import Wishes
from storyplanner.planner.story.brief import USUAL_SURPRISE
from storyplanner.planner.story.context import Context
from storyplanner.planner.story.records import Event
from storyplanner.planner.story.state import State
from storyplanner.planner.story.steps import Step

_SUPPORT_WINDOW = 12  # events among which a step's support is looked for
_SPARE_PASSES = 3  # searches that may find no new plot before a call gives up
_SHARED = 3  # two plots of one call share at most one event in this many
_DECIMALS = 4


@dataclass(frozen=True)
class Growth:
    """The parts that grow a graph. `verbs` are those that the scorers know."""

    proposers: Sequence[Sequence[Proposer]]  # each group fills in where those before it offer nothing
    scorers: ScorerSet
    rules: RuleBook
    blocked: WordList
    reader: Reader
    verbs: Collection[str]

    def plots(self, graph: PlotGraph, node: int, count: int, length: int, keep: Sequence[int] = ()) -> list[int]:
        """Add `count` different plots of `length` more steps, with what else was considered, and return their ends."""
        search = self._search(graph, node, length, keep)
        found = _different_plots(search, count, length)
        if not found:
            raise search.goals.missed(search.furthest.state, search.furthest.position, search.start.position)
        if len(found) < count:
            graph.note(f"Only {len(found)} different plots can be made here, not {count}.")
        nodes = {search.start: node}
        steps = [path for plot in found for path in plot.planned()]
        for path in (*steps, *(rival for step in steps for rival in step.rivals)):
            _add(graph, path, nodes)
        for note in filter(None, (path.note for path in found[0].planned())):
            graph.note(note)
        for text in graph.brief.avoid:
            if text not in search.constraints.avoided:
                graph.note(f"Nothing that was proposed matched {text!r}, so avoiding it changed nothing.")
        return [nodes[plot] for plot in found]

    def alternatives(self, graph: PlotGraph, node: int, count: int, length: int) -> list[int]:
        """Add up to `count` next steps that a node doesn't have yet, and return them."""
        search = self._search(graph, node, length, ())
        present = [graph.step(child) for child in graph.successors(node)]
        seen = set(map(self._likeness, present))
        used = {step.source for step in present if step.source and step.source.id}
        added: list[int] = []
        for path, *_ in search.advance([search.start], Variety(used=used), count + len(present)):
            if len(added) < count and (likeness := self._likeness(path.steps[-1])) not in seen:
                seen.add(likeness)
                added.append(_add(graph, path, {search.start: node}))
        return added

    def score(self, graph: PlotGraph, node: int, step: Step) -> dict[str, float]:
        """Return what the scorers make of a step that the writer gives."""
        if not step.events:
            return {}
        each_event = [step.replace(events=(self._familiar(event, graph),)) for event in step.events]
        context, events = with_newcomers(context_of(self.state(graph, node)), each_event)
        scores = self.scorers.scores([context], [events])
        return {spec: round(float(values.mean()), _DECIMALS) for spec, values in scores.items()}

    def support(self, graph: PlotGraph, node: int) -> tuple[int, Event] | None:
        """Return the earlier event without which a step would score lowest, and its node."""
        earlier = [(n, event) for n in graph.path(node)[:-1] for event in graph.step(n).events][-_SUPPORT_WINDOW:]
        if not earlier or not graph.step(node).events:
            return None
        events, cast = [event for _, event in earlier], graph.cast(node)
        contexts = [Context((*events[:index], *events[index + 1 :]), cast) for index in range(len(events))]
        without = self.scorers.verdict(self.scorers.scores(contexts, [graph.step(node).events[:1]] * len(contexts)))
        latest_first = without[::-1]
        return earlier[-1 - int(np.argmin(latest_first))]

    def state(self, graph: PlotGraph, node: int) -> State:
        """Return the story state at a node."""
        state = State(())
        for step in graph.steps(node):
            if step.typed:
                step = step.replace(events=tuple(self._familiar(event, graph) for event in step.events))
            state = self.rules.taken(state, step)
        return state

    def _familiar(self, event: Event, graph: PlotGraph) -> Event:
        """Return an event with the nearest verb that the scorers know, unless they or the rules know its own."""
        if event.verb in self.verbs or self.rules.knows(event.predicate):
            return event
        for verb in nearest_verbs(event.verb, self.verbs)[:1]:
            if verb != event.verb.partition(" ")[0]:
                graph.note(f"The scorers don't know the verb {event.verb!r}, so it is read as {verb!r}.")
            return event.replace(verb=verb)
        return event

    def _likeness(self, step: Step) -> str:
        """Return what two alternatives share if they are the same: their source, or else their sense."""
        if step.source and step.source.id:
            return step.text
        return self.rules.sense(step.events[0]) if step.events else step.text

    def _search(self, graph: PlotGraph, node: int, length: int, keep: Sequence[int]) -> Search:
        steps, brief, state = graph.steps(node), graph.brief, self.state(graph, node)
        if any(node not in graph.path(kept)[:-1] or kept not in graph.path(keep[-1]) for kept in keep):
            raise StoryplannerError(f"The steps to keep must come after step {node}, in order, on one path.")
        position = len(steps) - 1
        wishes = Wishes(self.reader, graph.cast(keep[-1] if keep else node), state.events, graph.tense)
        targets = wishes.targets(brief, steps[1:], [_kept(graph, kept) for kept in keep], position, position + length)
        known, guests = wishes.cast[: len(state.cast)], wishes.cast[len(state.cast) :]
        state = self.rules.enter(state, Step(cast=tuple(guests), changed=tuple(filter(is_minor, known))))
        constraints = Constraints(self.rules, brief.audience, self.blocked, list(map(wishes.unwanted, brief.avoid)))
        goals = Goals(targets, position + length, constraints)
        goals.check(state, position)
        rng = np.random.default_rng([brief.random_seed, len(graph), zlib.crc32(steps[-1].text.encode())])
        start = Path(state, graph.tense, position, steps)
        return Search(start, brief, goals, self.proposers, self.scorers, constraints, rng)


def _kept(graph: PlotGraph, node: int) -> Target:
    step = graph.step(node).replace(cast=(), pinned=True)
    return Target(step.text, len(graph.path(node)) - 1, step)


def _different_plots(search: Search, count: int, length: int) -> list[Path]:
    """Search until there are enough plots. They may be more alike only if no others can be found."""
    found: list[Path] = []
    variety = Variety(most_shared=length // _SHARED)
    for _ in range(count + _SPARE_PASSES):
        before = len(found)
        for plot in search.plots(replace(variety, leave_at=_leaving(search, length)), count - before):
            is_new = all(plot.steps != other.steps for other in found) and variety.used.isdisjoint(plot.sources())
            if is_new and variety.allows(plot) and len(found) < count:
                found.append(plot)
                variety.earlier.append(plot.topics)
                variety.used |= plot.sources()
                if not plot.sources():  # the others of this pass are its near copies
                    break
        if len(found) == count or not found:
            break
        if len(found) == before:
            variety = Variety(most_shared=length)
    return found


def _leaving(search: Search, length: int) -> int | None:
    """Return where runs are to be left for others, if anywhere. Above the usual surprise, that grows likelier."""
    chance = (search.brief.surprise - USUAL_SURPRISE) / (1 - USUAL_SURPRISE)
    if length < 2 or chance <= 0 or search.rng.random() >= chance:
        return None
    return search.start.position + length // 2


def _add(graph: PlotGraph, path: Path, nodes: dict[Path, int]) -> int:
    """Return the node of a path whose parent has one, adding it unless the graph has that step already."""
    if path not in nodes:
        assert path.parent is not None
        parent, step = nodes[path.parent], path.steps[-1]
        same = (child for child in graph.successors(parent) if graph.step(child).replace(pinned=step.pinned) == step)
        nodes[path] = next(same, None) or graph.add_step(parent, step, path.scores, round(path.gain, _DECIMALS))
    return nodes[path]
