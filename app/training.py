"""The Python API for training."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from storyplanner.eval.trials import trials
from storyplanner.extractors.typed.reader import TypedReader
from storyplanner.packs import open_pack
from storyplanner.planner import Corpus, Pack, PackBuilder, StoryplannerError, pack_store
from storyplanner.reading import Inputs, Plugins, Reading, as_registry, corpora, listed

DEFAULT_SCORERS = ("ppmi", "bigram", "kenlm", "word2vec", "event-comp", "sequence", "blend")
DEFAULT_PROPOSERS = ("frames",)


def train(
    inputs: Inputs,
    output: str | PathLike[str],
    scorers: str | Sequence[str] = (),
    *,
    proposers: str | Sequence[str] = (),
    start: str | PathLike[str] | Pack | None = None,
    device: str = "auto",
    random_seed: int = 0,
    licence: str = "",
    force: bool = False,
    reading: Reading | None = None,
    plugins: Plugins = (),
) -> Pack:
    """Train scorers and proposers on text or corpora into a pack folder, which is replaced in one step.

    A pack from the same stories keeps what else it holds, and its blend is refitted. One from other stories is replaced
    only with `force`. `start` is a pack to go on from: by default, those of its scorers that can adapt are trained
    further. Every pack gets the proposer `frames`.
    """
    registry, reading, items = as_registry(plugins), reading or Reading(), listed(inputs)
    scorers, proposers = ([specs] if isinstance(specs, str) else specs for specs in (scorers, proposers))
    base = None if start is None else open_pack(start, registry)
    adaptable = [spec for spec in base or () if registry.scorer(spec).adapts]
    for spec in scorers:  # a mistake shouldn't wait for the extraction
        registry.scorer(spec)
    pack_store(output).refuse_foreign()
    texts = []
    for spec in [spec for spec in proposers if registry.proposer(spec).keeps_text][:1]:
        if any(isinstance(item, Corpus) for item in items):
            raise StoryplannerError(f"{spec} learns from sentences, which a corpus doesn't keep. Give it the text.")
        texts = list(reading.documents(items))
    with corpora(texts or items, reading, registry) as sources:
        builder = PackBuilder(
            corpora=sources,
            folder=Path(output),
            registry=registry,
            reader=TypedReader(registry),
            texts=texts,
            trials=trials,
            base=base,
            device=device,
            random_seed=random_seed,
            licence=licence,
            force=force,
        )
        return builder.build(
            scorers, proposers, {"scorer": adaptable or DEFAULT_SCORERS, "proposer": DEFAULT_PROPOSERS}
        )
