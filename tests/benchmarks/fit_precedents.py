"""One round of fitting the weights that rank precedents, on blind labels of development seeds.

    python tests/benchmarks/fit_precedents.py sheet SEEDS OUT    writes OUT.txt for a reader, and OUT.key
    python tests/benchmarks/fit_precedents.py fit OUT...         reads each OUT.labels, and prints new weights

A sheet has only the candidates that today's weights rank highest, so it says little of what they already keep out.
The fit therefore starts from today's weights, and pays for each change.
"""

import json
import random
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from storyplanner import Planner
from storyplanner.planner.search.beam import Variety
from storyplanner.planner.search.ranking import standard
from storyplanner.planning import _opening
from storyplanner.plugins.proposers.precedents.choosing import Chooser
from storyplanner.plugins.proposers.precedents.fit import Features, fit_of

CANDIDATES = 5
FREEDOM = 0.02  # scikit-learn's C, chosen by cross-validation over seeds
TRUST = 5  # today's fit is scaled up by this, so that leaning on it costs little


def candidates(planner, seed):
    """Return a seed's best-fitting runs, each with its features and the scorers' verdict."""
    graph = _opening(seed, next(planner.reader.read([seed])), planner.brief)
    search = planner.growth(graph)._search(graph, 0, graph.brief.length, ())
    library = planner.proposers[0].library
    chooser = Chooser(library, planner.reader, search._situation(search.start, set()))
    tried = ((plan.match, search._run(search.start, chooser._proposal(plan), Variety())) for plan in chooser.plans())
    whole = [(match, run) for match, run in tried if run and not run.is_broken][:CANDIDATES]
    verdicts = standard(search._follows([run for _, run in whole])) if whole else []
    return [
        {
            "seed": seed,
            "text": " ".join(step.text for step in run.paths[-1].steps[1:]),
            "f": [float(value) for value in match.features],
            "open": bool(library.are_open[match.number]),
            "verdict": float(verdict),
        }
        for (match, run), verdict in zip(whole, verdicts, strict=True)
    ]


def sheet(seeds, out):
    planner, rng, key, lines = Planner(), random.Random(0), [], []
    for seed in Path(seeds).read_text().splitlines():
        lines.append(f"\nSEED: {seed}")
        rows = candidates(planner, seed)
        for row in rng.sample(rows, len(rows)):
            key.append(row)
            lines.append(f"{len(key)}. {row['text']}")
    Path(f"{out}.txt").write_text("\n".join(lines) + "\n")
    Path(f"{out}.key").write_text(json.dumps(key))


def fit(*outs):
    rows = [row for out in outs for row in json.loads(Path(f"{out}.key").read_text())]
    labels = np.concatenate([np.loadtxt(f"{out}.labels") for out in outs])
    features = np.array([row["f"] for row in rows])
    today = np.array([fit_of(Features(*row["f"]), row["open"]) for row in rows])
    spread = np.maximum(features.std(axis=0), 0.1)
    others = [[row["open"] * TRUST, row.get("verdict", 0)] for row in rows]
    model = LogisticRegression(C=FREEDOM).fit(np.c_[features / spread, today * TRUST, others], labels[:, 1:3].prod(1))
    *changes, kept, if_open, verdict = model.coef_[0]
    print(f"# The scorers' verdict is worth {verdict:.2f}.", file=sys.stderr)
    for kind in ("topical", "open"):
        bias, *units = (fit_of(Features(*row), kind == "open") for row in np.eye(len(spread) + 1)[:, 1:])
        print(f"[{kind}]\nbias = {kept * TRUST * bias + model.intercept_[0] + (kind == 'open') * if_open * TRUST:.2f}")
        for name, unit, change in zip(Features._fields, units, changes / spread, strict=True):
            print(f"{name} = {kept * TRUST * (unit - bias) + change:.2f}")


if __name__ == "__main__":
    {"sheet": sheet, "fit": fit}[sys.argv[1]](*sys.argv[2:])
