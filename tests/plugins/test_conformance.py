import random
import time
from pathlib import Path

import numpy as np
import pytest

from storyplanner import Proposal, Registry, Scorer, check_proposer, check_scorer
from storyplanner.testing import ScorerSuite

BUILT_IN = Registry().scorers
EXAMPLE = Path(__file__).parents[2] / "examples" / "causal-lm" / "storyplanner_causal_lm.py"


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_scorer_conforms(name, registry, tmp_path):
    (tmp_path / "v.txt").write_text("lose 1 0\nsteal 1 1\nmoney 0 1\nborrow 2 1\n")
    options = f":vectors={tmp_path / 'v.txt'}" if name.startswith("mikolov") else ""
    assert set(check_scorer(name + options, registry).values()) == {None}


class TestTheExamplePlugin(ScorerSuite):
    spec = "causal-lm:model=distilbert/distilgpt2"
    plugins = (EXAMPLE,)

    @pytest.mark.parametrize("check", ["batch independence", "empty context", "unknown words"])
    def test_conformance(self, check):
        super().test_conformance(check)


def batched(score):
    return type(
        "Broken", (Scorer,), {"score": lambda self, contexts, candidates: [score(events) for events in candidates]}
    )


class Forgetful(Scorer):
    weight = 0

    def fit(self, training):
        self.weight = 1

    def score(self, contexts, candidates):
        return [np.array([self.weight * len(event.verb) for event in events]) for events in candidates]


@pytest.mark.parametrize(
    ("check", "scorer"),
    [
        ("shape and finite values", lambda context, event: float("nan")),
        ("shape and finite values", batched(lambda events: np.zeros(2))),
        ("determinism", lambda context, event: random.random()),
        ("batch independence", batched(lambda events: np.full(len(events), len(events)))),
        ("order independence", batched(lambda events: np.arange(len(events)))),
        ("empty context", lambda context, event: len(context.events[-1].verb)),
        ("unknown words", lambda context, event: 1 / (event.verb != "glimble")),
        ("save and load", Forgetful),
    ],
)
def test_a_broken_scorer_fails(check, scorer):
    registry = Registry()
    registry.add("scorer", "broken", scorer)
    assert "'broken'" in check_scorer("broken", registry)[check]


def test_a_slow_scorer_fails(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    registry = Registry()
    registry.add("scorer", "slow", lambda context, event: clock.__setitem__(0, clock[0] + 1) or 0)
    assert "1.0 candidates a second" in check_scorer("slow", registry)["speed"]


@pytest.mark.parametrize("name", Registry().proposers)
def test_every_built_in_proposer_conforms(name, registry):
    assert set(check_proposer(name, registry).values()) == {None}


@pytest.mark.parametrize(
    ("check", "propose"),
    [
        ("well formed proposals", lambda situation, count: []),
        ("determinism", lambda situation, count: [Proposal.of(f"Ada counts to {random.random()}.")]),
        ("no characters", lambda situation, count: [Proposal.of(f"{situation.protagonist.name} sang.")]),
    ],
)
def test_a_broken_proposer_fails(check, propose):
    registry = Registry()
    registry.add("proposer", "broken", propose)
    assert "'broken'" in check_proposer("broken", registry)[check]
