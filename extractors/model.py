"""Loads the spaCy pipeline for extraction."""

from functools import cache
from typing import TYPE_CHECKING

from storyplanner.planner import StoryplannerError, locate_pipeline

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_MODEL = "en_core_web_sm"


@cache
def load(model: str, parser: bool = True) -> "Language":
    """Return the pipeline without the parts that extraction has no use for, which take two thirds of its time."""
    source = locate_pipeline(model)

    import spacy
    from thinc.api import NumpyOps, set_current_ops

    set_current_ops(NumpyOps(use_blis=False))  # numpy's own BLAS is the faster one
    unused = ["ner", "attribute_ruler", "lemmatizer", "senter", *([] if parser else ["parser"])]
    nlp = spacy.load(source, exclude=unused)
    for part in ("tagger", *(["parser"] if parser else [])):
        if part not in nlp.pipe_names:
            raise StoryplannerError(f"The spaCy pipeline {model!r} has no {part}. Choose an English one that has.")
    if not parser:
        nlp.add_pipe("sentencizer")
    return nlp
