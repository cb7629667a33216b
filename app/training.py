"""The Python API for training."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from storyplanner.eval.trials import trials
from storyplanner.packs import open_pack
from storyplanner.planner import Pack, Trainer, pack_store
from storyplanner.reading import Inputs, Plugins, Reading, as_registry, corpora

DEFAULT_SCORERS = ("ppmi", "bigram", "kenlm", "word2vec", "event-comp", "sequence", "blend")


def train(
    inputs: Inputs,
    output: str | PathLike[str],
    scorers: str | Sequence[str] = (),
    *,
    start: str | PathLike[str] | Pack | None = None,
    device: str = "auto",
    random_seed: int = 0,
    licence: str = "",
    reading: Reading | None = None,
    plugins: Plugins = (),
) -> Pack:
    """Train scorers on text or corpora into a pack folder, which is replaced in one step.

    A pack from the same stories keeps its other scorers, and its blend is refitted. `start` is a pack to go on from:
    by default, those of its scorers that can adapt are trained further.
    """
    registry = as_registry(plugins)
    base = None if start is None else open_pack(start, registry)
    adaptable = [spec for spec in base or () if registry.scorer(spec).adapts]
    specs = [scorers] if isinstance(scorers, str) else scorers or adaptable or DEFAULT_SCORERS
    for spec in specs:  # a mistake shouldn't wait for the extraction
        registry.scorer(spec)
    pack_store(output).refuse_foreign()
    with corpora(inputs, reading, registry) as sources:
        return Trainer(sources, Path(output), registry, trials, base, device, random_seed, licence).train(specs)
