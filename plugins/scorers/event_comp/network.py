"""The network of Figure 4 in Granroth-Wilding and Clark (2016)."""

import numpy as np
import torch
from torch import Tensor, nn

from storyplanner.plugins.scorers.tables import Array

_LAYERS = {"paper": (600, 300, 400, 200), "product": (384, 192, 192, 96)}
_DIRECT = 0.1  # the product also goes straight to the output, which starts the network off as word2vec
_PAIRS_AT_ONCE = 2048


class Network(nn.Module):
    def __init__(self, vectors: Tensor, architecture: str) -> None:
        super().__init__()
        first, event, third, last = _LAYERS[architecture]
        self.words = nn.Embedding.from_pretrained(vectors, freeze=False, padding_idx=len(vectors) - 1)
        self.arguments = nn.ModuleList([nn.Linear(4 * vectors.shape[1], first), nn.Linear(first, event)])
        # The first pair layer is split by its inputs, so that an event's part is worked out once for all its pairs.
        self.left, self.right = nn.Linear(event, third), nn.Linear(event, third, bias=False)
        self.both = nn.Linear(event, third, bias=False) if architecture == "product" else None
        self.pair = nn.Sequential(nn.Tanh(), nn.Linear(third, last), nn.Tanh(), nn.Linear(last, 1))

    def compose(self, rows: Tensor, depth: int = 2, dropout: float = 0.0) -> Tensor:
        """The argument composition: four word numbers to an event vector."""
        values: Tensor = self.words(rows).flatten(-2)
        if dropout:
            values = values * (torch.rand_like(values) > dropout) / (1 - dropout)
        for layer in self.arguments[:depth]:
            values = torch.tanh(layer(values))
        return values

    def logits(self, first: Tensor, second: Tensor, left: Tensor, right: Tensor) -> Tensor:
        """The event composition, before its sigmoid, given two events and their parts of its first layer."""
        if self.both is None:
            result: Tensor = self.pair(left + right).squeeze(-1)
        else:
            product = first * second
            result = self.pair(left + right + self.both(product)).squeeze(-1) + product.sum(-1) * _DIRECT
        return result

    @torch.inference_mode()
    def coherence(self, rows: Array, firsts: Array, seconds: Array) -> Array:
        """Return coh for pairs of positions in `rows`."""
        if not len(firsts):
            return np.zeros(0)
        distinct, inverse = torch.from_numpy(rows).unique(dim=0, return_inverse=True)
        events = self.compose(distinct)
        left, right = self.left(events), self.right(events)
        pairs = zip(inverse[firsts].split(_PAIRS_AT_ONCE), inverse[seconds].split(_PAIRS_AT_ONCE), strict=True)
        return torch.cat([self.logits(events[a], events[b], left[a], right[b]) for a, b in pairs]).sigmoid().numpy()
