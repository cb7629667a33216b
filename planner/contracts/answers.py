"""How the planner and the harnesses ask a scorer: its answers are checked, and corrected for the prior, here alone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from storyplanner.planner.contracts.scorer import Candidates, Scorer, Scores
from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.story.context import Context
from storyplanner.planner.story.records import Event


@contextmanager
def blaming(scorer: Scorer, doing: str) -> Iterator[None]:
    """Turn a scorer's own exception into an error that names it."""
    try:
        yield
    except (StoryplannerError, OSError, MemoryError):
        raise
    except Exception as error:
        raise StoryplannerError(f"Scorer {scorer.spec!r} failed in {doing}: {type(error).__name__}: {error}") from error


def _array(scorer: Scorer, method: str, answer: Any, shape: tuple[int, ...]) -> Scores:
    values = np.asarray(answer, dtype=float)
    if values.shape != shape:
        raise StoryplannerError(f"Scorer {scorer.spec!r} returned shape {values.shape} from {method}, not {shape}.")
    return values


def _finite(scorer: Scorer, method: str, values: Scores) -> Scores:
    if not np.isfinite(values).all():
        raise StoryplannerError(f"Scorer {scorer.spec!r} returned NaN or infinity from {method}.")
    return values


def _rows(scorer: Scorer, method: str, contexts: Sequence[Context], candidates: Candidates) -> list[Scores]:
    if not contexts:
        return []
    with blaming(scorer, method):
        answer = getattr(scorer, method)(contexts, candidates)
        if len(answer) != len(contexts):
            raise StoryplannerError(
                f"Scorer {scorer.spec!r} returned the wrong shape from {method}: "
                f"{len(answer)} arrays for {len(contexts)} contexts."
            )
        rows = [_array(scorer, method, row, (len(events),)) for row, events in zip(answer, candidates, strict=True)]
    _finite(scorer, method, np.concatenate(rows))
    return rows


def _per_story(scorer: Scorer, method: str, stories: Sequence[Context]) -> Scores:
    if not stories:
        return np.zeros(0)
    with blaming(scorer, method):
        return _finite(scorer, method, _array(scorer, method, getattr(scorer, method)(stories), (len(stories),)))


def scores(scorer: Scorer, contexts: Sequence[Context], candidates: Candidates) -> list[Scores]:
    """Return the scorer's own scores. Raises `StoryplannerError` if they are not finite or have the wrong shape."""
    return _rows(scorer, "score", contexts, candidates)


def associations(scorer: Scorer, contexts: Sequence[Context], candidates: Candidates) -> list[Scores]:
    """Return how much the context raises each candidate: log P minus the log prior, or an association as it is."""
    rows = scores(scorer, contexts, candidates)
    if scorer.kind == "association":
        return rows
    return [row - prior for row, prior in zip(rows, _rows(scorer, "score_prior", contexts, candidates), strict=True)]


def story_scores(scorer: Scorer, stories: Sequence[Context]) -> Scores:
    """Return a checked score for each whole story."""
    return _per_story(scorer, "score_stories", stories)


def end_scores(scorer: Scorer, stories: Sequence[Context]) -> Scores:
    """Return a checked score for each story's stopping where it does."""
    return _per_story(scorer, "score_end", stories)


def proposals(scorer: Scorer, contexts: Sequence[Context], frames: tuple[Event, ...]) -> Scores | None:
    """Return the scorer's checked ratings of every frame after each context, or None if it proposes nothing."""
    with blaming(scorer, "propose"):
        answer = scorer.propose(contexts, frames)
        if answer is None:
            return None
        return _finite(scorer, "propose", _array(scorer, "propose", answer, (len(contexts), len(frames))))
