"""Blind reading of plots. FOLDER holds the seeds, and gets the key and the readers' labels: see blind/README.md.

    python tests/benchmarks/blind.py seeds FOLDER EVERYDAY                  prints the seeds
    python tests/benchmarks/blind.py sheet FOLDER EVERYDAY OUT [EARLIER]    plans, and writes a sheet and its key
    python tests/benchmarks/blind.py tally FOLDER                           prints the table of docs/results.md
    python tests/benchmarks/blind.py spread EVERYDAY                        counts first plots by their outlines

EVERYDAY is a file of everyday stories, and EARLIER what another version's `generate --seeds --format json` printed.
"""

import csv
import json
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from reading import first_sentences

from storyplanner import Planner, StoryplannerError

SKIPPED, EVERYDAY_SEEDS, SPREAD_SEEDS = 2000, 50, 1000  # the first stories serve the other benchmarks
FOR_LENGTHS = 3  # one seed in this many
KEY = ("system", "kind", "seed", "number", "sources")  # a seed that got no plot has the number 0


def read_seeds(folder, everyday):
    return {
        "one event": Path(folder, "one-event.txt").read_text().splitlines(),
        "everyday": first_sentences(Path(everyday), SKIPPED + EVERYDAY_SEEDS)[SKIPPED:],
        "logline": Path(folder, "loglines.txt").read_text().splitlines(),
    }


def plan(planner, seed, plots=1, typed=None, **brief):
    """Return the steps of each plot, with none for a plot that is refused."""
    try:
        graph = planner.generate(seed, plots=plots, **brief)
        ends = planner.finish(graph, planner.write(graph, 0, typed)) if typed else graph.plots
    except StoryplannerError as error:
        print(f"{seed} {error}", file=sys.stderr)
        ends = []
    found = [graph.steps(end)[1:] for end in ends]
    return found + [[]] * (plots - len(found))


def planned(folder, seeds):
    """Yield each plot's system, its kind of seed, the seed's number and text, and its steps."""
    planner, chance = Planner(), Planner(scorers="chance")
    for kind, texts in seeds.items():
        for number, seed in enumerate(texts):
            systems = dict(zip(("first", "second", "third"), plan(planner, seed, 3), strict=True))
            systems["chance"] = plan(chance, seed)[0]
            if number % FOR_LENGTHS == 0:
                systems |= {f"length {length}": plan(planner, seed, length=length)[0] for length in (4, 16)}
            yield from ((system, kind, number, seed, steps) for system, steps in systems.items())
    for number, row in enumerate(map(json.loads, Path(folder, "steering.jsonl").read_text().splitlines())):
        yield "goal", "steering", number, row["seed"], plan(planner, row["seed"], goal=row["goal"])[0]
        yield "typed step", "steering", number, row["seed"], plan(planner, row["seed"], typed=row["step"])[0]


def sources(steps):
    return list(dict.fromkeys(step.source.id for step in steps if step.source and step.source.proposer != "writer"))


def earlier_plots(file, seeds):
    rows = map(json.loads, Path(file).read_text().splitlines())
    texts = {row["seed"]["text"]: " ".join(step["text"] for step in row["plots"][0]["steps"]) for row in rows}
    for kind, its in seeds.items():
        yield from (("earlier", kind, number, seed, texts.get(seed, ""), "") for number, seed in enumerate(its))


def sheet(folder, everyday, out, earlier=None):
    """Write each different plot once, shuffled under its seed."""
    seeds, rng = read_seeds(folder, everyday), random.Random(0)
    rows = [
        (*about, " ".join(step.text for step in steps), " ".join(sources(steps)))
        for *about, steps in planned(folder, seeds)
    ]
    rows += earlier_plots(earlier, seeds) if earlier else []
    by_seed, numbers, lines = defaultdict(set), {}, []
    for *_, seed, text, _ in rows:
        by_seed[seed] |= {text} - {""}
    for seed in rng.sample(sorted(by_seed), len(by_seed)):
        lines.append(f"\nSEED: {seed}")
        for text in rng.sample(sorted(by_seed[seed]), len(by_seed[seed])):
            numbers[seed, text] = len(numbers) + 1
            lines.append(f"{len(numbers)}. {text}")
    Path(out).write_text("\n".join(lines) + "\n")
    with Path(folder, "key.csv").open("w") as file:
        key = [(*about, numbers.get((seed, text), 0), ids) for *about, seed, text, ids in rows]
        csv.writer(file, lineterminator="\n").writerows([KEY, *key])


def tally(folder):
    """Print percentages, averaged over the readers."""
    key = list(csv.DictReader(Path(folder, "key.csv").read_text().splitlines()))
    labels = np.array([np.loadtxt(file) for file in sorted(Path(folder).glob("*.labels"))])
    assert (labels[..., 0] == np.arange(labels.shape[1]) + 1).all(), "Each reader labels each plot, in order."
    follows, holds, worth = np.pad(labels[..., 1:], ((0, 0), (1, 0), (0, 0))).T
    sound = follows * holds
    groups, three = defaultdict(list), defaultdict(list)
    for row in key:
        groups[row["system"]].append(row)
        if row["system"] == "first":
            groups[f"first, {row['kind']}"].append(row)
        if row["system"] in ("first", "second", "third"):
            three[row["kind"], row["seed"]].append(int(row["number"]))
    print(f"{'':20} plots refused follows holds sound worth one-outline")
    for name, rows in sorted(groups.items()):
        numbers = [int(row["number"]) for row in rows]
        single = np.array([len(row["sources"].split()) == 1 for row in rows])
        shares = [each[numbers].mean() for each in (follows, holds, sound, worth)] + [single.mean()]
        print(f"{name:20} {len(rows):5} {numbers.count(0):7}", *(f"{100 * share:6.0f}" for share in shares))
    print(f"one of three sound: {100 * np.mean([sound[numbers].max(axis=0) for numbers in three.values()]):.0f}")
    print(f"readers agree on soundness: {100 * np.mean(sound[1:].std(axis=1) == 0):.0f}")


def spread(everyday):
    graphs = Planner().generate_each(first_sentences(Path(everyday), SPREAD_SEEDS), plots=1, on_error=print)
    used = Counter(id for graph in graphs for id in sources(graph.steps(graph.plots[0])))
    print(f"{len(used)} outlines, and the commonest are {used.most_common(3)}")


def print_seeds(folder, everyday):
    print(*(seed for seeds in read_seeds(folder, everyday).values() for seed in seeds), sep="\n")


if __name__ == "__main__":
    {"seeds": print_seeds, "sheet": sheet, "tally": tally, "spread": spread}[sys.argv[1]](*sys.argv[2:])
