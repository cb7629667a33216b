"""Trains the encoder on the outline library, starting from all-MiniLM-L6-v2. It needs the `judges` extra.

The openings of one outline put one situation in several ways, with other nouns. Each is taught to find the others, and
the outline's steps, among those of the rest of its batch.
"""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from storyplanner.planner import track
from storyplanner.plugins.proposers.precedents.compiling import unmarked
from storyplanner.plugins.proposers.precedents.encoder import LAYERS, LONGEST, SIZE, Encoder
from storyplanner.plugins.proposers.precedents.outlines import Outline

START = "sentence-transformers/all-MiniLM-L6-v2"

_COMMONEST = 21_000  # word pieces that are kept even if the library lacks them
_BATCH = 64
_RATE = 4e-5
_SHARPNESS = 20  # of the softmax over cosines
_BODY_STEPS = 4
_BODY_EVERY = 4  # batches, since the steps are ten times as long as an opening
_SAMPLE = 2000  # openings whose principal components start the projection
_RENAMED = {
    "attention.output.dense": "self_attn.out_proj",
    "attention.output.LayerNorm": "norm1",
    "intermediate.dense": "linear1",
    "output.dense": "linear2",
    "output.LayerNorm": "norm2",
}


def learn_encoder(outlines: Sequence[Outline], file: Path, epochs: int = 1) -> None:
    torch.manual_seed(0)
    encoder, rng = _pretrained(outlines), random.Random(0)
    batches = [batch for _ in range(epochs) for batch in _batches(outlines, rng)]
    encoder.words.requires_grad_(False)  # a word that the library lacks must stay comparable
    optimiser = torch.optim.AdamW([weights for weights in encoder.parameters() if weights.requires_grad], _RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for batch in track(batches, "Training the encoder", unit="batches"):
        first, second = (encoder(encoder.pieces(texts)) for texts in zip(*batch, strict=True))
        logits, answers = _SHARPNESS * first @ second.T, torch.arange(len(batch))
        (nn.functional.cross_entropy(logits, answers) + nn.functional.cross_entropy(logits.T, answers)).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    encoder.save(file)


def _batches(outlines: Sequence[Outline], rng: random.Random) -> Iterator[list[tuple[str, str]]]:
    order = [outline for outline in rng.sample(outlines, len(outlines)) if len(outline.openings) > 1]
    for number, start in enumerate(range(0, len(order) - _BATCH + 1, _BATCH)):
        batch = order[start : start + _BATCH]
        pairs = [[unmarked(opening) for opening in rng.sample(outline.openings, 2)] for outline in batch]
        if number % _BODY_EVERY:
            yield [(first, second) for first, second in pairs]
        else:
            yield [
                (first, " ".join(outline.steps[:_BODY_STEPS])) for (first, _), outline in zip(pairs, batch, strict=True)
            ]


def _pretrained(outlines: Sequence[Outline]) -> Encoder:
    from transformers import AutoModel, AutoTokenizer

    tokenizer, source = AutoTokenizer.from_pretrained(START), AutoModel.from_pretrained(START).state_dict()
    texts = [" ".join((*outline.openings, *outline.steps)) for outline in outlines]
    used = {number for ids in tokenizer(texts).input_ids for number in ids}
    pieces = sorted((number, piece) for piece, number in tokenizer.get_vocab().items())
    common = (pair for pair in pieces if pair[0] < _COMMONEST or pair[1].startswith("##") or pair[0] in used)
    kept = [(number, piece) for number, piece in common if piece.isascii() and not re.match(r"\[unused|\d{3}", piece)]
    encoder = Encoder([piece for _, piece in kept])
    places = (
        source["embeddings.position_embeddings.weight"][:LONGEST] + source["embeddings.token_type_embeddings.weight"][0]
    )
    weights = {
        "words.weight": source["embeddings.word_embeddings.weight"][[number for number, _ in kept]],
        "places.weight": places,
        **{f"projection.{kind}": tensor for kind, tensor in encoder.projection.state_dict().items()},
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for layer in range(LAYERS):
            old, new = f"encoder.layer.{layer}", f"layers.{layer}"
            weights |= {f"{new}.{ours}.{kind}": source[f"{old}.{theirs}.{kind}"] for theirs, ours in _RENAMED.items()}
            attention = [source[f"{old}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            weights[f"{new}.self_attn.in_proj_{kind}"] = torch.cat(attention)
    encoder.assign(weights)
    _start_projection(
        encoder,
        [unmarked(outline.openings[-1]) for outline in random.Random(0).sample(outlines, min(_SAMPLE, len(outlines)))],
    )
    return encoder


def _start_projection(encoder: Encoder, texts: Sequence[str]) -> None:
    """Set the projection to the principal components of what it is given for some texts."""
    seen: list[Tensor] = []
    hook = encoder.projection.register_forward_hook(lambda _, given, __: seen.append(given[0]))
    encoder.eval().vectors(texts)
    hook.remove()
    inputs = torch.cat(seen).clone()
    components = torch.linalg.svd(inputs - inputs.mean(0), full_matrices=False).Vh[:SIZE]
    encoder.projection.load_state_dict({"weight": components, "bias": -components @ inputs.mean(0)})
    encoder.train()
