"""The Python API for reading stories: `events` and `extract`."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from os import PathLike
from pathlib import Path

from storyplanner.extractors.extractor import Document, make_extractor
from storyplanner.extractors.jobs import Runner
from storyplanner.extractors.pipeline import extract_corpus, extract_stories
from storyplanner.extractors.readers import read_documents
from storyplanner.planner import Corpus, Registry, Story, StoryplannerError, is_store

Input = str | PathLike[str] | Document | Corpus
Inputs = Input | Iterable[Input]
Plugins = Registry | Iterable[str | PathLike[str]]


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How text becomes stories."""

    extractor: str = "parser"  # a spec, such as "svm" or "parser:model=en_core_web_md"
    text_column: str | None = None  # found by its name unless given
    skip_bad: bool = False  # report a bad record and go on, in place of stopping at it
    jobs: int | None = None  # processes: by default one for each core, up to 8
    scheduler: str | None = None  # a Dask scheduler's address

    def runner(self, registry: Registry) -> Runner:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return Runner(make_extractor(self.extractor, registry), self.jobs or min(cores, 8), self.scheduler)

    def documents(self, inputs: Iterable[Input]) -> Iterator[Document]:
        sources = [item.folder if isinstance(item, Corpus) else item for item in inputs]
        return read_documents(sources, self.text_column, self.skip_bad)


def as_registry(plugins: Plugins) -> Registry:
    """Return a registry of the installed plugins and any plugin files."""
    if isinstance(plugins, Registry):
        return plugins
    return Registry([plugins] if isinstance(plugins, str | PathLike) else plugins)


def listed(inputs: Inputs) -> list[Input]:
    """Return one input or several as a list, with each corpus folder opened."""
    items = [inputs] if isinstance(inputs, str | PathLike | Document | Corpus) else list(inputs)
    return [Corpus(item) if isinstance(item, str | PathLike) and is_store(item) else item for item in items]


def events(inputs: Inputs, reading: Reading | None = None, *, plugins: Plugins = ()) -> Iterator[Story]:
    """Stream the stories of files, folders, corpora or `Document`s, in order."""
    reading, registry = reading or Reading(), as_registry(plugins)
    for stored, items in groupby(listed(inputs), lambda item: isinstance(item, Corpus)):
        if stored:
            yield from (story for corpus in items if isinstance(corpus, Corpus) for story in corpus)
        else:
            yield from extract_stories(reading.documents(items), reading.runner(registry))


def extract(
    inputs: Inputs,
    output: str | PathLike[str],
    reading: Reading | None = None,
    *,
    force: bool = False,
    plugins: Plugins = (),
) -> Corpus:
    """Extract files, folders or `Document`s into a corpus folder. A run that was killed goes on where it stopped.

    A corpus with stories that the input lacks is replaced only with `force`.
    """
    reading, items = reading or Reading(), listed(inputs)
    for corpus in (item for item in items if isinstance(item, Corpus)):
        raise StoryplannerError(f"{corpus.folder} is a corpus already. Give it to `train` or `eval` as it is.")
    return extract_corpus(reading.documents(items), output, reading.runner(as_registry(plugins)), force)


@contextmanager
def corpora(inputs: Inputs, reading: Reading | None, registry: Registry) -> Iterator[Sequence[Corpus]]:
    """Yield the inputs as corpora. Text is extracted into one that lasts as long as the block."""
    items = listed(inputs)
    stored = [item for item in items if isinstance(item, Corpus)]
    texts = [item for item in items if not isinstance(item, Corpus)]
    with tempfile.TemporaryDirectory(prefix="storyplanner-") as scratch:
        yield [*stored, extract(texts, Path(scratch), reading, plugins=registry)] if texts else stored
