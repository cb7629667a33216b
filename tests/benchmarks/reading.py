"""Measures how typed text is read: `python tests/benchmarks/reading.py DATA dev|test`. Only dev shows its failures."""

import re
import sys
from itertools import islice, pairwise
from pathlib import Path

import storyplanner
from storyplanner.extractors.readers import read_documents
from storyplanner.extractors.typed.reader import check_text
from storyplanner.planner import StoryplannerError, show_event

LOGLINES = Path(__file__).parent.parent / "fixtures" / "loglines"
OPENINGS, PLOTS = 1000, 75


def first_sentences(file, count):
    return [
        re.split(r"(?<=[\w\"]{2}[.!?])(?<!Mr\.)(?<!Ms\.)(?<!Dr\.)(?<!Mrs\.) ", text)[0]
        for _, text in islice(read_documents([file]), count)
    ]


def openings(reader, texts):
    """An opening counts if it is accepted, and has an event or a state."""
    for text, passage in zip(texts, reader.read(texts), strict=True):
        try:
            check_text(text, "seed")
            yield bool(passage.events), text
        except StoryplannerError as error:
            yield False, f"{text} {error}"


def loglines(reader, file):
    """A cast is right if its characters pair off with the labels, each having its label in its name."""
    rows = [line.split("|") for line in file.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    for (text, labels), passage in zip(rows, reader.read(text for text, _ in rows), strict=True):
        wanted = [set(label.lower().split()) for label in labels.split(",") if label.strip()]
        names = [member.name for member in passage.cast if member.animate]
        fitting = [[name for name in names if label <= set(name.lower().split())] for label in wanted]
        paired = all(len(its) == 1 for its in fitting) and sorted(its[0] for its in fitting) == sorted(names)
        yield paired, f"{text} {names}"


def read_back(planner, seeds):
    """A planned step must read as its own event and no other, with the same characters in the same parts."""
    graphs = planner.generate_each(seeds, plots=1, on_error=lambda *_: None)
    for graph in graphs:
        path = graph.path(graph.plots[0])
        for before, node in pairwise(path):
            step = graph.step(node)
            passage = next(planner.reader.read([step.text], graph.cast(before), graph.events(before)))
            meant, found = ([(show_event(e), e.entities()) for e in source.events] for source in (step, passage))
            yield meant == found, f"{step.text} {meant} {found}"


def main(data, split):
    planner = storyplanner.Planner(scorers="bigram", proposers="frames")
    past = first_sentences(data / "everyday" / f"{split}.jsonl.gz", OPENINGS)
    present = first_sentences(data / "films" / f"{split}.jsonl.gz", PLOTS)
    measures = {
        "openings with an event": openings(planner.reader, past),
        "loglines with the right cast": loglines(planner.reader, LOGLINES / f"{split}.txt"),
        "steps read back, after everyday openings": read_back(planner, past[:PLOTS]),
        "steps read back, after film openings": read_back(planner, present),
    }
    for name, results in measures.items():
        results = list(results)
        print(f"{name}: {sum(right for right, _ in results)} of {len(results)}")
        if split == "dev":
            print(*(f"  {case}" for right, case in results if not right), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
