"""How likely a bound precedent is to make a sound plot, as log odds."""

import tomllib
from importlib.resources import files
from typing import NamedTuple

import numpy as np


class Features(NamedTuple):
    """Cosines are from -1 to 1. A part counts for less if few steps mention it."""

    nearest: float  # the cosine of the story with the nearest opening
    nearest_bare: float  # the same for its last sentence, with the protagonist a bare name
    mean: float  # over all the openings
    ending: float  # with the precedent's last steps
    tightness: float  # of its openings with one another: the more alike they are, the narrower its situation
    verb: float  # of the two main verbs
    other_mood: float  # one is of a wish and the other of a deed
    other_polarity: float
    size: float  # how much the story says
    in_openings: float  # the share of its words that have their like in an opening
    in_steps: float  # the same for the steps, once bound
    lost: float  # what it says that neither has
    presupposed: float  # what even the plainest opening says that the story doesn't
    core_found: float  # the share of what all the openings say that the story says too
    used_missing: float  # what an opening says, and the steps use, that the story doesn't
    unplayed_people: float  # parts of its opening that the story has no one for
    unplayed_things: float
    unlike_things: float  # how unlike their parts' own nouns the things are that play them
    unlike_people: float
    things: float  # the story's things that play a part
    dropped_people: float  # some of the story's people play none
    other_number: float  # several play the part of one, or the reverse
    other_protagonist: float
    invented_protagonist: float  # the story has no one to play Kim
    other_kind: float  # an animal plays a person, or the reverse
    other_age: float  # someone with a trade plays a child
    other_trade: float
    other_roles: float  # a subject plays an object's part, or the like
    has_phrase: float
    has_aim: float
    phrase_uses: float
    phrase_likeness: float


# Fitted on blind labels of development plots: see docs/results.md.
_WEIGHTS = tomllib.loads((files(__package__) / "data" / "weights.toml").read_text(encoding="utf-8"))
_VECTORS = {kind: np.array([weights.get(name, 0) for name in Features._fields]) for kind, weights in _WEIGHTS.items()}


def fit_of(features: Features, is_open: bool) -> float:
    """An open precedent is weighed apart from one on a topic, since likeness of topic says less about it."""
    kind = "open" if is_open else "topical"
    return float(_WEIGHTS[kind]["bias"] + _VECTORS[kind] @ features)
