"""A weighted sum of the pack's other scorers, with weights for each task.

    s(c) = sum over scorers i of w[task, i] * association_i(c)

The weights, which take in each scorer's scale, maximise the likelihood of the right choices under a softmax, on
questions from the stories that training held out. A scorer joins only if it adds to that likelihood, so one that adds
nothing is never loaded. With too few questions the weights come from the pack that training started from, or are equal.
"""

import copy
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np

from storyplanner.planner import (
    Candidates,
    Context,
    Event,
    Options,
    Register,
    Scorer,
    Scores,
    StoryplannerError,
    Term,
    Training,
    Trial,
    associations,
    end_scores,
    hookimpl,
    ratings,
    story_scores,
    track,
)
from storyplanner.plugins.scorers.tables import Array

Weights = dict[Term, dict[str, float]]

PLANNING = "planning"
ENDING = "planning/end"
_FEWEST_QUESTIONS = 100
_LEAST_GAIN = 0.002  # nats a question
_LEAST_PLANNING_GAIN = 0.01  # more, since a writer waits for every part to load and to answer
_LEAST_TOTAL_GAIN = 3.0  # nats in all, which chance seldom gives


class BlendOptions(Options, frozen=True):
    parts: str = ""  # names joined by "+"; by default, every other scorer in the pack


def _softmax_fit(features: Array, answers: Array) -> tuple[Array, float]:
    """Return the weights, and the loss in nats, for features of questions by choices by scorers."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    chosen = features[np.arange(len(answers)), answers].sum(axis=0)

    def loss(weights: Array) -> tuple[float, Array]:
        logs = log_softmax(features @ weights, axis=1)
        gradient = np.tensordot(np.exp(logs), features, 2) - chosen + weights
        return float(weights @ weights / 2 - logs[np.arange(len(answers)), answers].sum()), gradient

    result = minimize(loss, np.zeros(features.shape[2]), jac=True, method="L-BFGS-B")
    return result.x, float(result.fun)


def fit_weights(columns: Mapping[tuple[Term, str], Scores], answers: Array, least: float = _LEAST_GAIN) -> Weights:
    """Fit all the columns, then drop the least useful for as long as the fit hardly suffers."""
    scales = {key: float(np.sqrt(values.var(axis=1).mean())) for key, values in columns.items()}
    keys = [key for key, scale in scales.items() if scale > 1e-9]

    def fit(keys: Sequence[tuple[Term, str]]) -> tuple[Array, float]:
        return _softmax_fit(np.stack([columns[key] / scales[key] for key in keys], axis=2), answers)

    while len(keys) > 1:
        losses = [fit([other for other in keys if other != key])[1] for key in keys]
        if min(losses) - fit(keys)[1] > max(least * len(answers), _LEAST_TOTAL_GAIN):
            break
        del keys[int(np.argmin(losses))]
    weights: Weights = {}
    for (term, spec), weight in zip(keys, fit(keys)[0] if keys else (), strict=True):
        weights.setdefault(term, {})[spec] = round(float(weight) / scales[term, spec], 5)
    return weights


class Blend(Scorer):
    """The pack's other scorers, weighted for each task."""

    adapts = True
    options = BlendOptions()
    task = PLANNING
    weights: dict[str, Weights]

    @property
    def requires(self) -> Sequence[str]:  # type: ignore[override]
        return self.options.parts.split("+") if self.options.parts else ["*"]

    def fit(self, training: Training) -> None:
        inherited = training.start.weights if isinstance(training.start, Blend) else {}
        self.weights = {}
        for task, build in track(training.trials.items(), "Blending", unit="tasks"):
            trial = build()
            if len(trial.answers) >= _FEWEST_QUESTIONS:
                least = _LEAST_PLANNING_GAIN if task in (PLANNING, ENDING) else _LEAST_GAIN
                self.weights[task] = fit_weights(self._columns(task, trial), trial.answers, least)
            elif task in inherited:
                self.weights[task] = {
                    term: {spec: weight for spec, weight in parts.items() if spec in self.others}
                    for term, parts in inherited[task].items()
                }
        if not self.weights.get(PLANNING, {}).get("score"):
            self.weights[PLANNING] = self._equal_weights(training)

    def _columns(self, task: str, trial: Trial) -> dict[tuple[Term, str], Scores]:
        columns = {}
        for spec, scorer in self.others.items():
            try:
                served = scorer.for_task(task)
            except StoryplannerError:
                continue
            columns.update({(term, spec): values for term, values in trial.terms(served).items()})
        return columns

    def _equal_weights(self, training: Training) -> Weights:
        """Give each scorer the same spread, as measured on a few training events."""
        sample = [story for story, _ in zip(training.stories, range(20), strict=False) if story.events]
        contexts = [Context(story.events[: len(story.events) // 2][-8:], story.cast) for story in sample]
        offered = [story.events[-8:] for story in sample]
        parts = {spec: scorer for spec, scorer in self.others.items() if not scorer.controls}
        if not parts:
            raise StoryplannerError("There is nothing to blend. Name another scorer too, such as --scorer ppmi.")
        spreads = {s: np.concatenate([[0.0], *associations(parts[s], contexts, offered)]).std() for s in parts}
        equal = {spec: 1 / len(parts) / float(spread or 1) for spec, spread in spreads.items()}
        return {"score": equal, "stories": equal, "end": dict.fromkeys(parts, 1 / len(parts))}

    def save(self, folder: Path) -> None:
        (folder / "weights.json").write_bytes(msgspec.json.format(msgspec.json.encode(self.weights), indent=1))

    def load(self, folder: Path) -> None:
        self.weights = msgspec.json.decode((folder / "weights.json").read_bytes(), type=dict[str, Weights])

    def for_task(self, task: str) -> Scorer:
        view = copy.copy(self)
        view.task = task
        return view

    def _parts(self, term: Term) -> list[tuple[str, Scorer, float]]:
        """Return the scorers behind a term. A task with no weights of its own uses those of planning."""
        parts = self._weights(term)
        for spec in set(parts).difference(self.others):
            raise StoryplannerError(f"{self.spec} needs {spec!r}, which the pack doesn't hold. Train it again.")
        task = self.task if self.task in self.weights else PLANNING
        return [(spec, self.others[spec].for_task(task), weight) for spec, weight in parts.items()]

    def _weights(self, term: Term) -> dict[str, float]:
        planning = self.weights[PLANNING]
        if self.task == PLANNING and term == "end":
            # Where no weights were fitted for endings, those who judge the steps judge the ending too.
            fitted = self.weights.get(ENDING, planning).get("end")
            return fitted or {spec: weight for spec, weight in planning["score"].items() if weight > 0}
        if own := self.weights.get(self.task):
            return own.get(term, {})
        return planning.get("score" if term == "stories" else term, {})

    def shares(self, contexts: Sequence[Context], candidates: Candidates) -> Mapping[str, Sequence[Scores]]:
        return {
            spec: [weight * row for row in associations(scorer, contexts, candidates)]
            for spec, scorer, weight in self._parts("score")
        }

    def score(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        shares = self.shares(contexts, candidates).values()
        return [sum((rows[i] for rows in shares), np.zeros(len(events))) for i, events in enumerate(candidates)]

    def score_stories(self, stories: Sequence[Context]) -> Scores:
        return sum((w * story_scores(part, stories) for _, part, w in self._parts("stories")), np.zeros(len(stories)))

    def score_end(self, stories: Sequence[Context]) -> Scores:
        return sum((w * end_scores(part, stories) for _, part, w in self._parts("end")), np.zeros(len(stories)))

    def propose(self, contexts: Sequence[Context], frames: tuple[Event, ...]) -> Scores | None:
        rated = [(weight, ratings(part, contexts, frames)) for _, part, weight in self._parts("score")]
        weighted = [weight * values for weight, values in rated if values is not None]
        return np.sum(weighted, axis=0) if weighted else None


@hookimpl
def register_scorers(register: Register) -> None:
    register("blend", Blend)
