"""Reads word vectors that were trained elsewhere."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from storyplanner.planner import StoryplannerError, locate_pipeline
from storyplanner.plugins.scorers.tables import Array, numbered


def pretrained_vectors(source: str, words: Iterable[str], commonest: int = 0) -> tuple[dict[str, int], Array]:
    """Return the vectors that a source has for `words` and for its own first `commonest` words.

    `source` is a word2vec file (text, or binary if it ends in .bin or .bin.gz), a GloVe file, or a spaCy pipeline.
    """
    rows, table = _from_file(Path(source)) if Path(source).is_file() else _from_spacy(source)
    kept = [word for word in dict.fromkeys([*words, *list(rows)[:commonest]]) if word in rows and "\n" not in word]
    return numbered(kept), np.asarray(table[[rows[word] for word in kept]], dtype=np.float32)


def _from_file(file: Path) -> tuple[dict[str, int], Array]:
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_compressed

    try:
        with open_compressed(str(file.resolve()), "rb") as stream:
            header = all(part.isdigit() for part in stream.readline(1000).split())
        vectors = KeyedVectors.load_word2vec_format(
            str(file.resolve()), binary=".bin" in file.suffixes, no_header=not header, unicode_errors="replace"
        )
    except (ValueError, EOFError) as error:
        raise StoryplannerError(f"{file} is not a word2vec or GloVe file: {error}") from error
    return vectors.key_to_index, vectors.vectors


def _from_spacy(name: str) -> tuple[dict[str, int], Array]:
    source = locate_pipeline(name)

    import spacy

    vocab = spacy.load(source, exclude=["tok2vec", "tagger", "parser", "ner", "senter", "lemmatizer"]).vocab
    if not vocab.vectors.size:
        raise StoryplannerError(f"The spaCy pipeline {name} has no word vectors. Try en_core_web_md.")
    return {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}, np.asarray(vocab.vectors.data)
