"""A small transformer that puts sentences about like situations close together. `learn` trains it."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import BertWordPieceTokenizer
from torch import Tensor, nn

from storyplanner.plugins.proposers.precedents.arrays import load_arrays, save_arrays

Vectors = NDArray[np.floating[Any]]

FILE = Path(__file__).parent / "data" / "encoder.npz.zst"
WIDTH, LAYERS, HEADS = 384, 6, 12  # those of all-MiniLM-L6-v2, which it started from
SIZE = 128  # of a sentence's vector
LONGEST = 128  # word pieces
_EPSILON = 1e-12
_TOKENS_AT_ONCE = 2000
_LEVELS = 6.0  # steps of a stored weight to one standard deviation of its row, which compresses to under 5 bits


class Encoder(nn.Module):
    def __init__(self, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.tokenizer = BertWordPieceTokenizer({piece: number for number, piece in enumerate(vocabulary)})
        self.tokenizer.enable_truncation(LONGEST)
        self.words = nn.Embedding(len(vocabulary), WIDTH, _weight=torch.empty(len(vocabulary), WIDTH))
        self.places = nn.Embedding(LONGEST, WIDTH, _weight=torch.empty(LONGEST, WIDTH))
        self.norm = nn.LayerNorm(WIDTH, _EPSILON)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(WIDTH, HEADS, 4 * WIDTH, 0, "gelu", _EPSILON, batch_first=True, device="meta")
            for _ in range(LAYERS)
        )
        self.projection = nn.Linear(WIDTH, SIZE)

    def forward(self, pieces: Sequence[Sequence[int]]) -> Tensor:
        """Return a unit vector for each text, given its word pieces."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(row) for row in pieces], batch_first=True)
        padding = torch.arange(ids.shape[1]) >= torch.tensor([len(row) for row in pieces])[:, None]
        states = self.norm(self.words(ids) + self.places.weight[: ids.shape[1]])
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=padding)
        mean = states.masked_fill(padding[..., None], 0).sum(1) / (~padding).sum(1, keepdim=True)
        return nn.functional.normalize(self.projection(mean))

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        return [self.tokenizer.encode(text).ids for text in texts]

    @torch.inference_mode()
    def vectors(self, texts: Sequence[str]) -> Vectors:
        """Return a unit vector for each text. Those of like length go through together."""
        pieces = self.pieces(texts)
        waiting = sorted(range(len(texts)), key=lambda index: -len(pieces[index]))
        vectors = np.zeros((len(texts), SIZE), np.float32)
        while waiting:
            longest = len(pieces[waiting[0]])
            batch = [index for index in waiting[: _TOKENS_AT_ONCE // longest] if 2 * len(pieces[index]) > longest]
            vectors[batch] = self([pieces[index] for index in batch]).numpy()
            del waiting[: len(batch)]
        return vectors

    def save(self, file: Path) -> None:
        arrays: dict[str, NDArray[np.generic]] = {"vocabulary": np.array(self.vocabulary)}
        for name, tensor in self.state_dict().items():
            weights = tensor.numpy()
            if weights.ndim == 2:
                step = np.maximum(weights.std(axis=1) / _LEVELS, np.abs(weights).max(axis=1) / np.iinfo(np.int8).max)
                arrays[f"{name}.step"], weights = step, np.round(weights / step[:, None]).astype(np.int8)
            arrays[name] = weights
        save_arrays(file, arrays)

    @classmethod
    def load(cls, file: Path) -> "Encoder":
        arrays = load_arrays(file)
        encoder = cls(arrays["vocabulary"].tolist())
        encoder.assign({name: _weights(arrays, name) for name in encoder.state_dict()})
        return encoder.eval()

    def assign(self, weights: Mapping[str, Tensor]) -> None:
        self.load_state_dict(weights, assign=True)


def _weights(arrays: Mapping[str, Vectors], name: str) -> Tensor:
    weights = torch.from_numpy(arrays[name])
    return weights * torch.from_numpy(arrays[f"{name}.step"])[:, None] if weights.ndim == 2 else weights


@cache
def encoder() -> Encoder:
    """Return the encoder that ships with storyplanner. Every pack's precedents are indexed with it."""
    return Encoder.load(FILE)
