"""Fits the weights that rank single events, and ablates each of them and each story rule.

    python tests/benchmarks/fit_frames.py CORPUS

CORPUS holds stories that the `films` pack has not seen. At points where a story's next event is a frame of the
inventory, that event competes with frames drawn by their counts, each in all its castings.
"""

import random
import sys
from collections import Counter

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from storyplanner import Brief, Corpus, Planner, Situation, State, Step
from storyplanner.planner.search.ranking import standard
from storyplanner.planner.search.scorers import ScorerSet, context_of, with_newcomers
from storyplanner.planner.story.recasting import masked, mentioned, renumbered
from storyplanner.planner.story.records import gist
from storyplanner.plugins.proposers.frames.shortlist import Features, Shortlist

POINTS, DRAWN, LONGEST = 3000, 40, 12
TERMS = [*Features._fields, "verdict"]


def situations(corpus, planner):
    """Yield a situation and the event that really came next, once for each of many points."""
    rng = random.Random(0)
    for story in corpus:
        for index in rng.sample(range(1, LONGEST), 6):
            told, next_ones = story.events[:index], story.events[index : index + 1]
            if not next_ones or next_ones[0].quoted or next_ones[0].negated:
                continue
            order = mentioned([*told, *next_ones])
            cast, ids = renumbered(story.cast, order), {old: new for new, old in enumerate(order)}
            *told, answer = (masked(event, ids.__getitem__, cast) for event in (*told, *next_ones))
            seed = Step("", tuple(told), renumbered(cast, range(len(mentioned(told)))), typed=True)
            unused = dict.fromkeys(("rng", "allows", "rate"))
            state = planner.rules.taken(State(()), seed)
            fixed = {"tense": "present", "left": 8, "brief": Brief(), "targets": (), "used": (), "rules": planner.rules}
            yield Situation(steps=(seed,), state=state, **fixed, **unused), answer, index / len(story.events)


def contests(corpus, planner):
    """Yield each contest's features and the rules that each entrant breaks. The real event is the first."""
    inventory, scorers, rng = planner.proposers[0].inventory, ScorerSet(planner.scorers), random.Random(0)
    for situation, answer, progress in situations(corpus, planner):
        shortlist, state = Shortlist(inventory, situation), situation.state
        own = [(frame, c) for frame in inventory.by_verb.get(answer.verb, ()) for c in shortlist.castings(frame)]
        if not (real := [pair for pair in own if gist(pair[1].event) == gist(answer)][:1]):
            continue
        frames = [real[0][0], *rng.choices(inventory.frames, inventory.counts, k=DRAWN)]
        entrants = real + [(frame, c) for frame in frames for c in shortlist.castings(frame) if c != real[0][1]]
        context, events = with_newcomers(context_of(state, progress), [casting.step for _, casting in entrants])
        verdict = standard(scorers.verdict(scorers.scores([context], [events])))
        features = np.column_stack([[shortlist.features(*pair) for pair in entrants], verdict])
        states = (planner.rules.enter(state, casting.step) for _, casting in entrants)
        broken = [
            {u.rule.name for u in planner.rules.unmet(s, c.event)} for s, (_, c) in zip(states, entrants, strict=True)
        ]
        yield features, broken


def fit(tables, columns):
    """Return the weights of some columns, and the loss in nats a contest."""

    def loss(weights):
        totals = [table[:, columns] @ weights for table in tables]
        logs = [total - logsumexp(total) for total in totals]
        gradient = sum(np.exp(log) @ t[:, columns] - t[0, columns] for log, t in zip(logs, tables, strict=True))
        return -np.mean([log[0] for log in logs]), gradient / len(tables)

    result = minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B")
    return result.x, result.fun


def main(corpus):
    planner = Planner("films", proposers="frames")
    found = [contest for contest, _ in zip(contests(Corpus(corpus), planner), range(POINTS), strict=False)]
    tables, every = [features for features, _ in found], list(range(len(TERMS)))
    weights, loss = fit(tables, every)
    print(f"{len(tables)} contests, {loss:.3f} nats. Frames were drawn by count, so add 1 to commonness.")
    for column, term in enumerate(TERMS):
        without = fit(tables, [other for other in every if other != column])[1]
        print(f"{term:16} weight {weights[column]:6.2f}  nats lost without it {without - loss:.3f}")

    expected, real = Counter(), Counter()
    for features, broken in found:
        totals = features @ weights
        for chance, names in zip(np.exp(totals - logsumexp(totals)), broken, strict=True):
            expected.update(dict.fromkeys(names, chance))
        real.update(broken[0])
    print("\nHow often the real event breaks each rule of plausibility, and how often the ranking alone would:")
    for rule in planner.rules.rules:
        if not rule.binding and (rule.needs or rule.forbids):
            print(f"{rule.name:34} {real[rule.name]:4} {expected[rule.name]:7.1f}")


if __name__ == "__main__":
    main(sys.argv[1])
