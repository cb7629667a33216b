"""Trains the network on all views at once, keeping a checkpoint, and stopping when held-out loss stops falling."""

import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from storyplanner.planner import Training, log, replacing, track
from storyplanner.plugins.scorers.neural import choose_device, fast_precision
from storyplanner.plugins.scorers.pretrained import pretrained_vectors
from storyplanner.plugins.scorers.sequence import rows as r
from storyplanner.plugins.scorers.sequence.dataset import Dataset, Window, count_words
from storyplanner.plugins.scorers.sequence.network import WORD_SIZE, Network

_RATE, _TUNING_RATE, _WORD_RATE = 1.5e-3, 4e-4, 2.0  # the last is a multiple of the others
_DECAY = 0.1
_PATIENCE = 2  # epochs
_CHECKPOINT_STEPS = 500
_HELD_OUT_BATCHES = 120
_NOISE, _WORD_DROPOUT, _PROGRESS_DROPOUT = 0.1, 0.03, 0.5
_WORD_FIELDS = [r.VERB, r.ADJECTIVE, *(r.VERB_FIELDS + slot * r.SLOT_FIELDS + r.WORD for slot in range(r.SLOTS))]
_NEW_WORDS = 2000  # that fine-tuning may add


def losses(network: Network, window: Window, noise: float = 0.0) -> dict[str, Tensor]:
    """Return each loss in nats an event. "frame" and "casting" are below 0 by as much as they beat chance."""
    batch, real = window.batch, window.real
    states, composed, members = network.read(batch, noise)
    frames = network.frames(batch.events, batch.focus, batch.view, composed)
    told = (
        torch.rand(len(real), 1, device=real.device) > _PROGRESS_DROPOUT
        if noise
        else torch.arange(len(real), device=real.device)[:, None] % 2 == 0
    )
    against_all, against_own, returning = network.queries(states[:, :-1], batch.progress * told)

    offered, keys = frames[real], network.keys(batch.events)[real]
    logits = (against_all[real] @ offered.T).float()
    # Few words come back, so their gains are added as a sparse list and not as a third dimension.
    first = network.first_seen(batch.events)[:, keys.flatten()]
    sequence, column = (first <= real.shape[1]).nonzero(as_tuple=True)
    pair, time = ((first[sequence, column, None] <= batch.times[0]) & real[sequence]).nonzero(as_tuple=True)
    row, column = (real.flatten().cumsum(0) - 1).view_as(real)[sequence[pair], time], column[pair]
    gains = network.return_gains(offered, batch.view).flatten().float().index_select(0, column)
    gains = gains + 0.3 * returning[real].flatten().float().index_select(0, row * 4 + column % 4)
    logits = logits.flatten().index_add(0, row * len(offered) + column // 4, gains).view_as(logits)
    normaliser = logits.logsumexp(1) - np.log(len(offered))
    result = {"frame": (normaliser - logits.diagonal()).mean(), "scale": 0.05 * normaliser.square().mean()}

    if batch.view < 2:
        result["casting"] = -network.casting(batch, states, frames, members)[real].mean()
    if batch.view != r.VIEWS["chain"]:
        ends = network.end(states[:, 1:][real])[:, 0].float() - 3
        result["end"] = 3 * functional.binary_cross_entropy_with_logits(ends, window.last[real].float())
        result["order"] = -(network.order(against_own, frames, real) * told).sum() / real.sum() * 2
    return result


def _start(
    counts: Counter[str], options: Any, base: tuple[r.Vocabulary, Network] | None
) -> tuple[r.Vocabulary, Network]:
    """Choose the vocabulary and the first weights: an earlier pack's, or random ones with any pretrained vectors."""
    least = 1 if counts.total() < 20_000 else 2
    common = [word for word, count in counts.most_common() if count >= least and "\n" not in word]
    if base is not None:
        added = [word for word in common if word not in base[0] and counts[word] > 2][:_NEW_WORDS]
        weights = base[1].state_dict()
        table = weights["words.weight"]
        weights["words.weight"] = torch.cat([table, table[[r.backoff(word) for word in added]]])
        return r.Vocabulary([*base[0].words, *added]), Network.of(weights)
    vocabulary = r.Vocabulary(common[: options.words])
    network = Network(r.RESERVED + len(vocabulary.words), options.size, options.layers)
    if options.vectors:
        found, vectors = pretrained_vectors(options.vectors, vocabulary.words)
        if len(found) > 1:
            unit = functional.normalize(torch.from_numpy(vectors))
            left, values, _ = torch.linalg.svd(unit - unit.mean(0), full_matrices=False)
            reduced = (left * values.sqrt())[
                :, :WORD_SIZE
            ]  # half whitened, so that a few directions don't drown the rest
            at = [vocabulary[word] for word in found]
            network.words.weight.data[at, : reduced.shape[1]] = functional.normalize(reduced) * WORD_SIZE**0.5 * 0.5
    return vocabulary, network


class _Run:
    """The state of a training run: all that a checkpoint holds."""

    def __init__(self, network: Network, backoffs: Tensor, file: Path) -> None:
        self.network, self.backoffs, self.file = network, backoffs, file
        named = dict(network.named_parameters())
        words = named.pop("words.weight")
        groups = [
            {"params": [p for p in named.values() if p.ndim > 1], "weight_decay": _DECAY, "times": 1.0},
            {"params": [p for p in named.values() if p.ndim == 1], "weight_decay": 0.0, "times": 1.0},
            {"params": [words], "weight_decay": 0.0, "times": _WORD_RATE},
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)
        self.epoch = self.step = self.waited = 0
        self.best_loss, self.best = float("inf"), self.weights()

    def weights(self) -> dict[str, Tensor]:
        return {name: tensor.detach().clone() for name, tensor in self.network.state_dict().items()}

    def save(self) -> None:
        tensors = {f"now/{name}": tensor for name, tensor in self.weights().items()}
        tensors |= {f"best/{name}": tensor for name, tensor in self.best.items()}
        for index, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"adam/{index}/{name}": tensor for name, tensor in state.items()}
        tensors["place"] = torch.tensor([self.epoch, self.step, self.waited, self.best_loss], dtype=torch.float64)
        with replacing(self.file) as partial:
            save_file(tensors, partial)

    def resume(self) -> None:
        try:
            tensors = load_file(self.file)
        except (FileNotFoundError, SafetensorError):
            return

        def part(prefix: str) -> dict[str, Tensor]:
            return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}

        self.network.load_state_dict(part("now/"))
        state = self.optimizer.state_dict()
        state["state"] = {int(index): part(f"adam/{index}/") for index in {n.partition("/")[0] for n in part("adam/")}}
        self.optimizer.load_state_dict(state)
        *place, self.best_loss = tensors["place"].tolist()
        (self.epoch, self.step, self.waited), self.best = map(int, place), part("best/")
        log.info("Resuming from epoch %d, batch %d.", self.epoch + 1, self.step)

    def learn(self, window: Window, rate: float) -> None:
        events = window.batch.events
        words = events[..., _WORD_FIELDS]
        dropped = (torch.rand(words.shape, device=words.device) < _WORD_DROPOUT) & (words > 2000)
        events[..., _WORD_FIELDS] = torch.where(dropped, self.backoffs[words], words)
        with fast_precision(events.device):
            loss = torch.stack(list(losses(self.network, window, _NOISE).values())).sum()
        for group in self.optimizer.param_groups:
            group["lr"] = rate * group["times"]
        self.optimizer.zero_grad()
        (loss * min(float(window.real.sum()) / 500, 1)).backward()
        self.optimizer.step()


@torch.no_grad()
def held_out_loss(network: Network, data: Dataset, device: torch.device) -> float | None:
    totals: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    plan = data.plan(np.random.default_rng(0))[:_HELD_OUT_BATCHES]
    for (view, *_), window in zip(plan, data.windows(plan, device), strict=True):
        with fast_precision(device):
            for name, value in losses(network, window).items():
                totals[f"{view} {name}"] += float(value) * int(window.real.sum())  # type: ignore[assignment]
        counts[view] += int(window.real.sum())
    log.debug("%s", {name: round(total / counts[name.split()[0]], 3) for name, total in sorted(totals.items())})
    return sum(totals.values()) / counts.total() if counts else None


def learn(training: Training, options: Any, base: tuple[r.Vocabulary, Network] | None) -> tuple[r.Vocabulary, Network]:
    device, seed = choose_device(training.device), training.random_seed
    torch.manual_seed(seed)
    vocabulary, network = _start(count_words(training.stories), options, base)
    network.to(device)
    with tempfile.TemporaryDirectory() as spare:
        scratch = training.scratch or Path(spare)
        data = Dataset(training.stories, vocabulary, scratch / "training")
        held_out = Dataset(training.held_out, vocabulary, scratch / "held-out")
        backoffs = torch.tensor([*range(r.RESERVED), *map(r.backoff, vocabulary.words)], device=device)
        run = _Run(network, backoffs, scratch / "checkpoint.safetensors")
        run.resume()
        while run.epoch < options.epochs and run.waited < _PATIENCE:
            plan = data.plan(np.random.default_rng([seed, run.epoch]))
            warm_up = min(200, len(plan) * options.epochs // 10 + 1)
            for window in track(data.windows(plan[run.step :], device), f"Epoch {run.epoch + 1}", len(plan) - run.step):
                done = run.epoch * len(plan) + run.step
                torch.manual_seed(seed + done)  # so that a resumed run draws what an unbroken one does
                shape = min((done + 1) / warm_up, 1 - done / (len(plan) * options.epochs))
                run.learn(window, (_RATE if base is None else _TUNING_RATE) * shape)
                run.step += 1
                if run.step % _CHECKPOINT_STEPS == 0:
                    run.save()
            loss = held_out_loss(network, held_out, device)
            run.epoch, run.step, run.waited = run.epoch + 1, 0, run.waited + 1
            if loss is None or loss < run.best_loss:
                run.best_loss, run.best, run.waited = float("inf") if loss is None else loss, run.weights(), 0
            if loss is not None:
                log.info("Epoch %d: held-out loss %.3f.", run.epoch, loss)
            run.save()
    network.load_state_dict(run.best)
    return vocabulary, network.cpu()
