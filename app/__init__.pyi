from .conformance import check_scorer
from .eval.questions import QuestionSet
from .eval.report import Report
from .evaluation import evaluate, evaluate_extraction, questions
from .exporting import export
from .extractors.entities import Resolution
from .extractors.extractor import Document, Extractor
from .judging import evaluate_plots
from .packs import open_pack, starter_packs
from .planner.contracts.exporter import Exporter
from .planner.contracts.hooks import hookimpl
from .planner.contracts.registry import Registry
from .planner.contracts.scorer import ChainScorer, Options, Scorer
from .planner.contracts.training import Training
from .planner.errors import StoryplannerError
from .planner.graph import Brief, PlotGraph, Step
from .planner.language.sentences import sentence
from .planner.storage.corpus import Corpus
from .planner.storage.pack import Pack
from .planner.story.context import Context
from .planner.story.records import Argument, Event, Member, Mention, Oblique, Sentence, Story, Word
from .planner.story.state import State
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
