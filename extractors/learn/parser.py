"""Fine-tunes the default pipeline's tagger and parser on labelled text, varied afresh each time that it is seen."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from thinc.api import NumpyOps, fix_random_seed, set_current_ops

from storyplanner.extractors import model, tuning
from storyplanner.extractors.learn.variation import Variation, Word, words_of
from storyplanner.planner import locate_pipeline, track

_BATCH_WORDS = 800
_LEARNING_RATE = 0.001  # at the start. It falls evenly to nothing
_DROPOUT = 0.1
_CLASS_ROWS = 500  # of the table that word classes are hashed into
_HASHES = 4  # rows that are summed for one key
_UNVARIED, _JOINED, _NAMES_KNOWN = 0.25, 0.25, 0.3  # shares of the examples


def _base() -> Language:
    """Return the pipeline with word classes as an input, which at first change nothing."""
    set_current_ops(NumpyOps(use_blis=False))
    nlp = spacy.load(locate_pipeline(model.DEFAULT_MODEL), exclude=model.UNUSED, config=tuning.CONFIG)
    tables = (layer for _, layer, _ in tuning.parameters(nlp) if layer.name == "hashembed")
    table = max(tables, key=lambda layer: layer.attrs["column"])
    not_space = table.predict(np.zeros(1, np.uint64))
    table.set_param("E", table.ops.alloc2f(_CLASS_ROWS, not_space.shape[1]) + not_space / _HASHES)
    return nlp


def _is_projective(doc: Doc) -> bool:
    return all(token.right_edge.i - token.left_edge.i + 1 == len(list(token.subtree)) for token in doc)


def _example(nlp: Language, sentences: Sequence[list[Word]], names_known: bool) -> Example:
    for sentence in sentences[:-1]:
        sentence[-1].space = True
    words = [word for sentence in sentences for word in sentence]
    index = {word: at for at, word in enumerate(words)}
    texts, spaces = [word.text for word in words], [word.space for word in words]
    tags, deps = [word.tag for word in words], [word.dep for word in words]
    gold = Doc(nlp.vocab, texts, spaces, tags=tags, deps=deps, heads=[index[word.head] for word in words])
    names = {word.text for word in words if names_known and word.tag == "NNP" and word.text.istitle()}
    return Example(tuning.add_classes(Doc(nlp.vocab, texts, spaces), names), gold)


def _examples(nlp: Language, files: Sequence[Sequence[Doc]]) -> Iterator[Example]:
    """Yield examples without end, drawing from each file as often as from any other."""
    chance = random.Random(0)
    variation = Variation((words_of(span) for docs in files for doc in docs for span in doc.sents), chance)
    while True:
        docs = chance.choices(chance.choice(files), k=2 if chance.random() < _JOINED else 1)
        sentences = [words_of(span) for doc in docs for span in doc.sents]
        if chance.random() > _UNVARIED:
            sentences = list(map(variation.varied, sentences))
        sentences[-1] = variation.ended(sentences[-1])
        yield _example(nlp, sentences, chance.random() < _NAMES_KNOWN)


def learn_parser(labelled: Sequence[Path], steps: int, file: Path) -> None:
    fix_random_seed(0)
    nlp = _base()
    known = set(nlp.get_pipe("parser").labels)  # type: ignore[attr-defined]

    def is_learnable(doc: Doc) -> bool:
        return all(token.dep_ in known for token in doc) and _is_projective(doc)

    read = {path: list(filter(is_learnable, DocBin().from_disk(path).get_docs(nlp.vocab))) for path in set(labelled)}
    examples = _examples(nlp, [read[path] for path in labelled])
    optimizer = nlp.resume_training()
    for step in track(range(steps), "Tuning", unit="steps"):
        batch = [next(examples)]
        while sum(map(len, batch)) < _BATCH_WORDS:
            batch.append(next(examples))
        optimizer.learn_rate = _LEARNING_RATE * (1 - step / steps)
        nlp.update(batch, sgd=optimizer, drop=_DROPOUT)
    tuning.save_weights(nlp, file)
