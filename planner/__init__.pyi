from .contracts.answers import associations, blaming, end_scores, proposals, ratings, scores, story_scores
from .contracts.component import Component, Options
from .contracts.exporter import Exporter
from .contracts.hooks import Register, hookimpl
from .contracts.proposer import Proposal, Proposer, Situation, Target
from .contracts.reader import Reader
from .contracts.registry import Registry, is_built_in
from .contracts.scorer import Candidates, ChainScorer, Scorer, Scores, by_chain
from .contracts.specs import canonical_spec, spec_name, spec_options
from .contracts.training import Term, Training, Trial
from .errors import StoryplannerError, unknown
from .exports.layout import places
from .files import checksum, decode_versioned, replacing, short_hash
from .graph import MAX_PLOTS, ROOT, PlotGraph, check_tree
from .language.inflection import article, capitalised, inflect, lemmas
from .language.references import Case, References, possessive, pronouns
from .language.sentences import sentence
from .language.tenses import Finite, agreement, finite_verbs, is_plural, passage_tense, with_negations_mended
from .language.wordlists import word_lists
from .progress import log, track
from .rules.audience import are_kin, is_minor, is_romantic
from .rules.book import RuleBook, Unmet
from .rules.constraints import Constraints
from .rules.rule_files import RulesText
from .rules.words import WordList, block_list, default_block_list
from .search.growth import Growth
from .search.ranking import VERDICT_ON_EVENTS
from .search.scorers import ScorerSet
from .storage.corpus import (
    Corpus,
    CorpusManifest,
    corpus_store,
    describe_shard,
    read_shard,
    shard_bytes,
    shard_files,
    shard_name,
)
from .storage.folders import is_store, refuse_replacing
from .storage.pack import Pack, pack_store
from .storage.pack_builder import PackBuilder, give_texts
from .storage.pipelines import locate_pipeline, pipeline_version
from .story.brief import MAX_LENGTH, Audience, Brief, Ending
from .story.context import Context
from .story.encodings import SENTENCE_ENCODINGS, Encoding, encode, token, token_sequences
from .story.notation import plain, read_events, show_event, show_member, show_story
from .story.passages import Passage, Token
from .story.recasting import bind, masked, mentioned, renumbered
from .story.records import (
    Argument,
    Event,
    Gender,
    Kind,
    Member,
    Mention,
    Oblique,
    Record,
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
from .story.steps import Source, Step, cast_after

__all__ = [
    "MAX_LENGTH",
    "MAX_PLOTS",
    "ROOT",
    "SENTENCE_ENCODINGS",
    "VERDICT_ON_EVENTS",
    "Argument",
    "Audience",
    "Brief",
    "Candidates",
    "Case",
    "ChainScorer",
    "Component",
    "Constraints",
    "Context",
    "Corpus",
    "CorpusManifest",
    "Encoding",
    "Ending",
    "Event",
    "Exporter",
    "Finite",
    "Gender",
    "Growth",
    "Kind",
    "Member",
    "Mention",
    "Oblique",
    "Options",
    "Pack",
    "PackBuilder",
    "Passage",
    "PlotGraph",
    "Proposal",
    "Proposer",
    "Reader",
    "Record",
    "References",
    "Register",
    "Registry",
    "RuleBook",
    "RulesText",
    "Scorer",
    "ScorerSet",
    "Scores",
    "Sentence",
    "Situation",
    "Source",
    "State",
    "Step",
    "Story",
    "StoryplannerError",
    "Target",
    "Tense",
    "Term",
    "Tie",
    "Token",
    "Training",
    "Trial",
    "Unmet",
    "Word",
    "WordList",
    "agreement",
    "are_kin",
    "article",
    "associations",
    "bind",
    "blaming",
    "block_list",
    "by_chain",
    "canonical_spec",
    "capitalised",
    "cast_after",
    "check_tree",
    "checksum",
    "corpus_store",
    "decode_versioned",
    "default_block_list",
    "describe_shard",
    "encode",
    "end_scores",
    "finite_verbs",
    "give_texts",
    "hookimpl",
    "inflect",
    "is_built_in",
    "is_minor",
    "is_plural",
    "is_romantic",
    "is_store",
    "lemmas",
    "locate_pipeline",
    "log",
    "masked",
    "mentioned",
    "names_only",
    "pack_store",
    "passage_tense",
    "pipeline_version",
    "places",
    "plain",
    "possessive",
    "pronouns",
    "proposals",
    "ratings",
    "read_events",
    "read_shard",
    "refuse_replacing",
    "renumbered",
    "replacing",
    "scores",
    "sentence",
    "shard_bytes",
    "shard_files",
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
    "with_negations_mended",
    "word_lists",
]
