"""The precedents of a pack, with the vectors by which they are found. Each is decoded only when it is wanted."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from storyplanner.planner import Audience, things, track
from storyplanner.plugins.proposers.precedents.arrays import load_arrays, save_arrays
from storyplanner.plugins.proposers.precedents.compiling import Compiled
from storyplanner.plugins.proposers.precedents.encoder import Vectors, encoder
from storyplanner.plugins.proposers.precedents.records import Precedent, Tags

_RECORDS, _VECTORS = "precedents.parquet", "vectors.npz.zst"
_VECTOR_KINDS = ("openings", "endings", "words")
_AUDIENCES = get_args(Audience)  # widest first
_LEVELS = 32  # a stored vector is a unit vector times this, rounded
_ENDING_STEPS = 2
_REMEMBERED = 4000
_COMPRESSION = 19


def step_words(precedent: Precedent) -> list[str]:
    """Return the verbs and nouns of a precedent's steps, less those that a seed's own will replace."""
    marked = {part.noun for part in precedent.parts if part.is_marked}
    words = [
        word for line in precedent.lines for event in line.events for word in (event.verb.split()[0], *things(event))
    ]
    return [word for word in dict.fromkeys([*words, *(part.noun for part in precedent.parts)]) if word not in marked]


class Library:
    """Row n of `endings` is of precedent n, and the rows of `openings` follow one another likewise."""

    def __init__(self, tags: list[Tags], records: pa.Array, words: dict[str, int], vectors: dict[str, Vectors]) -> None:
        self.tags, self._records, self.counts, self._vectors = tags, records, words, vectors
        self.openings, self.endings, self._words = (vectors[kind] for kind in _VECTOR_KINDS)
        self.first_openings = np.cumsum([0, *(len(its.opening_verbs) for its in tags)])
        self._word_rows = {word: row for row, word in enumerate(words)}
        self._decoder = msgspec.json.Decoder(Precedent)
        self.suiting = lru_cache(self._suiting)
        self.precedent = lru_cache(_REMEMBERED)(self._precedent)

    def _precedent(self, number: int) -> Precedent:
        return self._decoder.decode(self._records[number].as_py())

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each precedent's number, by its id."""
        return {tags.id: number for number, tags in enumerate(self.tags)}

    @cached_property
    def genres(self) -> set[str]:
        return {tags.genre for tags in self.tags if tags.genre}

    @cached_property
    def phrase_kinds(self) -> NDArray[np.str_]:
        return np.array([tags.phrase for tags in self.tags])

    @cached_property
    def are_open(self) -> NDArray[np.bool_]:
        return np.array(["open" in tags.needs for tags in self.tags])

    def _suiting(self, genre: str | None, ending: str | None, audience: str) -> NDArray[np.bool_]:
        """Return which precedents have a genre and an ending, and are not tagged for a narrower audience."""
        audiences = ("", *_AUDIENCES[: _AUDIENCES.index(audience) + 1])
        return np.array(
            [genre in (None, t.genre) and ending in (None, t.ending) and t.audience in audiences for t in self.tags]
        )

    @cached_property
    def steps_by_verb(self) -> dict[str, list[tuple[int, int]]]:
        """The precedent and the line of each step, by its main verb."""
        steps = defaultdict(list)
        for number, tags in enumerate(self.tags):
            for line, verb in enumerate(tags.verbs):
                steps[verb].append((number, line))
        return dict(steps)

    def word_vectors(self, words: Sequence[str]) -> Vectors:
        """Return a vector for each word. Those that the precedents use are stored."""
        vectors = self._words[[self._word_rows.get(word, 0) for word in words]]
        for index, word in enumerate(words):
            if word not in self._word_rows:
                vectors[index] = _word_vector(word)
        return vectors

    def rarity(self, word: str) -> float:
        """Return how much a word says of a situation: the log of one over the share of precedents that open with it."""
        return math.log((len(self.tags) + 2) / (self.counts.get(word, 0) + 1))

    @classmethod
    def of(cls, compiled: Iterable[Compiled]) -> "Library":
        every = list(track(compiled, "Reading precedents", unit="outlines"))
        words = Counter({"": 0})
        for precedent in (each.precedent for each in every):
            own = {word for cue in precedent.cues for word in (*cue.words, *cue.phrase, cue.verb)}
            words.update(sorted(own.union(filler.noun for cue in precedent.cues for filler in cue.fillers)))
            words.update(dict.fromkeys([*step_words(precedent), *(part.noun for part in precedent.parts)], 0))
        texts = {
            "openings": [opening for each in every for opening in each.openings],
            "endings": [" ".join(each.steps[-_ENDING_STEPS:]) for each in every],
            "words": list(words),
        }
        vectors = {kind: _unit(_stored(encoder().vectors(texts[kind]))) for kind in track(texts, "Indexing precedents")}
        records = pa.array([msgspec.json.encode(each.precedent) for each in every], pa.binary())
        return cls([each.tags for each in every], records, words, vectors)

    def over(self, base: "Library") -> "Library":
        """Return these precedents, marked as the pack's own, with the base's behind them."""
        own = [tags.replace(is_own=True) for tags in self.tags]
        words = base.counts | {word: count + base.counts.get(word, 0) for word, count in self.counts.items()}
        vectors = {kind: np.concatenate([self._vectors[kind], base._vectors[kind]]) for kind in _VECTOR_KINDS}
        vectors["words"] = np.concatenate([base._words, self.word_vectors(list(words)[len(base.counts) :])])
        return Library([*own, *base.tags], pa.concat_arrays([self._records, base._records]), words, vectors)

    def save(self, folder: Path) -> None:
        table = pa.table({"tags": list(map(msgspec.json.encode, self.tags)), "precedent": self._records})
        pq.write_table(
            table,
            folder / _RECORDS,
            compression="zstd",
            compression_level=_COMPRESSION,
            use_dictionary=False,
            data_page_size=1 << 30,
        )
        arrays = {kind: _stored(vectors) for kind, vectors in self._vectors.items()}
        counts = np.frombuffer(msgspec.json.encode(self.counts), np.uint8)
        save_arrays(folder / _VECTORS, {"counts": counts, **arrays})

    @classmethod
    def load(cls, folder: Path) -> "Library":
        table = pq.ParquetFile(folder / _RECORDS).read(use_threads=False)
        tags = list(map(msgspec.json.Decoder(Tags).decode, table["tags"].to_pylist()))
        arrays = load_arrays(folder / _VECTORS)
        words = msgspec.json.decode(arrays["counts"].tobytes(), type=dict[str, int])
        vectors = {kind: _unit(arrays[kind]) for kind in _VECTOR_KINDS}
        return cls(tags, table["precedent"].combine_chunks(), words, vectors)


@lru_cache(_REMEMBERED)
def _word_vector(word: str) -> Vectors:
    return np.asarray(encoder().vectors([word])[0])


def _stored(vectors: Vectors) -> NDArray[np.int8]:
    return np.round(vectors * _LEVELS).astype(np.int8)


def _unit(stored: NDArray[np.int8]) -> Vectors:
    vectors = stored.astype(np.float32)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
