import itertools

import pytest

from storyplanner.planner import locate_pipeline
from storyplanner.stories import SEEDS

FLOOR = "import sys, spacy, torch; spacy.load(sys.argv[1])('Ada robbed a bank.')"
SCORERS = ["blend", "sequence", "event-comp", "word2vec", "kenlm", "bigram", "ppmi"]


@pytest.mark.parametrize("arguments", ["--help", "plugins"])
def test_quick(beside, process, arguments):
    beside(lambda: process(arguments), lambda: process(code="import typer"), "importing typer")


@pytest.mark.parametrize("scorer", SCORERS)
def test_generate(beside, process, scorer):
    beside(
        lambda: process("generate", "A sailor finds a map.", "--scorer", scorer),
        lambda: process(locate_pipeline("en_core_web_sm"), code=FLOOR),
        "spaCy, torch and one sentence",
        rounds=3 if scorer == "blend" else 1,
    )


def test_generate_ten_seeds(beside, process):
    one = SEEDS.read_text().splitlines()[0]
    beside(lambda: process("generate", "--seeds", SEEDS), lambda: process("generate", one), "ten commands", 1, 10)


def test_extract(beside, process, story_file, size):
    folders = (f"corpus{n}" for n in itertools.count())

    def extract(jobs):
        return process("extract", story_file(size), "-o", next(folders), "--jobs", jobs)

    beside(lambda: extract(2), lambda: extract(1), "one core", rounds=1)


def test_events(beside, process, stories, size):
    folder = stories(size).folder
    beside(lambda: process("events", folder, "--format", "json"), rounds=1)


def test_train(beside, process, stories, size):
    folder = stories(size).folder
    beside(lambda: process("train", folder, "-o", "pack", "--scorer", "ppmi", "--scorer", "kenlm"), rounds=1)


@pytest.mark.parametrize("task", ["mcnc", "ordering", "prediction"])
def test_eval(beside, process, stories, size, task):
    folder = stories(size).folder
    beside(lambda: process("eval", task, folder, "--scorer", "blend"), rounds=1)
