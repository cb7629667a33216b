"""Extracts documents into a corpus folder, going on from whatever shards an earlier run of the same work finished."""

import io
import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path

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
    refuse_replacing,
    replacing,
    shard_files,
    shard_name,
    text_digest,
    track,
)


def extract_stories(documents: Iterable[Document], runner: Runner) -> Iterator[Story]:
    """Stream stories without storing them."""
    for _, shard in runner.run(enumerate(batches(documents))):
        yield from read_shard(io.BytesIO(shard))


def _losing_nothing(documents: Iterable[Document], folder: Path) -> Iterator[Document]:
    """Yield documents, once all are known to include those of the corpus that is there. They may come from a pipe."""
    try:
        stored = set(Corpus(folder).digests().tolist())
    except StoryplannerError:  # there is no corpus yet, or one that the user was told to rebuild
        yield from documents
        return
    lost = stored - {0}
    with tempfile.TemporaryFile("w+") as spool:
        for document in documents:
            lost.discard(text_digest(document.text))
            print(json.dumps(document), file=spool)
        if lost:
            raise refuse_replacing(folder, "holds other stories", f"{len(lost):,} of its {len(stored):,}")
        spool.seek(0)
        yield from (Document(*json.loads(line)) for line in spool)


def extract_corpus(
    documents: Iterable[Document], folder: str | PathLike[str], runner: Runner, force: bool = False
) -> Corpus:
    """Write a corpus. One that is there already stays whole until the new one is.

    Raises `StoryplannerError` if it has stories that `documents` lack, unless `force`.
    """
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
        documents = documents if force else _losing_nothing(documents, store.folder)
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
        store.commit(CorpusManifest(extractor=description, shards=shards), shard_files(store.folder).difference(names))
    return Corpus(folder)
