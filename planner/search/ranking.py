"""Every term of a step's total. The steps of one run share theirs, and a plot's total is the sum over its steps.

The weights are in log odds, as a proposer's fit is. docs/results.md says how they were fitted, and what each is worth.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyplanner.planner.contracts.scorer import Scores
from storyplanner.planner.story.brief import Brief

VERDICT_ON_EVENTS = 1.1  # fitted on held-out stories
VERDICT_ON_PROSE = 0.05  # blind labels can't tell it from 0, so it only decides between runs that fit alike
NAMED = 3.0  # how many times the say of all else the scorers have, if the writer names them
BROKEN = -2.0  # a run that a rule cut short has lost its ending
NOISE = 2.0  # at a surprise of 1
NOISE_OF_ANOTHER_SEED = 0.7  # whoever changes the random seed wants other plots, even where one is clearly best

_NO_SPREAD = 1e-9  # as a share of the scores' size


class Terms(NamedTuple):
    """What is known of the runs that compete at one point of a plot. The scorers' terms are standard scores."""

    follows: Scores  # the scorers: how well its steps follow the story
    leads_on: Scores  # the scorers: how well the next target follows it or, at the end, how well the story stops there
    fit: Scores  # its proposer's own estimate
    is_prose: NDArray[np.bool_]  # its proposer wrote it out
    is_broken: NDArray[np.bool_]


def standard(values: Scores) -> Scores:
    """Return values with a mean of 0 and a deviation of 1, so that their units don't matter. Equal ones give zeros."""
    if not len(values) or values.std() <= _NO_SPREAD * np.abs(values).max():
        return np.zeros(len(values))
    return np.asarray(np.round((values - values.mean()) / values.std(), 6))


def totals(terms: Terms, brief: Brief, rng: np.random.Generator) -> Scores:
    """Return what each run earns for each of its steps."""
    verdict = standard(terms.follows + terms.leads_on)
    noise = NOISE * brief.surprise**2 + (NOISE_OF_ANOTHER_SEED if brief.random_seed else 0)
    rest = terms.fit + np.where(terms.is_broken, BROKEN, 0) + rng.gumbel(scale=noise, size=len(verdict))
    weight = np.where(terms.is_prose, VERDICT_ON_PROSE, VERDICT_ON_EVENTS)
    if brief.scorers:
        weight = np.maximum(weight, NAMED * rest.std())
    return np.asarray(rest + weight * verdict)
