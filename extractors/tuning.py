"""What fits spaCy's small English pipeline to stories: weights that `learn.parser` tuned, and one more input.

The input is what the dictionaries say that each word can be, which a pipeline this small can't know of rare words.
"""

from collections.abc import Collection, Iterator
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from storyplanner.extractors.lexicon import name_traits, noun_traits
from storyplanner.extractors.words import finite_tag, lemma, parts_of_speech

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc
    from thinc.api import Model

# A word's class is held as its lemma, and read in place of IS_SPACE, which is never true of clean text.
CONFIG = {"components.tok2vec.model.embed.attrs": ["NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "LEMMA"]}
_PARTS = ("tok2vec", "tagger", "parser")
_KNOWN_NAME = "known name"


@lru_cache(maxsize=200_000)
def word_class(word: str) -> str:
    """Return "NOUN VERB VBZ character" for "guards"."""
    lower = word.lower()
    marks = [*sorted(parts_of_speech(lower)), finite_tag(lower)]
    if noun_traits(lemma(lower, "NNS")):
        marks.append("character")
    if word[0].isupper() and (traits := name_traits(lower)) and traits.kind == "person":
        marks.append("name")
    return " ".join(filter(None, marks)) or "unlisted"


def add_classes(doc: "Doc", names: Collection[str] = ()) -> "Doc":
    for token in doc:
        token.lemma_ = _KNOWN_NAME if token.text in names else word_class(token.text)
    return doc


def parameters(nlp: "Language") -> Iterator[tuple[str, "Model[Any, Any]", str]]:
    """Yield each weight array's key in the file, its layer, and its name there."""
    for part in _PARTS:
        for index, layer in enumerate(nlp.get_pipe(part).model.walk()):  # type: ignore[attr-defined]
            yield from ((f"{part}.{index}.{name}", layer, name) for name in layer.param_names if layer.has_param(name))


def save_weights(nlp: "Language", file: Path) -> None:
    """Store embedding tables in 8 bits with a scale for each row, and the rest in 16."""
    arrays: dict[str, Any] = {}
    for key, layer, name in parameters(nlp):
        values = np.asarray(layer.get_param(name))
        if layer.name == "hashembed":
            scale = np.abs(values).max(axis=1, keepdims=True) / np.iinfo(np.int8).max
            arrays |= {key: np.round(values / scale).astype(np.int8), f"{key}.scale": scale}
        else:
            arrays[key] = values.astype(np.float16)
    np.savez_compressed(file, **arrays)


def load_weights(nlp: "Language") -> None:
    with (files(__package__) / "data" / "parser.npz").open("rb") as stream, np.load(stream) as arrays:
        for key, layer, name in parameters(nlp):
            layer.set_param(name, arrays[key].astype(np.float32) * arrays.get(f"{key}.scale", 1))
