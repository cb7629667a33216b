"""Vocabularies and compact arrays, as the built-in scorers store them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Numbering(dict[str, int]):
    """Gives each new token the next number."""

    def __missing__(self, token: str) -> int:
        self[token] = len(self)
        return self[token]


def numbered(tokens: Iterable[str]) -> dict[str, int]:
    return {token: index for index, token in enumerate(tokens)}


def save_tables(file: Path, words: Iterable[str], **arrays: Any) -> None:
    """Write a vocabulary and arrays as one npz file."""
    text = "".join(f"{word}\n" for word in words).encode()
    np.savez_compressed(file, words=np.frombuffer(text, np.uint8), **arrays)


def load_tables(file: Path) -> tuple[dict[str, int], dict[str, Array]]:
    with np.load(file, allow_pickle=False) as stored:
        arrays = dict(stored)
    return numbered(arrays.pop("words").tobytes().decode().split("\n")[:-1]), arrays


def quantize(weights: Mapping[str, Array]) -> dict[str, Array]:
    """Return each matrix as int8 with a scale for each row, and other arrays as float16."""
    packed = {}
    for name, values in weights.items():
        if values.ndim == 2:
            scale = np.abs(values).max(axis=1, keepdims=True, initial=1e-12) / 127
            packed[name], packed[f"{name}:scale"] = np.round(values / scale).astype(np.int8), scale.astype(np.float32)
        else:
            packed[name] = values.astype(np.float16)
    return packed


def dequantize(packed: Mapping[str, Array]) -> dict[str, Array]:
    return {
        name: values.astype(np.float32) * packed.get(f"{name}:scale", np.float32(1))
        for name, values in packed.items()
        if not name.endswith(":scale")
    }


def split_rows(flat: Array, groups: Sequence[Sequence[Any]]) -> list[Array]:
    """Cut one long array back into an array for each group."""
    ends = np.cumsum([len(group) for group in groups]).tolist()
    return [flat[end - len(group) : end] for end, group in zip(ends, groups, strict=True)]


def pair_up(contexts: Sequence[Sequence[Any]], candidates: Sequence[Sequence[Any]]) -> tuple[Array, Array]:
    """Pair each candidate with each event of its context, as positions in the two flattened lists."""
    lengths = np.array([len(events) for events in contexts], dtype=np.int64)
    counts = [len(events) for events in candidates]
    each, starts = np.repeat(lengths, counts), np.repeat(np.cumsum(lengths) - lengths, counts)
    candidate = np.repeat(np.arange(len(each)), each)
    return np.arange(len(candidate)) + (starts - (np.cumsum(each) - each))[candidate], candidate
