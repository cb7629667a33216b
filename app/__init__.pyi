from .planner.context import Context
from .planner.corpus import Corpus
from .planner.errors import StoryplannerError
from .planner.exporter import Exporter
from .planner.graph import Brief, PlotGraph, Step
from .planner.hooks import hookimpl
from .planner.pack import Pack
from .planner.registry import Registry
from .planner.scorer import ChainScorer, Options, Scorer
from .planner.story import Argument, Event, Member, Mention, Oblique, Sentence, Story, Word
from .planner.training import Training

__all__ = [
    "Argument",
    "Brief",
    "ChainScorer",
    "Context",
    "Corpus",
    "Event",
    "Exporter",
    "Member",
    "Mention",
    "Oblique",
    "Options",
    "Pack",
    "PlotGraph",
    "Registry",
    "Scorer",
    "Sentence",
    "Step",
    "Story",
    "StoryplannerError",
    "Training",
    "Word",
    "hookimpl",
]
