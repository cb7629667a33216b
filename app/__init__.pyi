from .conformance import check_scorer
from .eval.questions import QuestionSet
from .eval.report import Report
from .evaluation import evaluate, evaluate_extraction, questions
from .exporting import export
from .extractors.entities import Resolution
from .extractors.extractor import Document, Extractor
from .judging import evaluate_plots
from .packs import open_pack, starter_packs
from .planner import (
    Argument,
    Brief,
    ChainScorer,
    Context,
    Corpus,
    Event,
    Exporter,
    Member,
    Mention,
    Oblique,
    Options,
    Pack,
    PlotGraph,
    Registry,
    Scorer,
    Sentence,
    State,
    Step,
    Story,
    StoryplannerError,
    Training,
    Word,
    hookimpl,
    sentence,
)
from .planning import Planner, generate
from .reading import Reading, events, extract
from .scaffold import new_plugin
from .training import train

__all__ = [
    "Argument",
    "Brief",
    "ChainScorer",
    "Context",
    "Corpus",
    "Document",
    "Event",
    "Exporter",
    "Extractor",
    "Member",
    "Mention",
    "Oblique",
    "Options",
    "Pack",
    "Planner",
    "PlotGraph",
    "QuestionSet",
    "Reading",
    "Registry",
    "Report",
    "Resolution",
    "Scorer",
    "Sentence",
    "State",
    "Step",
    "Story",
    "StoryplannerError",
    "Training",
    "Word",
    "check_scorer",
    "evaluate",
    "evaluate_extraction",
    "evaluate_plots",
    "events",
    "export",
    "extract",
    "generate",
    "hookimpl",
    "new_plugin",
    "open_pack",
    "questions",
    "sentence",
    "starter_packs",
    "train",
]
