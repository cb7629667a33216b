from .context import Context
from .corpus import Corpus
from .encodings import SENTENCE_ENCODINGS, Encoding, encode, token, token_sequences
from .errors import StoryplannerError, unknown
from .exporter import Exporter
from .graph import Brief, PlotGraph, Step
from .hooks import Register, hookimpl
from .pack import Pack
from .pipelines import locate_pipeline
from .progress import log, track
from .registry import Registry
from .scorer import Candidates, ChainScorer, Options, Scorer, Scores, by_chain
from .scoring import associations, end_scores, proposals, scores, story_scores
from .store import replacing
from .story import Argument, Event, Member, Mention, Oblique, Sentence, Story, Word
from .training import Term, Training, Trial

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
