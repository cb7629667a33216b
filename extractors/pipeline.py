"""Extracts documents into a corpus folder, going on from whatever shards an earlier run of the same work finished."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from os import PathLike

from storyplanner.extractors.extractor import Document
from storyplanner.extractors.jobs import Runner, batches
from storyplanner.planner import (
    Corpus,
    CorpusManifest,
    Story,
    StoryplannerError,
    checksum,
    corpus_store,
    describe_shard,
    log,
    read_shard,
    replacing,
    shard_name,
    track,
)


def extract_stories(documents: Iterable[Document], runner: Runner) -> Iterator[Story]:
    """Stream stories without storing them."""
    for _, shard in runner.run(enumerate(batches(documents))):
        yield from read_shard(io.BytesIO(shard))


def extract_corpus(documents: Iterable[Document], folder: str | PathLike[str], runner: Runner) -> Corpus:
    """Write a corpus. One that is there already stays whole until the new one is."""
    store = corpus_store(folder)
    description = runner.extractor.describe()
    settings = (description, [checksum(file) for file in runner.extractor.registry.files])
    names: list[str] = []
    reused = 0

    def unfinished(sums: dict[str, str]) -> Iterator[tuple[str, list[Document]]]:
        nonlocal reused
        for batch in batches(track(documents, "Extracting", unit="stories")):
            names.append(name := shard_name(settings, batch))
            with suppress(OSError, ValueError):
                shard = describe_shard(store.folder / name)
                if shard.stories == len(batch) and sums.get(name, shard.sha256) == shard.sha256:
                    reused += 1
                    continue
            yield name, batch

    with store.writing():
        sums = {}
        with suppress(StoryplannerError):
            sums = {shard.file: shard.sha256 for shard in store.read(CorpusManifest).shards}
        for name, data in runner.run(unfinished(sums)):
            with replacing(store.folder / name) as partial:
                partial.write_bytes(data)
        if not names:
            raise StoryplannerError("The input holds no stories.")
        if reused:
            log.info("Kept %d of %d shards from an earlier run.", reused, len(names))
        shards = [describe_shard(store.folder / name) for name in names]
        store.commit(CorpusManifest(extractor=description, shards=shards), set(names))
    return Corpus(folder)
