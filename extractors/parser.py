"""Runs spaCy over texts of any length."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from storyplanner.extractors import model
from storyplanner.extractors.cleaning import CleanText
from storyplanner.extractors.lexicon import name_traits, noun_traits
from storyplanner.extractors.quotes import mark_quotes
from storyplanner.extractors.repairs import repair
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.extractors.tuning import add_classes
from storyplanner.extractors.words import finite_tag, lemma, parts_of_speech
from storyplanner.planner import Gender

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

_CHUNK = 20_000  # characters given to spaCy at once, which bounds its memory
_BATCH = 30_000
_SHORT = 30  # tokens in a sentence
_NOT_NAMES = ("NN", "NNS", "MD", "VB", "VBD", "VBP", "VBZ", "JJ")
_SENTENCE_END = re.compile(r"[a-z]{3}[.!?][\"']? (?=[\"']?[A-Z])")
_CAPITALISED = r"[A-ZÀ-ÞĀ-Ž]\w+"
_PARTICLE = "de|del|della|di|da|dos|du|la|las|le|los|van|von|der|den|bin|ibn|al|el"
_NAME_WITH_PARTICLE = re.compile(rf"\b{_CAPITALISED}(?: (?:{_PARTICLE}))+[ -]{_CAPITALISED}")
_HYPHENATED = re.compile(r"\b\w+(?:-\w+)+")


def _chunks(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while start < len(text):
        end = start + _CHUNK
        if end < len(text):
            breaks = [match.end() for match in _SENTENCE_END.finditer(text, start + _CHUNK // 2, end)]
            end = breaks[-1] if breaks else text.rfind(" ", start + 1, end) + 1 or end
        yield start, text[start:end]
        start = end


def _one_word_tag(span: "Span") -> str | None:
    """Return the tag of hyphenated words that are a verb ("double-books") or a noun for a character ("ex-wife")."""
    whole, root = span.text.lower(), span.root
    if root.dep_ in ("amod", "acomp", "compound", "nmod") or any(token.is_sent_start for token in span[1:]):
        return None
    if span[-1].tag_.startswith("VB") and root.dep_ in ("ROOT", "conj", "xcomp", "advcl", "relcl", "ccomp"):
        return span[-1].tag_
    if any(child.dep_ == "nsubj" for child in root.children):
        return finite_tag(span[-1].lower_)
    if noun_traits(lemma(whole, "NNS")) and root.tag_ != "NNP":
        return "NN" if lemma(whole, "NNS") == whole else "NNS"
    return None


def _join_hyphenated(doc: "Doc", text: str) -> None:
    spans = (doc.char_span(*match.span()) for match in _HYPHENATED.finditer(text))
    if words := [(span, tag) for span in spans if span and len(span) > 1 and (tag := _one_word_tag(span))]:
        with doc.retokenize() as retokenizer:
            for span, tag in words:
                retokenizer.merge(span, attrs={"TAG": tag})


class Parser:
    """Turns texts into `Parse`s. Without `syntax` it only tags, and every token is its own head.

    The `tuned` pipeline is the better on a seed's few sentences, and the worse on text of other kinds. Without it, it
    is asked only about the short sentences that the other seems to have misread.
    """

    def __init__(self, name: str = model.DEFAULT_MODEL, syntax: bool = True, tuned: bool = False) -> None:
        self.nlp = model.load(name, syntax, tuned)
        self.syntax, self.tuned = syntax, tuned

    def parse(self, texts: Iterable[str], names: Mapping[str, Gender] | None = None) -> Iterator[Parse]:
        """Yield each text's parse. `names` are words that are known to be names."""
        batch: list[Parse] = []
        size = 0
        for text in texts:
            batch.append(Parse(CleanText(text), names or {}))
            size += len(text)
            if size >= _BATCH:
                yield from self._fill(batch)
                batch, size = [], 0
        yield from self._fill(batch)

    def _fill(self, parses: list[Parse]) -> list[Parse]:
        pieces = [(parse, start, chunk) for parse in parses for start, chunk in _chunks(parse.clean.text)]
        size = 256 if len(pieces) == len(parses) else 2
        docs = self.nlp.pipe((self._tokenize(*piece) for piece in pieces), batch_size=size)
        for (parse, start, chunk), doc in zip(pieces, docs, strict=True):
            if self.syntax and "-" in chunk:
                _join_hyphenated(doc, chunk)
            self._append(parse, start, doc)
        if self.syntax and not self.tuned:
            _parse_again([sentence for parse in parses for sentence in parse.sentences if _is_doubtful(sentence)])
        for parse in parses:
            mark_quotes(parse)
            repair(parse)
        return parses

    def _tokenize(self, parse: Parse, start: int, chunk: str) -> "Doc":
        doc = self.nlp.make_doc(chunk)
        whole = [span for match in _NAME_WITH_PARTICLE.finditer(chunk) if (span := doc.char_span(*match.span()))]
        if whole:
            parse.names = {**{span.text: "unknown" for span in whole}, **parse.names}
            with doc.retokenize() as retokenizer:
                for span in whole:
                    retokenizer.merge(span)
        paragraphs = parse.clean.paragraphs
        for offset in paragraphs[bisect_left(paragraphs, start) : bisect_left(paragraphs, start + len(chunk))]:
            span = doc.char_span(offset - start, offset - start + 1, alignment_mode="expand")
            if span and not (chunk[offset - start].islower() and chunk[offset - start - 2] != "."):
                span[0].is_sent_start = True
        return add_classes(doc, parse.names) if self.tuned else doc

    def _append(self, parse: Parse, start: int, doc: "Doc") -> None:
        text, strings, tokens, sentences = parse.clean.text, doc.vocab.strings, parse.tokens, parse.sentences
        rows = doc.to_array(["IDX", "LENGTH", "TAG", "DEP", "SENT_START"]).tolist()
        labels = {key: strings[key] for key in {row[column] for row in rows for column in (2, 3)}}
        first = len(tokens)
        for index, (offset, length, tag, dep, opens) in enumerate(rows):
            if opens == 1 or not index:
                sentences.append([])
            word = text[start + offset : start + offset + length]
            lower, tag = word.lower(), "NNP" if word in parse.names else labels[tag]
            token = Token(
                first + index, word, lower, lemma(lower, tag), tag, labels[dep], start + offset, len(sentences) - 1, []
            )
            tokens.append(token)
            sentences[-1].append(token)
        _link(tokens[first:], doc)


def _is_doubtful(sentence: Sequence[Token]) -> bool:
    """Whether a short sentence has no verb at its root, or has a word that is tagged against the dictionaries."""

    def is_misread(token: Token) -> bool:
        if token.head is token and not (token.is_verb and "VERB" in parts_of_speech(token.lower)):
            return True
        if token.dep == "conj" and token.tag == "NNS" and not token.children:  # "opens the door and leaves"
            return token.head.head.tag == "VBZ" == finite_tag(token.lower) and token.head.tag != "NNS"
        traits = name_traits(token.lower) if token.text.istitle() and token.tag in _NOT_NAMES else None
        return traits is not None and traits.gender in ("female", "male")

    return len(sentence) <= _SHORT and sentence[-1].text in ".!" and any(map(is_misread, sentence))


def _parse_again(sentences: Sequence[list[Token]]) -> None:
    """Take the tuned pipeline's analysis of each sentence in which it finds a subject and a verb."""
    if not sentences:
        return
    from spacy.tokens import Doc

    nlp = model.load(model.DEFAULT_MODEL, True, True)

    def as_doc(sentence: Sequence[Token]) -> "Doc":
        spaces = [after.offset > token.offset + len(token.text) for token, after in pairwise(sentence)]
        starts: list[bool | int | None] = [token is sentence[0] for token in sentence]
        return add_classes(Doc(nlp.vocab, [token.text for token in sentence], [*spaces, False], sent_starts=starts))

    for sentence, doc in zip(sentences, nlp.pipe(map(as_doc, sentences)), strict=True):
        root = doc[:].root
        if root.tag_.startswith("VB") and any(child.dep_.startswith("nsubj") for child in root.children):
            for token, again in zip(sentence, doc, strict=True):
                token.tag, token.dep, token.children = again.tag_, again.dep_, []
                token.lemma = lemma(token.lower, token.tag)
            _link(sentence, doc)


def _link(tokens: Sequence[Token], doc: "Doc") -> None:
    for index, (token, distance) in enumerate(zip(tokens, doc.to_array("HEAD").view("int64").tolist(), strict=True)):
        token.head = tokens[index + distance]
        if distance:
            token.head.children.append(token)
