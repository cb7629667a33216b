import gzip
import json
from collections import Counter
from itertools import islice
from pathlib import Path

import typer

from storyplanner import planner
from storyplanner.extractors.learn import labels
from storyplanner.extractors.learn.lexicon import learn_lexicon
from storyplanner.extractors.learn.names import learn_names
from storyplanner.extractors.learn.parser import learn_parser
from storyplanner.extractors.learn.pronouns import learn_pronouns
from storyplanner.extractors.learn.svm import learn_svm
from storyplanner.extractors.learn.verbs import learn_neighbours
from storyplanner.extractors.parser import Parser
from storyplanner.extractors.readers import read_documents
from storyplanner.planner import Corpus

DATA = Path(__file__).parent.parent / "data"

app = typer.Typer(add_completion=False)


@app.command()
def names(inputs: list[Path]) -> None:
    """Learn from stories which names are women's, men's and places'."""
    learn_names(Parser().parse(text for _, text in read_documents(inputs)), DATA / "names.toml")


@app.command()
def pronouns(litbank: Path) -> None:
    """Fit the pronoun model on gzipped JSON Lines with gold mentions."""
    rows = [json.loads(line) for line in gzip.decompress(litbank.read_bytes()).splitlines()]
    parses = list(Parser().parse(row["text"] for row in rows))
    weights = learn_pronouns(parses, [row["mentions"] for row in rows])
    (DATA / "pronouns.json").write_text(json.dumps(weights, indent=0, sort_keys=True) + "\n")


@app.command()
def svm(inputs: list[Path], stories: int = 1500) -> None:
    """Train the parser-free extractor on the parser's labels of the first stories of each input."""
    texts = (text for file in inputs for _, text in islice(read_documents([file]), stories))
    learn_svm(Parser().parse(texts), DATA / "svm.npz")


@app.command()
def verbs(corpus: Path) -> None:
    """List each verb's nearest among the 700 commonest of a corpus."""
    counts = Counter(event.verb for story in Corpus(corpus).stories(part="events") for event in story.events)
    learn_neighbours(
        [verb for verb, _ in counts.most_common(700)],
        Path(planner.__file__).parent / "language" / "data" / "neighbours.txt",
    )


@app.command()
def label(
    inputs: list[Path],
    output: Path,
    piece: labels.Piece,
    words: int,
    stories: int = 8000,
    teacher: str = "en_core_web_trf",
) -> None:
    """Label pieces of the first stories with a teacher's tags and dependencies, for `parser` to learn from."""
    texts = (text for _, text in islice(read_documents(inputs), stories))
    labels.label(labels.pieces(texts, piece), teacher, words, output)


@app.command()
def parser(labelled: list[Path], steps: int = 3600, output: Path = DATA / "parser.npz") -> None:
    """Tune the tagger and parser on files that `label` wrote. Name a file twice to draw on it twice as often."""
    learn_parser(labelled, steps, output)


@app.command()
def lexicon(wordnet: Path) -> None:
    """Derive the lexicon from WordNet 3.0's database folder, and from the package Faker."""
    learn_lexicon(wordnet, DATA / "lexicon.toml")


app()
