"""Prints the ablation table of docs/results.md: python tests/benchmarks/ablate.py DEV_CORPUS [PACK]

Each row takes one thing from the trained `sequence` scorer at test time.
"""

import sys
from unittest import mock

import torch

import storyplanner
from storyplanner.eval.harness import outcomes
from storyplanner.plugins.scorers.sequence import inference, rows
from storyplanner.plugins.scorers.sequence.network import Network

first_seen, member = Network.first_seen, rows.Vocabulary.member
ABLATIONS = {
    "nothing": mock.patch.object(Network, "casting", Network.casting),
    "the pointer over the cast": mock.patch.object(Network, "casting", lambda *_: torch.zeros(1)),
    "the gain for words that come back": mock.patch.object(
        Network, "first_seen", staticmethod(lambda events: first_seen(events * 0))
    ),
    "the cast's roles": mock.patch.object(rows.Vocabulary, "member", lambda self, m: member(self, m.replace(noun=""))),
    "all but the last 2 events": mock.patch.object(inference, "_WIDTHS", [2] * len(rows.VIEWS)),
}

pack = storyplanner.open_pack(*sys.argv[2:])
sets = [storyplanner.questions("mcnc", sys.argv[1], pack, protocol=name, count=5000) for name in ("paper", "strict")]
sets.append(storyplanner.questions("prediction", sys.argv[1], pack))
for name, patch in ABLATIONS.items():
    with patch:
        print("|", name, "|", " | ".join(f"{100 * outcomes(s, pack['sequence'])[0].mean():.1f}" for s in sets), "|")
