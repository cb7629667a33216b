"""Beam search for a plot, with seeded randomness. A step's total is the scorers' verdict plus the terms of `taste`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from storyplanner.planner.contracts.scorer import Scores
from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.frames.casting import Casting
from storyplanner.planner.search.goals import Pattern
from storyplanner.planner.search.itinerary import Itinerary
from storyplanner.planner.search.jury import Jury
from storyplanner.planner.search.proposal import Stage
from storyplanner.planner.search.taste import WEIGHTS, WINDOW, Taste
from storyplanner.planner.story.context import Context
from storyplanner.planner.story.recasting import bind
from storyplanner.planner.story.records import Event, Member, topic
from storyplanner.planner.story.state import State

BEAM = 3
_BUDGET, _BLIND_BUDGET = 40, 120  # candidates for each path, with and without a scorer that proposes
_SHORTLIST = 10
_RUNNERS_UP = 2  # kept in the graph beside each step of a plot


@dataclass(frozen=True, eq=False)
class Path:
    """A plot so far, linked back through its steps."""

    state: State
    targets: tuple[Pattern, ...] = ()  # waypoints and goal that are still to come
    parent: "Path | None" = None
    events: tuple[Event, ...] = ()
    newcomer: Member | None = None
    reached: Pattern | None = None
    scores: dict[str, float] = field(default_factory=dict)
    gain: float = 0.0
    total: float = 0.0
    steps: int = 0
    shared: tuple[int, ...] = ()  # how many events it has in common with each earlier plot

    @property
    def earlier(self) -> State | None:
        """The state before the last step. What it lacks is news."""
        return None if self.parent is None else self.parent.state

    def history(self, most: int | None = None) -> list["Path"]:
        """Return the paths that end at each step so far, or at the last `most` of them."""
        paths = [self]
        while paths[-1].parent is not None and len(paths) - 1 != most:
            paths.append(paths[-1].parent)
        return paths[-2::-1]


@dataclass
class _Option:
    path: Path
    casting: Casting
    gain: float
    target: Pattern | None = None
    scores: dict[str, float] = field(default_factory=dict)


class Search:
    """One call's searches from one state. Each plot is kept apart from those that came before it."""

    def __init__(
        self,
        itinerary: Itinerary,
        jury: Jury,
        start: State,
        lead: int | None,
        rng: np.random.Generator,
    ) -> None:
        repertoire, request = itinerary.repertoire, itinerary.request
        self.repertoire, self.itinerary, self.jury = repertoire, itinerary, jury
        self.rules, self.inventory = repertoire.rules, repertoire.inventory
        self.start, self.lead, self.request, self.rng = start, lead, request, rng
        self.earlier: list[set[str]] = []
        self.considered: list[Path] = []
        rated = jury.ratings([self._context(start, None)], self.inventory.events)
        self.taste = Taste(repertoire, start, None if rated is None else rated[0], request.surprise)
        extras = [Member(len(start.cast) + n, "someone") for n in range(3)]
        actors = extras if lead is None else [start.cast[lead], *extras]
        favoured = jury.screen(self._context(start, None, *extras), self.inventory.events, actors)
        self._favoured = 0 if favoured is None else favoured
        self._lead_ups: dict[Event, Scores] = {}

    def plot(self) -> Path:
        """Return the best plot found. Raises `StoryplannerError`, with the reason, if there is none."""
        beam, shortlisted = [self.opening()], []
        for _ in range(self.request.length):
            ranked = self.advance(beam, BEAM)
            shortlisted.append(ranked)
            # Paths that end alike would go on alike, and waste the beam.
            unlike = {self.rules.sense(path.events[0]) if path.events else "": path for path in reversed(ranked)}
            beam = [path for path in ranked if path in unlike.values() or path.reached][:BEAM]
        history = beam[0].history()
        for step, ranked in zip(history, shortlisted, strict=True):
            rivals = [path for path in ranked if path.parent is step.parent and path is not step]
            self.considered += rivals[:_RUNNERS_UP]
        self.earlier.append({topic(event) for path in history if not path.reached for event in path.events})
        self.taste.tire_of(self.earlier[-1])
        return beam[0]

    def advance(self, beam: Sequence[Path], width: int) -> list[Path]:
        """Return a beam's best continuations, best first. If there are none, tastes are loosened, but never rules."""
        for desperate in (False, True):
            if paths := self._choose(self._options(beam, desperate, width), width, desperate):
                return paths
        made = self.request.done + beam[0].steps
        wanted = f" on the way to {beam[0].targets[0].text!r}" if beam[0].targets else ""
        raise StoryplannerError(
            f"The plot can't go on past step {made}{wanted}: no event that the pack knows is both new and allowed by "
            "the story rules. Ask for fewer steps, avoid less, or train on more stories."
        )

    def opening(self) -> Path:
        """Return the path before any step. Raises `StoryplannerError` if a goal can't be met."""

        def stage(state: State) -> Stage:
            return Stage(self.repertoire, state, self.lead, 0, self.request.avoid, (), True, self.taste.setting)

        start, targets = self.itinerary.settle(self.start, stage, self.rng)
        return Path(start, tuple(targets), shared=(0,) * len(self.earlier))

    def _lead_up(self, target: Event, cast: tuple[Member, ...]) -> Scores:
        if target not in self._lead_ups:
            related = self.jury.ratings([Context((target,), cast)], self.inventory.events)
            self._lead_ups[target] = self.inventory.preceding(target) + (0 if related is None else 0.5 * related[0])
        return self._lead_ups[target]

    def _progress(self, path: Path) -> float:
        return (self.request.done + path.steps + 1) / (self.request.done + self.request.length)

    def _context(self, state: State, progress: float | None, *newcomers: Member) -> Context:
        return Context(state.events[-WINDOW:], (*state.cast, *newcomers), progress=progress)

    def _options(self, beam: Sequence[Path], desperate: bool, width: int) -> list[_Option]:
        progress = self._progress(beam[0])
        standing = self.taste.of_frames(progress, desperate)
        standing += self.rng.gumbel(size=len(standing)) * (0.1 + self.request.surprise)
        rated = self.jury.ratings([self._context(path.state, progress) for path in beam], self.inventory.events)
        options: list[list[_Option]] = []
        for index, path in enumerate(beam):
            follows = self.taste.following(path.state)
            own = standing + WEIGHTS.follows * follows + self.taste.dwelling(path.state, self.request.done + path.steps)
            if path.targets:
                lead_up = self._lead_up(path.targets[0].event, path.state.cast)
                own = own + WEIGHTS.lead_up * (0.3 + 0.7 * progress) * lead_up
            budget = max(_BLIND_BUDGET if rated is None else _BUDGET, 6 * width)
            ratings = (
                own + self.taste.answering(path.state, path.earlier) + (follows if rated is None else rated[index])
            )
            options.append(list(self._proposed(path, own, ratings + self._favoured, budget, desperate)))
        return self._scored(beam, options, progress)

    def _proposed(self, path: Path, own: Scores, ratings: Scores, budget: int, desperate: bool) -> Iterator[_Option]:
        request, state, progress = self.request, path.state, self._progress(path)
        typical = float(np.sort(own)[-min(budget, len(own))]) if len(own) else 0.0
        typical = typical if math.isfinite(typical) else 0.0
        slack, needed = self.itinerary.slack(state, path.targets, request.length - path.steps)
        if (
            path.targets
            and needed is path.targets[0].event
            and (slack == 0 or self.itinerary.is_due(path.steps, len(path.targets)))
        ):
            yield _Option(path, Casting(needed, None, 0), typical + 5, path.targets[0])
            return
        stage = Stage(
            self.repertoire,
            state,
            self.lead,
            request.done + path.steps,
            request.avoid,
            {name for target in path.targets for name in (self.rules.sense(target.event), target.event.verb)} - {"be"},
            desperate or (progress <= 0.65 and len(state.cast) - len(self.start.cast) < 2 + path.steps // 6),
            self.taste.setting,
            **({"memory": 2} if desperate else {}),
        )
        if path.targets and needed is not None and needed is not path.targets[0].event:
            ways = [
                e
                for e in self.itinerary.pathfinder().first_steps(state, path.targets[0].event)
                if stage.permits(e) and stage.is_fresh(e, self.rules.sense(e))
            ]
            for event in dict.fromkeys([needed, *ways[:12]]):
                yield _Option(path, Casting(event, None, 0), typical + 2 / (1 + slack))
        for number, casting in stage.candidates(ratings, budget, desperate):
            yield _Option(
                path, casting, float(own[number]) + self.taste.of_casting(stage, casting, path.earlier, progress)
            )

    def _scored(self, beam: Sequence[Path], options: list[list[_Option]], progress: float) -> list[_Option]:
        contexts, offered = [], []
        for path, its in zip(beam, options, strict=True):
            # Would-be newcomers all have the next id, so for scoring each gets one of their own.
            cast = path.state.cast
            newcomers = dict.fromkeys(filter(None, (option.casting.newcomer for option in its)))
            ids = {member: member.replace(id=len(cast) + n) for n, member in enumerate(newcomers)}
            contexts.append(self._context(path.state, progress, *ids.values()))
            offered.append(
                [
                    c.event if c.newcomer is None else bind(c.event, [*cast, ids[c.newcomer]])
                    for c in (o.casting for o in its)
                ]
            )
        flat = [option for its in options for option in its]
        if flat:
            scores = self.jury.scores(contexts, offered)
            columns = {spec: np.round(values, 4).tolist() for spec, values in scores.items()}
            for index, (option, verdict) in enumerate(zip(flat, self.jury.verdict(scores).tolist(), strict=True)):
                option.gain += WEIGHTS.verdict * verdict
                option.scores = {spec: column[index] for spec, column in columns.items()}
        return sorted(flat, key=lambda option: -option.path.total - option.gain)

    def _taken(self, option: _Option, desperate: bool) -> Path | None:
        """Return the path that an option makes, or None if it spoils the plot."""
        path, (event, newcomer, _), target = option.path, option.casting, option.target
        state = before = self.rules.enter(path.state, [] if newcomer is None else [newcomer])
        events = (event,) if target is None or target.kept is None else target.kept.events
        for each in events:
            state = self.rules.after(state, each)
        progress, targets = self._progress(path), path.targets[target is not None :]
        shared = tuple(
            n + (target is None and topic(event) in its) for n, its in zip(path.shared, self.earlier, strict=True)
        )
        if target is None:
            if (
                progress < 1
                and self.lead is not None
                and state.holds("dead", self.lead)
                and not before.holds("dead", self.lead)
            ):
                return None
            if not desperate and any(3 * count > self.request.length for count in shared):
                return None
        if targets and self.itinerary.slack(state, targets, self.request.length - path.steps - 1)[0] < 0:
            return None
        gain = option.gain + self.taste.of_change(
            [*(past.state for past in path.history(WINDOW)), before], state, progress
        )
        return Path(
            state,
            targets,
            path,
            events,
            newcomer,
            target,
            option.scores,
            gain,
            path.total + gain,
            path.steps + 1,
            shared,
        )

    def _choose(self, options: Sequence[_Option], width: int, desperate: bool) -> list[Path]:
        shortlist: dict[tuple[Path, str], Path] = {}
        for option in options:
            key = (option.path, self.rules.sense(option.casting.event))
            if key not in shortlist and (path := self._taken(option, desperate)) is not None:
                shortlist[key] = path
                if len(shortlist) >= _SHORTLIST + width:
                    break
        paths = list(shortlist.values())
        order = np.argsort(-self._outlook(paths) - [path.total for path in paths], kind="stable")
        return [paths[index] for index in order]

    def _outlook(self, paths: Sequence[Path]) -> Scores:
        """Return how well each path stops here if it must, or else how much it makes the next target likelier."""
        outlook = np.zeros(len(paths))
        if paths and paths[0].steps == self.request.length:
            return self.jury.endings([self._context(path.state, None) for path in paths])
        aiming = [index for index, path in enumerate(paths) if path.targets]
        if len(aiming) > 1:
            contexts = [self._context(paths[index].state, None) for index in aiming]
            scores = self.jury.scores(contexts, [[paths[index].targets[0].event] for index in aiming])
            outlook[aiming] = WEIGHTS.lead_up * self.jury.verdict(scores)
        return outlook
