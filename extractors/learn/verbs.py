"""Lists, for each verb of the dictionary, the common verbs nearest to it in meaning."""

from collections.abc import Sequence
from pathlib import Path

import lemminflect
import numpy as np
import spacy

from storyplanner.planner import locate_pipeline

_HEADER = """\
# Each verb, then the common verbs nearest to it. Written by `python -m storyplanner.extractors.learn verbs` from the
# word vectors of spaCy's en_core_web_lg (Explosion, MIT licence).
"""
_NEIGHBOURS = 4


def learn_neighbours(common: Sequence[str], file: Path) -> None:
    """A verb's vector is the mean of its inflected forms', which leaves out most of its use as a noun."""
    vocab = spacy.load(locate_pipeline("en_core_web_lg")).vocab
    words = {vocab.strings[key] for key in vocab.vectors.key2row}
    lemmas = {
        lemma
        for w in words
        if w.isalpha() and w.islower()
        for lemma in lemminflect.getAllLemmas(w, "VERB").get("VERB", ())
    }
    verbs = sorted(lemmas)
    vectors = np.zeros((len(verbs), vocab.vectors_length))
    for row, verb in zip(vectors, verbs, strict=True):
        for tag in ("VBD", "VBG", "VBZ"):
            vector = np.asarray(vocab.get_vector(lemminflect.getInflection(verb, tag)[0]))
            row += vector / max(float(np.linalg.norm(vector)), 1e-9)
    found = np.asarray(vectors.any(axis=1))
    vectors -= vectors[found].mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    targets = [index for index, verb in enumerate(verbs) if verb in common]
    lines = []
    for verb, row, known in zip(verbs, vectors @ vectors[targets].T, found, strict=True):
        near = [verbs[targets[index]] for index in np.argsort(-row)[: _NEIGHBOURS + 1]]
        lines += [" ".join([verb, *[other for other in near if other != verb][:_NEIGHBOURS]])] if known else []
    file.write_text(_HEADER + "\n".join(lines) + "\n", encoding="utf-8")
