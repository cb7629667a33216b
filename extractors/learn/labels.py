"""Labels story text with tags and dependencies, for the parser to learn from.

The teacher is slow, so a piece on which two quick pipelines agree in every label is taken as they have it.
"""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from storyplanner.extractors.cleaning import CleanText
from storyplanner.planner import locate_pipeline

_QUICK = ("en_core_web_sm", "en_core_web_md")
_SENTENCE_BREAK = re.compile(r"(?:(?<=[a-z]{3}[.!?])|(?<=[a-z][.!?][\"'])) (?=[\"']?[A-Z])")
_OUTLINE_MARKS = re.compile(r"^[>+-] |>[\w -]+\]|[\[\]{}]")
_SHORT, _LONG = 20, 45  # words in a sentence
_PASSAGE = 3  # sentences
_BATCH = 256


class Piece(StrEnum):
    """What to take of each story."""

    LINE = "line"  # each line, less an outline's marks
    SHORT = "short"  # a short sentence
    OPENING = "opening"  # the first sentence, which is the most like a logline
    PASSAGE = "passage"  # a few sentences in a row


def pieces(texts: Iterable[str], piece: Piece) -> list[str]:
    """Return pieces of some stories, each once, in a fixed random order."""
    chance = random.Random(0)
    found: list[str] = []
    for text in texts:
        if piece is Piece.LINE:
            lines = (line for line in text.splitlines() if not re.search(r"^#|\{(?:do|doing|did|fact)\}", line))
            found += (_OUTLINE_MARKS.sub("", line).strip() for line in lines)
            continue
        sentences = _SENTENCE_BREAK.split(CleanText(text).text)
        if piece is Piece.OPENING:
            found += [sentence for sentence in sentences[:1] if len(sentence.split()) <= _LONG]
        elif piece is Piece.SHORT:
            found += [sentence for sentence in sentences if len(sentence.split()) <= _SHORT]
        else:
            runs = (" ".join(sentences[at : at + _PASSAGE]) for at in range(0, len(sentences), _PASSAGE))
            found += [run for run in runs if len(run.split()) <= 2 * _LONG]
    return sorted(filter(None, dict.fromkeys(found)), key=lambda _: chance.random())


def _load(name: str) -> Language:
    return spacy.load(locate_pipeline(name), exclude=["ner", "attribute_ruler", "lemmatizer"])


def _quantised(nlp: Language) -> Language:
    """Use 8-bit products in a transformer, which take half the time and change one label in fifty."""
    from torch import nn
    from torch.ao import quantization

    for layer in nlp.get_pipe("transformer").model.walk():  # type: ignore[attr-defined]
        for shim in layer.shims:
            settings = {nn.Linear: quantization.per_channel_dynamic_qconfig}
            quantization.quantize_dynamic(shim._model, settings, inplace=True)
    return nlp


def _labels(doc: Doc) -> list[tuple[str, str, int]]:
    return [(token.tag_, token.dep_, token.head.i) for token in doc if not token.is_punct]


def _labelled(texts: Sequence[str], teacher: Language, words: int) -> Iterator[Doc]:
    quick = [_load(name) for name in _QUICK]
    for start in range(0, len(texts), _BATCH):
        disputed = []
        for one, other in zip(*(nlp.pipe(texts[start : start + _BATCH]) for nlp in quick), strict=True):
            has_verb = any(token.dep_ == "ROOT" and token.tag_.startswith("VB") for token in one)
            if has_verb and _labels(one) == _labels(other):
                yield one
            else:
                disputed.append(one.text)
        for doc in teacher.pipe(sorted(disputed, key=len), batch_size=16):
            words -= len(doc)
            yield doc
        if words <= 0:
            return


def label(texts: Sequence[str], teacher: str, words: int, file: Path) -> None:
    """Write labelled texts to a DocBin, until the teacher has read about `words` words."""
    docs = _labelled(texts, _quantised(_load(teacher)), words)
    DocBin(["ORTH", "TAG", "HEAD", "DEP"], docs=docs).to_disk(file)
