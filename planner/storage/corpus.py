"""A corpus: extracted stories in Parquet shards, with a manifest."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from msgspec import Struct
from numpy.typing import NDArray

from storyplanner.planner.files import checksum, short_hash
from storyplanner.planner.storage.columns import from_batch, to_table
from storyplanner.planner.storage.folders import Store
from storyplanner.planner.story.records import Part, Story

VERSION = 1

Keep = Callable[[Story], bool]


class Shard(Struct, frozen=True):
    file: str
    sha256: str
    stories: int


class CorpusManifest(Struct, kw_only=True):
    format: str = "storyplanner-corpus"
    version: int = VERSION
    extractor: str  # the extractor's name, version and settings
    shards: list[Shard]


def corpus_store(folder: str | PathLike[str]) -> Store:
    return Store(folder, "corpus", VERSION)


def shard_name(*key: object) -> str:
    """Return the file name of the shard that is made from `key`: its texts and every setting."""
    return f"shard-{short_hash(*key)}.parquet"


def shard_files(folder: Path) -> set[str]:
    """Return the names of the shards in a folder."""
    return {file.name for file in folder.glob(f"shard-{'[0-9a-f]' * 16}.parquet") if file.is_file()}


def shard_bytes(stories: Sequence[Story]) -> bytes:
    """Return the contents of a shard file."""
    stream = io.BytesIO()
    pq.write_table(to_table(stories, Story), stream, compression="zstd")
    return stream.getvalue()


def read_shard(source: Path | io.BytesIO, keep: Keep | None = None, part: Part | None = None) -> Iterator[Story]:
    """Yield a shard's stories, or those that `keep` accepts when shown their id and digest alone."""
    columns = None if part is None else ["id", "digest", *(["cast", "events"] if part == "events" else [part])]
    for batch in pq.ParquetFile(source).iter_batches(batch_size=512, columns=columns, use_threads=False):
        if keep is not None:
            bare = map(Story, batch["id"].to_pylist(), batch["digest"].to_pylist())
            batch = batch.filter(list(map(keep, bare)))
        yield from from_batch(batch, Story)


def describe_shard(file: Path) -> Shard:
    return Shard(file.name, checksum(file), pq.read_metadata(file).num_rows)


class Corpus:
    """Stored stories, streamed in order each time it is iterated. Raises `StoryplannerError` if it is damaged."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self._store = corpus_store(folder)
        self.folder = self._store.folder
        self.manifest = self._store.read(CorpusManifest)
        self._files = [self._store.verified(shard.file, shard.sha256) for shard in self.manifest.shards]

    def __len__(self) -> int:
        return sum(shard.stories for shard in self.manifest.shards)

    def __iter__(self) -> Iterator[Story]:
        return self.stories()

    def digests(self, column: str = "digest") -> NDArray[np.int64]:
        """Return each story's "digest" or "clean_digest". Older shards lack the second."""
        tables = [pq.ParquetFile(file).read([column]) for file in self._files]
        return np.concatenate([np.zeros(0, np.int64), *(table[column].to_numpy() for table in tables if table.columns)])

    def stories(self, keep: Keep | None = None, part: Part | None = None) -> Iterator[Story]:
        """Yield the stories, with `keep` as in `read_shard`. Reading one `part` alone is quicker."""
        for file in self._files:
            try:
                yield from read_shard(file, keep, part)
            except (ValueError, KeyError) as error:
                raise self._store.damaged(f"{file.name} holds no stories ({error})") from error


class Selection:
    """Some stories of some corpora, streamed each time it is iterated."""

    def __init__(self, corpora: Iterable[Corpus], keep: Keep | None = None) -> None:
        self.corpora, self.keep = list(corpora), keep

    def __iter__(self) -> Iterator[Story]:
        return self.only(None)

    def only(self, part: Part | None) -> Iterator[Story]:
        for corpus in self.corpora:
            yield from corpus.stories(self.keep, part)
