"""Beam search over runs of steps. Paths of one length compete, however many runs each is made of."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from storyplanner.planner.contracts.answers import proposals
from storyplanner.planner.contracts.proposer import Proposal, Proposer, Situation
from storyplanner.planner.contracts.scorer import Scores
from storyplanner.planner.rules.constraints import Constraints, Objection
from storyplanner.planner.search.goals import Goals
from storyplanner.planner.search.paths import Path
from storyplanner.planner.search.ranking import Terms, totals
from storyplanner.planner.search.scorers import FrameRater, ScorerSet, context_of, with_newcomers
from storyplanner.planner.story.brief import Brief
from storyplanner.planner.story.records import gist
from storyplanner.planner.story.steps import Source, Step

BEAM = 3
_RIVALS = 2  # kept in the graph beside the first step of each run
_DECIMALS = 4


@dataclass
class Variety:
    """What keeps a plot from being like others, or from following one run."""

    earlier: list[frozenset[str]] = field(default_factory=list)  # the topics of each earlier plot
    most_shared: int = 0
    used: set[Source] = field(default_factory=set)
    leave_at: int | None = None  # a position after which every run is left

    def allows(self, path: Path) -> bool:
        return all(len(path.topics & topics) <= self.most_shared for topics in self.earlier)


class _Run(NamedTuple):
    """As much of a proposal as can be taken."""

    paths: list[Path]
    fit: float
    is_broken: bool


@dataclass
class Search:
    """Searches from one point of a story. `proposers` are asked a group at a time, until one has something to offer."""

    start: Path
    brief: Brief
    goals: Goals
    proposers: Sequence[Sequence[Proposer]]
    scorers: ScorerSet
    constraints: Constraints
    rng: np.random.Generator
    furthest: Path = field(init=False)  # where a search that found nothing got stuck

    def __post_init__(self) -> None:
        self.furthest = self.start
        protagonist = self.start.state.protagonist(self.start.state.events)
        self._rater = FrameRater(self.scorers, self.start.state, protagonist)

    def plots(self, variety: Variety, count: int) -> list[Path]:
        """Return the finished plots that one pass finds, best first."""
        waiting: defaultdict[int, list[Path]] = defaultdict(list, {self.start.position: [self.start]})
        finished = waiting[self.goals.end]
        for position in range(self.start.position, self.goals.end):
            best = max(map(self._mean, finished), default=-np.inf)
            if beam := self._beam([path for path in waiting.pop(position, []) if self._mean(path) > best]):
                self.furthest = beam[0]
                for run in self.advance(beam, variety, count):
                    waiting[run[-1].position].append(run[-1])
        return sorted(finished, key=lambda path: -path.total)

    def advance(self, beam: Sequence[Path], variety: Variety, count: int) -> list[list[Path]]:
        """Return the runs that can follow some paths of one length, best first."""
        runs = [run for path in beam for run in self._runs(path, variety, count)]
        if not runs:
            return []
        terms = Terms(
            follows=self._follows(runs),
            leads_on=self._leads_on([run.paths[-1] for run in runs]),
            fit=np.array([run.fit for run in runs]),
            is_prose=np.array([bool(run.paths[0].offered.text) for run in runs]),
            is_broken=np.array([run.is_broken for run in runs]),
        )
        gains = totals(terms, self.brief, self.rng)
        for run, gain in zip(runs, gains.tolist(), strict=True):
            for path in run.paths:
                assert path.parent is not None
                path.gain, path.total = gain, path.parent.total + gain
        ranked = [runs[index].paths for index in np.argsort(-gains, kind="stable")]
        for parent in beam:
            firsts = [paths[0] for paths in ranked if paths[0].parent is parent]
            for first in firsts:
                first.rivals = [rival for rival in firsts[: _RIVALS + 1] if rival is not first][:_RIVALS]
        return ranked

    def _mean(self, path: Path) -> float:
        steps = path.position - self.start.position
        return path.total / steps if steps else np.inf

    def _beam(self, paths: Sequence[Path]) -> list[Path]:
        """Return the best few. Those that end alike would go on alike, and waste the beam."""
        unlike: dict[object, Path] = {}
        for path in sorted(paths, key=lambda path: -path.total):
            events = () if path.is_target else path.offered.events
            unlike.setdefault(self.constraints.rules.sense(events[0]) if events else path, path)
        return nlargest(BEAM, unlike.values(), key=lambda path: path.total)

    def _runs(self, path: Path, variety: Variety, count: int) -> list[_Run]:
        for offered in self._offers(path, variety, count):
            if runs := [run for proposal in offered if (run := self._run(path, proposal, variety))]:
                return runs
        return []

    def _offers(self, path: Path, variety: Variety, count: int) -> Iterator[list[Proposal]]:
        """Yield what each group of proposers offers. A target that is due needs none, or is told if they fail."""
        target = self.goals.at(path.position + 1)
        if target is None or target.step is None:
            situation = self._situation(path, variety.used | self._left(path, variety))
            for group in self.proposers:
                yield [proposal for proposer in group for proposal in proposals(proposer, situation, count)]
        if target is not None:
            yield [Proposal.of(step) for step in self.goals.tellings(target, path.state)]

    @staticmethod
    def _left(path: Path, variety: Variety) -> set[Source]:
        """Return what a path was made to leave, so that it doesn't go straight back."""
        return path.sources() if path.position == variety.leave_at else set()

    def _situation(self, path: Path, used: Collection[Source]) -> Situation:
        return Situation(
            steps=path.steps,
            state=path.state,
            tense=path.tense,
            left=self.goals.end - path.position,
            brief=self.brief,
            targets=self.goals.after(path.position),
            used=used,
            rng=self.rng,
            rules=self.constraints.rules,
            allows=partial(self._allows, path),
            rate=partial(self._rater.rate, context_of(path.state, self._progress(path))),
        )

    def _run(self, path: Path, proposal: Proposal, variety: Variety) -> _Run | None:
        paths: list[Path] = []
        for step in proposal.steps:
            target = self.goals.at(path.position + 1)
            if paths and (path.position == variety.leave_at or (target and target.step)):
                break
            objection = self._objection(path, step)
            if objection and objection.of_content:
                return None
            path = path.then(step, self.constraints.rules.taken(path.state, step), target is not None)
            if objection or not variety.allows(path) or not self.goals.are_in_reach(path.state, path.position):
                return _Run(paths, proposal.fit, True) if paths else None
            path.note = proposal.note
            paths.append(path)
        return _Run(paths, proposal.fit, False)

    def _allows(self, path: Path, *steps: Step) -> bool:
        if len(steps) == 1:
            return self._objection(path, steps[0]) is None
        run = self._run(path, Proposal(steps), Variety())
        return run is not None and not run.is_broken

    def _objection(self, path: Path, step: Step) -> Objection | None:
        target = self.goals.at(path.position + 1)
        if target is not None:
            return self.goals.objection(target, path.state, step)
        if step.text:
            is_repeat = any(step.text == earlier.text for earlier in path.steps)
        else:
            is_repeat = gist(step.events[0]) in path.state.gists
        if is_repeat or self.goals.is_told_early(step, path.position):
            return Objection("the story has it elsewhere", False)
        binding_only = bool(step.text) or self.goals.is_pressed(path.state, path.position)
        return self.constraints.objection(path.state, step, binding_only=binding_only)

    def _progress(self, path: Path) -> float:
        return (path.position + 1) / self.goals.end

    def _follows(self, runs: Sequence[_Run]) -> Scores:
        """Score every step, note its scores on it, and return the verdict on each run's mean."""
        by_parent: defaultdict[Path, list[Path]] = defaultdict(list)
        for path in (path for run in runs for path in run.paths):
            assert path.parent is not None
            by_parent[path.parent].append(path)
        asked = [
            with_newcomers(context_of(parent.state, self._progress(parent)), [path.offered for path in paths])
            for parent, paths in by_parent.items()
        ]
        scores = self.scorers.scores([context for context, _ in asked], [events for _, events in asked])
        rows = {path: row for row, path in enumerate(path for paths in by_parent.values() for path in paths)}
        shown = {spec: np.round(values, _DECIMALS).tolist() for spec, values in scores.items()}
        for path, row in rows.items():
            path.scores = {spec: values[row] for spec, values in shown.items()}
        order = [rows[path] for run in runs for path in run.paths]
        lengths = np.array([len(run.paths) for run in runs])
        starts = np.cumsum(lengths) - lengths
        means = {spec: np.add.reduceat(values[order], starts) / lengths for spec, values in scores.items()}
        return self.scorers.verdict(means)

    def _leads_on(self, paths: Sequence[Path]) -> Scores:
        """Return the verdict on stopping, for paths at the end, and on the next target for those before one."""
        values = np.zeros(len(paths))
        if ended := [index for index, path in enumerate(paths) if path.position == self.goals.end]:
            values[ended] = self.scorers.endings([context_of(paths[index].state) for index in ended])
        aims = {index: event for index, path in enumerate(paths) if (event := self.goals.next_event(path.position))}
        if len(aims) > 1:
            scores = self.scorers.scores([context_of(paths[i].state) for i in aims], [[aim] for aim in aims.values()])
            values[list(aims)] = self.scorers.verdict(scores)
        return values
