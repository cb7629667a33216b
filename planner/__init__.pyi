from .contracts.answers import associations, blaming, end_scores, proposals, scores, story_scores
from .contracts.exporter import Exporter
from .contracts.hooks import Register, hookimpl
from .contracts.reader import Passage, Reader, Token
from .contracts.registry import Registry
from .contracts.scorer import Candidates, ChainScorer, Options, Scorer, Scores, by_chain
from .contracts.specs import canonical_spec, spec_name, spec_options
from .contracts.training import Term, Training, Trial
from .errors import StoryplannerError, unknown
from .exports.layout import places
from .files import checksum, decode_versioned, replacing, short_hash
from .frames.inventory import Inventory
from .graph import MAX_PLOTS, ROOT, PlotGraph, Step, check_tree
from .language.sentences import sentence
from .language.wordlists import word_lists
from .progress import log, track
from .rules.book import RuleBook
from .search.goals import Pattern
from .search.itinerary import Request
from .search.plotter import Plotter
from .search.proposal import BLOCK_LIST, Repertoire
from .storage.corpus import Corpus, CorpusManifest, corpus_store, describe_shard, read_shard, shard_bytes, shard_name
from .storage.folders import is_store
from .storage.pack import Pack, pack_store
from .storage.pack_builder import Trainer
from .storage.pipelines import locate_pipeline, pipeline_version
from .story.brief import MAX_LENGTH, Brief
from .story.context import Context
from .story.encodings import SENTENCE_ENCODINGS, Encoding, encode, token, token_sequences
from .story.notation import plain, show_event, show_member, show_story
from .story.recasting import bind, masked, mentioned, renumbered
from .story.records import (
    Argument,
    Event,
    Gender,
    Kind,
    Member,
    Mention,
    Oblique,
    Sentence,
    Story,
    Tense,
    Tie,
    Word,
    names_only,
    text_digest,
    things,
    topic,
)
from .story.state import State

__all__ = [
    "BLOCK_LIST",
    "MAX_LENGTH",
    "MAX_PLOTS",
    "ROOT",
    "SENTENCE_ENCODINGS",
    "Argument",
    "Brief",
    "Candidates",
    "ChainScorer",
    "Context",
    "Corpus",
    "CorpusManifest",
    "Encoding",
    "Event",
    "Exporter",
    "Gender",
    "Inventory",
    "Kind",
    "Member",
    "Mention",
    "Oblique",
    "Options",
    "Pack",
    "Passage",
    "Pattern",
    "PlotGraph",
    "Plotter",
    "Reader",
    "Register",
    "Registry",
    "Repertoire",
    "Request",
    "RuleBook",
    "Scorer",
    "Scores",
    "Sentence",
    "State",
    "Step",
    "Story",
    "StoryplannerError",
    "Tense",
    "Term",
    "Tie",
    "Token",
    "Trainer",
    "Training",
    "Trial",
    "Word",
    "associations",
    "bind",
    "blaming",
    "by_chain",
    "canonical_spec",
    "check_tree",
    "checksum",
    "corpus_store",
    "decode_versioned",
    "describe_shard",
    "encode",
    "end_scores",
    "hookimpl",
    "is_store",
    "locate_pipeline",
    "log",
    "masked",
    "mentioned",
    "names_only",
    "pack_store",
    "pipeline_version",
    "places",
    "plain",
    "proposals",
    "read_shard",
    "renumbered",
    "replacing",
    "scores",
    "sentence",
    "shard_bytes",
    "shard_name",
    "short_hash",
    "show_event",
    "show_member",
    "show_story",
    "spec_name",
    "spec_options",
    "story_scores",
    "text_digest",
    "things",
    "token",
    "token_sequences",
    "topic",
    "track",
    "unknown",
    "word_lists",
]
