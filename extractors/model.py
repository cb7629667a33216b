"""Loads the spaCy pipeline for extraction."""

from functools import cache
from typing import TYPE_CHECKING

from storyplanner.planner import StoryplannerError, locate_pipeline

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_MODEL = "en_core_web_sm"
UNUSED = ["ner", "attribute_ruler", "lemmatizer", "senter"]


@cache
def load(model: str, parser: bool = True, tuned: bool = False) -> "Language":
    """Return the pipeline without the parts that extraction has no use for, which take two thirds of its time.

    With `tuned`, the default pipeline is given the weights that were tuned on stories.
    """
    source = locate_pipeline(model)

    import spacy
    from thinc.api import NumpyOps, set_current_ops

    from storyplanner.extractors import tuning

    set_current_ops(NumpyOps(use_blis=False))  # numpy's own BLAS is the faster one
    if tuned:
        nlp = spacy.load(source, exclude=UNUSED, config=tuning.CONFIG)
        tuning.load_weights(nlp)
        return nlp
    nlp = spacy.load(source, exclude=[*UNUSED, *([] if parser else ["parser"])])
    for part in ("tagger", *(["parser"] if parser else [])):
        if part not in nlp.pipe_names:
            raise StoryplannerError(f"The spaCy pipeline {model!r} has no {part}. Choose an English one that has.")
    if not parser:
        nlp.add_pipe("sentencizer")
    return nlp
