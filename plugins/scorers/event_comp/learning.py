"""EVENT-COMP's three stages: denoising autoencoders, the event composition alone, then the full network."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from storyplanner.planner import Context, Event, Story, Training, track
from storyplanner.plugins.scorers.event_comp.network import Network
from storyplanner.plugins.scorers.neural import choose_device, fast_precision
from storyplanner.plugins.scorers.tables import Array

Rows = Callable[[Context, Sequence[Event]], list[list[int]]]

BATCH = 1000
_CORRUPTION = 0.3
_DROPOUT = 0.2
_NEGATIVES = 3
_SPREAD = 0.5  # of the word vectors: enough to use tanh's curve without saturating it
_FEWEST_STEPS = 10


class Chains:
    """The events of every chain of two or more, at 20 bytes each."""

    def __init__(self, stories: Iterable[Story], rows: Rows) -> None:
        words, lengths = array("i"), array("i")
        for story in track(stories, "Reading chains", unit="stories"):
            for entity, chain in story.chains().items():
                if len(chain) > 1:
                    lengths.append(len(chain))
                    for row in rows(Context((), story.cast, entity), chain):
                        words.extend(row)
        self.rows, self.lengths = np.asarray(words).reshape(-1, 4), np.asarray(lengths)
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.owners = np.repeat(np.arange(len(lengths), dtype=np.int32), self.lengths)

    def steps(self, epochs: float) -> int:
        return max(round(epochs * len(self.rows) / BATCH), _FEWEST_STEPS) if epochs and len(self.rows) else 0

    def pairs(self, steps: int, rng: np.random.Generator, device: torch.device) -> Iterator[Tensor]:
        """Yield batches of random events, stacked on a random other event of each one's chain."""
        for _ in range(steps):
            first = rng.integers(len(self.rows), size=min(BATCH, len(self.rows)))
            start, length = self.starts[self.owners[first]], self.lengths[self.owners[first]]
            second = start + (first - start + rng.integers(1, length)) % length
            yield torch.from_numpy(self.rows[np.stack([first, second])]).to(device)


def pair_loss(network: Network, pairs: Tensor) -> Tensor:
    """Equation 7. The batch is drawn at random, so its other rows serve as events from outside the chain."""
    first, second = network.compose(pairs, dropout=_DROPOUT)
    left, right = network.left(first), network.right(second)
    shifts = range(_NEGATIVES + 1)
    logits = torch.stack([network.logits(first, second.roll(n, 0), left, right.roll(n, 0)) for n in shifts]).float()
    return (functional.softplus(-logits[0]).mean() + functional.softplus(logits[1:]).mean()) / 2


def descend(
    label: str,
    parameters: Iterable[Tensor],
    loss: Callable[[Tensor], Tensor],
    batches: Iterable[Tensor],
    steps: int,
    rate: float,
) -> None:
    optimizer = torch.optim.AdamW(list(parameters), rate, weight_decay=0.05, fused=True)  # the decay is the l2 term
    for step, batch in enumerate(track(batches, label, steps, "batches")):
        optimizer.param_groups[0]["lr"] = rate * min((step + 1) / 20, 1 - step / steps)
        with fast_precision(batch.device):
            value = loss(batch)
        optimizer.zero_grad()
        value.backward()
        optimizer.step()


def _autoencoder_loss(network: Network, depth: int, bias: Tensor) -> Callable[[Tensor], Tensor]:
    layer: Any = network.arguments[depth]

    def loss(pairs: Tensor) -> Tensor:
        with torch.no_grad():
            clean = network.compose(pairs[0], depth)
        code = torch.tanh(layer(functional.dropout(clean, _CORRUPTION)))
        return functional.mse_loss((code @ layer.weight + bias).float(), clean.float())

    return loss


def learn(training: Training, vectors: Array, rows: Rows, options: Any) -> Network:
    device, rng = choose_device(training.device), np.random.default_rng(training.random_seed)
    torch.manual_seed(training.random_seed)
    scaled = vectors * _SPREAD / max(float(vectors.std()), 1e-6) if len(vectors) else vectors
    network = Network(torch.from_numpy(np.pad(scaled, ((0, 1), (0, 0)))).float(), options.architecture)
    with torch.no_grad():  # the argument layers start near the sum of the four vectors, which word2vec scores by
        first: Any = network.arguments[0]
        mix = nn.init.orthogonal_(torch.empty(first.out_features, vectors.shape[1]))
        first.weight.mul_(0.3).add_(mix.repeat(1, 4))
        nn.init.orthogonal_(network.arguments[1].weight)  # type: ignore[arg-type]
    network.to(device)
    chains = Chains(training.only("events"), rows)

    def stage(label: str, parameters: Iterable[Tensor], loss: Any, epochs: float, rate: float) -> None:
        steps, parameters = chains.steps(epochs), list(parameters)
        network.requires_grad_(False)
        trained = [parameter.requires_grad_() for parameter in parameters]
        descend(label, trained, loss, chains.pairs(steps, rng, device), steps, rate)

    for depth, layer in enumerate(network.arguments):
        bias = torch.zeros(layer.get_parameter("weight").shape[1], device=device)
        loss = _autoencoder_loss(network, depth, bias)
        stage(f"Autoencoder {depth + 1}", [*layer.parameters(), bias], loss, options.autoencoder_epochs, 3e-4)
    upper = [p for name, p in network.named_parameters() if not name.startswith(("words", "arguments"))]
    stage("Event composition", upper, lambda pairs: pair_loss(network, pairs), options.frozen_epochs, 2e-3)
    stage("Full network", network.parameters(), lambda pairs: pair_loss(network, pairs), options.epochs, 1.5e-3)
    return network.cpu()
