"""How scorers and proposers are asked: their answers are checked, and corrected for the prior, here alone."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np

from storyplanner.planner.contracts.component import Component
from storyplanner.planner.contracts.proposer import Proposal, Proposer, Situation
from storyplanner.planner.contracts.scorer import Candidates, Scorer, Scores
from storyplanner.planner.contracts.specs import spec_name
from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.story.context import Context
from storyplanner.planner.story.records import Event
from storyplanner.planner.story.steps import Source, Step

_MOST_PROPOSALS = 1000


@contextmanager
def blaming(component: Component, doing: str) -> Iterator[None]:
    """Turn a scorer's or a proposer's own exception into an error that names it."""
    try:
        yield
    except (StoryplannerError, OSError, MemoryError):
        raise
    except Exception as error:
        raise StoryplannerError(f"{component.label} failed in {doing}: {type(error).__name__}: {error}") from error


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


def ratings(scorer: Scorer, contexts: Sequence[Context], frames: tuple[Event, ...]) -> Scores | None:
    """Return the scorer's checked ratings of every frame after each context, or None if it proposes nothing."""
    with blaming(scorer, "propose"):
        answer = scorer.propose(contexts, frames)
        if answer is None:
            return None
        return _finite(scorer, "propose", _array(scorer, "propose", answer, (len(contexts), len(frames))))


def proposals(proposer: Proposer, situation: Situation, count: int) -> list[Proposal]:
    """Return a proposer's checked proposals, each step with its events and its source."""
    with blaming(proposer, "propose"):
        offered = list(islice(proposer.propose(situation, count), _MOST_PROPOSALS))
    for proposal in offered:
        if not isinstance(proposal, Proposal) or not proposal.steps or not math.isfinite(proposal.fit):
            raise StoryplannerError(f"{proposer.label} must return Proposals, each with a step and a finite fit.")
    return [proposal.replace(steps=tuple(_completed(proposer, situation, proposal))) for proposal in offered]


def _completed(proposer: Proposer, situation: Situation, proposal: Proposal) -> Iterator[Step]:
    cast, events = situation.state.cast, situation.state.events
    for step in proposal.steps[: situation.left]:
        if not isinstance(step, Step) or not (step.events or step.text.strip()):
            raise StoryplannerError(f"{proposer.label} offered a step with neither text nor an event.")
        if not step.events:
            passage = next(proposer.reader.read([step.text], cast, events))
            step = step.replace(events=passage.events, cast=passage.cast)
        if not step.is_cast_from(len(cast)):
            raise StoryplannerError(f"{proposer.label} offered a step that names someone who isn't in the cast.")
        cast, events = (*cast, *step.cast), (*events, *step.events)
        source = Source(spec_name(proposer.spec), step.source.id if step.source else "")
        yield Step(step.text, step.events, step.cast, source=source, memo=step.memo)
