from .contracts.answers import associations, end_scores, proposals, scores, story_scores
from .contracts.exporter import Exporter
from .contracts.hooks import Register, hookimpl
from .contracts.registry import Registry
from .contracts.scorer import Candidates, ChainScorer, Options, Scorer, Scores, by_chain
from .contracts.training import Term, Training, Trial
from .errors import StoryplannerError, unknown
from .graph import Brief, PlotGraph, Step
from .progress import log, track
from .storage.corpus import Corpus
from .storage.folders import replacing
from .storage.pack import Pack
from .storage.pipelines import locate_pipeline
from .story.context import Context
from .story.encodings import SENTENCE_ENCODINGS, Encoding, encode, token, token_sequences
from .story.records import Argument, Event, Member, Mention, Oblique, Sentence, Story, Word

__all__ = [
    "SENTENCE_ENCODINGS",
    "Argument",
    "Brief",
    "Candidates",
    "ChainScorer",
    "Context",
    "Corpus",
    "Encoding",
    "Event",
    "Exporter",
    "Member",
    "Mention",
    "Oblique",
    "Options",
    "Pack",
    "PlotGraph",
    "Register",
    "Registry",
    "Scorer",
    "Scores",
    "Sentence",
    "Step",
    "Story",
    "StoryplannerError",
    "Term",
    "Training",
    "Trial",
    "Word",
    "associations",
    "by_chain",
    "encode",
    "end_scores",
    "hookimpl",
    "locate_pipeline",
    "log",
    "proposals",
    "replacing",
    "scores",
    "story_scores",
    "token",
    "token_sequences",
    "track",
    "unknown",
]
