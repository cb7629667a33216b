"""Measures generated plots, beside four baselines, on the openings of unseen stories."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from storyplanner.eval import baselines
from storyplanner.eval.baselines import Plot
from storyplanner.eval.judges import Judges
from storyplanner.eval.report import Report, Result
from storyplanner.eval.sampling import at_most
from storyplanner.eval.statistics import bootstrap, by_document, paired_p
from storyplanner.planner import (
    Event,
    Member,
    RuleBook,
    Scorer,
    Scores,
    Story,
    StoryplannerError,
    masked,
    mentioned,
    renumbered,
    sentence,
    short_hash,
    things,
    topic,
    track,
)

# Given a seed, a number of plots and a bare verb to end on or None, it returns the plots.
Generate = Callable[[Story, int, str | None], Sequence[Plot]]

LENGTH = 8
_SEED_EVENTS = 3
_LINE_UP = 10
_STAND_INS = {
    "female": ("Ann", "Sue", "Eve", "Kim"),
    "male": ("Tom", "Bob", "Joe", "Max"),
    "": ("Pat", "Lee", "Jo", "Al"),
}


def openings(stories: Iterable[Story], count: int, seed: int) -> list[tuple[Story, Plot]]:
    """Return seeds with their real continuations: the first sentences that hold three events, and the next eight.

    Only what a plot could tell counts as an event here: one that is narrated as a fact, and has a character in it.
    """
    found = []
    for story in stories:
        events = [
            e
            for e in story.events
            if not (e.quoted or e.modality or e.clause) and any(story.cast[i].animate for i in e.entities())
        ]
        events = [e for index, e in enumerate(events) if not (index and e.shares_verb(events[index - 1]))]
        cut = (
            sum(event.sentence <= events[_SEED_EVENTS - 1].sentence for event in events) if len(events) > LENGTH else 0
        )
        if cut and len(events) >= cut + LENGTH:
            order = mentioned(events[: cut + LENGTH])
            cast, ids = renumbered(story.cast, order), {old: new for new, old in enumerate(order)}
            told = [masked(event, ids.__getitem__, cast).replace(tense=event.tense) for event in events[: cut + LENGTH]]
            entered = len(mentioned(told[:cut]))
            cast = tuple(
                m.replace(owner=None) if m.owner is not None and m.owner > max(m.id, entered - 1) else m for m in cast
            )
            found.append(
                (story.replace(cast=cast[:entered], events=tuple(told[:cut]), sentences=()), Plot(told[cut:], cast))
            )
    return list(at_most(found, count, random.Random(seed)))


def _anonymous(cast: Sequence[Member]) -> list[Member]:
    """Return the cast with the same few names in every story, so that a name can't tie a plot to its seed."""
    used: Counter[str] = Counter()
    hidden = []
    for member in cast:
        if member.named or " and " in member.name:
            gender = member.gender if member.gender in _STAND_INS else ""
            name = (
                _STAND_INS[gender][used[gender] % 4]
                if member.animate and not member.plural
                else "others"
                if member.animate
                else "place"
            )
            used[gender] += name[0].isupper()
            member = member.replace(name=name, named=name[0].isupper())
        hidden.append(member)
    return hidden


def _sentences(seed: Story, events: Sequence[Event], cast: Sequence[Member], pronouns: bool = True) -> list[str]:
    """Without `pronouns` each sentence stands alone, so that a shuffle can't be told by its pronouns and articles."""
    hidden, told = _anonymous(cast), [*seed.events, *events]
    return [
        sentence(event, hidden, told[:index] if pronouns else (), "present")
        for index, event in enumerate(told)
        if index >= len(seed.events)
    ]


def _opening_text(seed: Story) -> str:
    return " ".join(_sentences(Story(""), seed.events, seed.cast))


def _nouns(events: Sequence[Event], cast: Sequence[Member]) -> list[str]:
    roles = [cast[i].noun for event in events for i in event.entities() if not cast[i].named and cast[i].noun]
    return [word for event in events for word in things(event)] + roles


@dataclass
class PlotHarness:
    generate: Generate
    frames: baselines.FrameCounts  # those that may be planned
    rules: RuleBook
    ppmi: Scorer | None
    judges: Judges
    random_seed: int = 0

    def run(self, cases: Sequence[tuple[Story, Plot]], goals: int) -> Report:
        """Return a row for each measure of each system, named "measure: system"."""
        if len(cases) < 2:
            raise StoryplannerError(
                f"`eval plots` needs at least two stories with {_SEED_EVENTS + LENGTH} events or more."
            )
        rng, seeds = random.Random(self.random_seed), [seed for seed, _ in cases]
        calls = [self.generate(seed, 2, None) for seed in track(seeds, "Planning", unit="seeds")]
        systems = {
            "planner": [plots[0] for plots in calls],
            "real": [real for _, real in cases],
            "random": [baselines.random_events(seed, LENGTH, self.frames, rng) for seed in seeds],
            "echo": [baselines.echoes(seed, LENGTH, self.frames, rng) for seed in seeds],
        }
        if self.ppmi is not None:
            systems["greedy ppmi"] = [baselines.greedy(seed, LENGTH, self.frames, self.ppmi) for seed in seeds]
        measures: dict[str, Callable[[Sequence[Story], Sequence[Plot]], Scores]] = {
            "repeated steps": _repeats,
            "relevance": self._relevance,
            "steps that echo the seed": _echoes,
            "order": self._order,
            "plots with the commonest event": _commonest,
        }
        results = []
        for measure, compute in measures.items():
            results += _rows(measure, {name: compute(seeds, plots) for name, plots in systems.items()})
        shared = [max((_shared(a, b) for a, b in combinations(plots, 2)), default=0) for plots in calls]
        results += _rows("events shared within a call", {"planner": np.array(shared)})
        results[-1].extra["most"] = round(100 * max(shared), 1)
        results += self._goals(seeds, systems["planner"], goals)
        judges = "+".join(self.judges.names)
        signature = f"plots|seed:{self.random_seed}|n:{len(cases)}|judges:{judges}|data:{short_hash(cases)}"
        return Report("plots", signature, len(cases), results, "percent")

    def _relevance(self, seeds: Sequence[Story], plots: Sequence[Plot]) -> Scores:
        """Whether the encoder picks a plot's own seed out of ten."""
        texts = [" ".join(_sentences(seed, *plot)) for seed, plot in zip(seeds, plots, strict=True)]
        similarity = self.judges.embed(texts) @ self.judges.embed(list(map(_opening_text, seeds))).T
        rng = np.random.default_rng(self.random_seed)
        others = [rng.permutation(np.delete(np.arange(len(seeds)), n))[: _LINE_UP - 1] for n in range(len(seeds))]
        return np.array([float(row[n] > row[others[n]].max()) for n, row in enumerate(similarity)])

    def _order(self, seeds: Sequence[Story], plots: Sequence[Plot]) -> Scores:
        """Whether the language model prefers a plot to a shuffle of it. A tie counts a half."""
        rng, pairs = random.Random(self.random_seed), []
        for seed, plot in zip(seeds, plots, strict=True):
            told = _sentences(seed, *plot, pronouns=False)
            pairs += [(_opening_text(seed), " ".join(order)) for order in (told, rng.sample(told, len(told)))]
        gaps = -np.diff(self.judges.log_probabilities(pairs).reshape(-1, 2))[:, 0]
        return np.where(np.abs(gaps) < 1e-3, 0.5, gaps > 0)

    def _goals(self, seeds: Sequence[Story], unsteered: Sequence[Plot], count: int) -> list[Result]:
        """Aim for each of the commonest verbs, and see how much the steps before it raise its log probability."""
        verbs: Counter[str] = Counter()
        for frame, times in self.frames.items():
            if not frame.adjective and not frame.modality:
                verbs[frame.verb] += int(times)
        reached, pairs = [], []
        for number, (verb, _) in enumerate(track((+verbs).most_common(count), "Aiming", unit="goals")):
            seed, other = seeds[number % len(seeds)], unsteered[number % len(seeds)]
            try:
                plot = self.generate(seed, 1, verb)[0]
            except StoryplannerError:
                reached.append(False)
                continue
            goal = plot.events[-1]
            reached.append(goal.verb == verb and len(plot.events) == LENGTH)
            ending = _sentences(seed, [goal], plot.cast, pronouns=False)[0]
            for events, cast in (((), plot.cast), (plot.events[:-1], plot.cast), (other.events[:-1], other.cast)):
                kept = [
                    event
                    for event in events
                    if self.rules.sense(event) != self.rules.sense(goal) and event.verb != verb
                ]
                pairs.append((" ".join([_opening_text(seed), *_sentences(seed, kept, cast)]), ending))
        results = _rows("goal reached", {"planner": np.array(reached, dtype=float)}) if reached else []
        if pairs:
            alone, *after = self.judges.log_probabilities(pairs).reshape(-1, 3).T
            gains = dict(zip(("planner", "unsteered"), after - alone, strict=True))
            results += _rows("lead-up in nats", gains, scale=1)
        return results


def _rows(measure: str, systems: dict[str, Scores], scale: float = 100) -> list[Result]:
    rows = []
    for name, values in systems.items():
        rows.append(Result(f"{measure}: {name}", *bootstrap(by_document(values, range(len(values))), scale=scale)))
        if name != "planner":
            rows[-1].against, rows[-1].p = "planner", paired_p(values, systems["planner"], range(len(values)))
    return rows


def _repeats(seeds: Sequence[Story], plots: Sequence[Plot]) -> Scores:
    return np.array([1 - len({(topic(e), *e.entities()) for e in plot.events}) / LENGTH for plot in plots])


def _echoes(seeds: Sequence[Story], plots: Sequence[Plot]) -> Scores:
    """The share of steps with a common noun that the seed has."""
    known = [set(_nouns(seed.events, seed.cast)) for seed in seeds]
    return np.array(
        [
            np.mean([not nouns.isdisjoint(_nouns([e], p.cast)) for e in p.events])
            for nouns, p in zip(known, plots, strict=True)
        ]
    )


def _commonest(seeds: Sequence[Story], plots: Sequence[Plot]) -> Scores:
    topics = [dict.fromkeys(map(topic, plot.events)) for plot in plots]
    ((commonest, _),) = Counter(name for names in topics for name in names).most_common(1)
    return np.array([float(commonest in names) for names in topics])


def _shared(first: Plot, second: Plot) -> float:
    return len(set(map(topic, first.events)) & set(map(topic, second.events))) / LENGTH
