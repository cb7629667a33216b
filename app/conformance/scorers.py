"""The checks of a scorer."""

import tempfile
import time
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from storyplanner.conformance.checks import copy_by_saving, faults, samples, scratch
from storyplanner.planner import (
    Argument,
    Context,
    Event,
    Member,
    Oblique,
    Registry,
    Scorer,
    Scores,
    StoryplannerError,
    Training,
    associations,
    blaming,
    end_scores,
    ratings,
    scores,
    story_scores,
)
from storyplanner.training import train

_SLOWEST = 10  # candidates a second: below this, one plot takes many minutes
_ROUNDING = 1e-3  # float32 sums differ a little with the batch
_STORAGE = 0.1  # of the scores' spread: weights may be stored in 8 bits


class ScorerChecks:
    """One scorer, trained on the sample stories if it needs training. Each check raises `StoryplannerError`."""

    def __init__(self, spec: str, registry: Registry) -> None:
        self.spec, self.registry = spec, registry
        stories = list(samples())[:4]
        self.contexts = [
            Context(story.events[: 2 + n], story.cast, 0 if n % 2 else None) for n, story in enumerate(stories)
        ]
        self.candidates = [story.events[2 + n : 5 + 2 * n] for n, story in enumerate(stories)]
        self.contexts.append(Context.encoded(stories[0], "verb-patient").first(3))
        self.candidates.append(Context.encoded(stories[1], "verb-patient").events[:3])

    @cached_property
    def scorer(self) -> Scorer:
        scorer = self.registry.scorer(self.spec)
        if scorer.requires:
            needed = [part for name in scorer.requires for part in (("ppmi", "bigram") if name == "*" else (name,))]
            scorer.others = train(samples(), tempfile.mkdtemp(dir=scratch().name), needed, plugins=self.registry)
        with blaming(scorer, "training"):
            scorer.fit(Training(samples()))
        return scorer

    def _scores(self, scorer: Scorer | None = None) -> Scores:
        return np.concatenate(scores(scorer or self.scorer, self.contexts, self.candidates))

    def _same(
        self, found: Sequence[Scores], fault: str, tolerance: float = _ROUNDING, expected: Scores | None = None
    ) -> None:
        expected = self._scores() if expected is None else expected
        if not np.allclose(np.concatenate(found), expected, rtol=_ROUNDING, atol=tolerance * expected.std() + 1e-6):
            raise StoryplannerError(f"Scorer {self.spec!r} {fault}.")

    def shape_and_finite_values(self) -> None:
        associations(self.scorer, self.contexts, self.candidates)
        scores(self.scorer, self.contexts[:2], [(), self.candidates[1]])
        story_scores(self.scorer, self.contexts)
        end_scores(self.scorer, self.contexts)
        ratings(self.scorer, self.contexts[:1], tuple(self.candidates[0]))

    def determinism(self) -> None:
        self._same([self._scores()], "gives other scores when asked again", 0)

    def batch_independence(self) -> None:
        pairs = zip(self.contexts, self.candidates, strict=True)
        alone = [scores(self.scorer, [context], [[event]])[0] for context, events in pairs for event in events]
        self._same(alone, "scores a candidate differently when it comes alone")
        self._no_peeking()

    def _no_peeking(self) -> None:
        """Overlapping windows of one story hold each other's answers, which a scorer mustn't learn from."""
        story = max(samples(), key=lambda story: len(story.events))
        windows = range(1, len(story.events) - 1)
        for focus in (None, 0):
            contexts = [Context(story.events[:end], story.cast, focus) for end in windows]
            offered = [story.events[end : end + 2] for end in windows]
            together = np.concatenate(scores(self.scorer, contexts, offered))
            alone = [
                scores(self.scorer, [context], [events])[0] for context, events in zip(contexts, offered, strict=True)
            ]
            self._same(alone, "scores a candidate by the other contexts of its batch", expected=together)

    def order_independence(self) -> None:
        rows = scores(self.scorer, self.contexts[::-1], [events[::-1] for events in self.candidates[::-1]])
        self._same([row[::-1] for row in rows[::-1]], "depends on the order of the contexts or candidates")

    def empty_context(self) -> None:
        empty = [context.first(0) for context in self.contexts]
        associations(self.scorer, [*empty, Context()], [*self.candidates, [Event("rain")]])
        story_scores(self.scorer, empty)
        end_scores(self.scorer, empty)

    def unknown_words(self) -> None:
        cast = (Member(0, "Zyx", named=True, noun="qwfp"), Member(1, "", "hidden"))
        odd = Event(
            "frobnicate up", Argument("Zyx", 0), Argument("blörp"), (Oblique("athwart", Argument("", 1)),), "zzz"
        )
        contexts = [Context((odd,), cast, focus) for focus in (0, None)]
        associations(self.scorer, contexts, [[odd, Event("glimble")]] * 2)

    def save_and_load(self) -> None:
        again = self.registry.scorer(self.spec)
        again.others = self.scorer.others
        copy_by_saving(self.scorer, again)
        self._same([self._scores(again)], "scores differently once saved and loaded", _STORAGE)

    def speed(self) -> None:
        count, started = len(self._scores()), time.perf_counter()
        self._scores()
        if (rate := count / max(time.perf_counter() - started, 1e-9)) < _SLOWEST:
            raise StoryplannerError(f"Scorer {self.spec!r} scores {rate:.1f} candidates a second, under {_SLOWEST}.")


def check_scorer(spec: str, registry: Registry) -> dict[str, str | None]:
    """Return, for each check, what went wrong or None."""
    return faults(ScorerChecks(spec, registry))
