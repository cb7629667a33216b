from .conformance import check_scorer
from .eval.questions import QuestionSet
from .eval.report import Report
from .evaluation import evaluate, evaluate_extraction, questions
from .exporting import export
from .extractors.entities import Resolution
from .extractors.extractor import Document, Extractor
from .judging import evaluate_plots
from .packs import open_pack, starter_packs
from .planner.context import Context
from .planner.corpus import Corpus
from .planner.english import sentence
from .planner.errors import StoryplannerError
from .planner.exporter import Exporter
from .planner.graph import Brief, PlotGraph, Step
from .planner.hooks import hookimpl
from .planner.pack import Pack
from .planner.registry import Registry
from .planner.scorer import ChainScorer, Options, Scorer
from .planner.state import State
from .planner.story import Argument, Event, Member, Mention, Oblique, Sentence, Story, Word
from .planner.training import Training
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
