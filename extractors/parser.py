"""Runs spaCy over texts of any length, and mends the sentences in which it finds no verb."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from storyplanner.extractors import model
from storyplanner.extractors.cleaning import CleanText
from storyplanner.extractors.lexicon import noun_traits
from storyplanner.extractors.quotes import mark_quotes
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.extractors.words import GRAMMAR, finite_tag, lemma, parts_of_speech

if TYPE_CHECKING:
    from spacy.tokens import Doc

_CHUNK = 20_000  # characters given to spaCy at once, which bounds its memory
_BATCH = 30_000
_SENTENCE_END = re.compile(r"[a-z]{3}[.!?][\"']? (?=[\"']?[A-Z])")
_AMBIGUOUS = re.compile(rf"\b(?:{'|'.join(sorted(GRAMMAR['ambiguous_names']))})\b(?=('s)?(?: (\w+))?)")
_PLAIN_NAMES = {3: "Tom", 4: "Mary", 5: "Susan", 6: "Sophie", 7: "Michael"}
_PLAIN_VERBS = {"VBZ": "receives", "VBD": "took", "VBP": "receive"}
_LONGEST_MENDED = 30


def _disguise(match: re.Match[str]) -> str:
    """Swap "Will" or "Rose", where it is a name, for a name of the same length that the tagger can't mistake."""
    before, after = match.string[max(match.start() - 2, 0) : match.start()], match[2] or ""
    opens = not before.strip() or before[0] in ".!?:" or before[-1] in "\"'"
    named = not opens or match[1] or after == "and" or finite_tag(after) in ("VBZ", "VBD")
    dated = after.isdigit() or (match[0] in ("May", "June", "April") and before in ("n ", "f "))
    return _PLAIN_NAMES[len(match[0])] if named and not dated else match[0]


def _chunks(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while start < len(text):
        end = start + _CHUNK
        if end < len(text):
            breaks = [match.end() for match in _SENTENCE_END.finditer(text, start + _CHUNK // 2, end)]
            end = breaks[-1] if breaks else text.rfind(" ", start + 1, end) + 1 or end
        yield start, text[start:end]
        start = end


def _is_coordinated_verb(token: Token, sentence: Sequence[Token]) -> bool:
    """Whether a bare plural is really the verb in "kills Ben and flees"."""
    if token.dep != "conj" or token.tag != "NNS" or sentence[token.i - sentence[0].i - 1].lower != "and":
        return False
    first = token.head
    single = first.tag == "NNP" or (first.tag == "NN" and first.child("det") is not None)
    return (
        single
        and first.dep == "dobj"
        and first.head.tag == "VBZ"
        and finite_tag(token.lower) == "VBZ"
        and token.lemma in GRAMMAR["intransitive"]
    )


def _missed_verb(sentence: Sequence[Token]) -> tuple[Token, str] | None:
    """Return the word that must be the verb of a sentence but wasn't parsed as one, and its tag."""
    root = next(token for token in sentence if token.head is token)
    if len(sentence) > _LONGEST_MENDED:
        return None
    only_a_noun = parts_of_speech(root.lower) == {"NOUN"}
    if (root.is_verb and not only_a_noun) or root.tag == "MD":
        if last := next((token for token in sentence[2:] if _is_coordinated_verb(token, sentence)), None):
            return last, "VBZ"
        odd = root.child("aux")  # as in "Ada plans/aux revenge/verb"
        return (odd, odd.tag) if odd and odd.tag in ("VBZ", "VBD") and odd.lemma not in GRAMMAR["auxiliaries"] else None
    if sentence[-1].text not in ".!" and len(sentence) > 5:
        return None
    for before, token in pairwise(sentence):
        follows_noun = (
            before.is_noun or before.tag in ("PRP", "RB") or before.text.istitle() or bool(noun_traits(before.lower))
        )
        if follows_noun and before.tag not in ("DT", "PRP$", "IN") and token.text.islower():
            tag = finite_tag(token.lower)
            plural = before.lower.endswith("s") or before.lower in ("i", "we", "you", "they")
            if tag and (tag != "VBP" or plural):
                return token, tag
    return None


class Parser:
    """Turns texts into `Parse`s. Without `syntax` it only tags, and every token is its own head."""

    def __init__(self, name: str = model.DEFAULT_MODEL, syntax: bool = True) -> None:
        self.nlp = model.load(name, syntax)
        self.syntax = syntax

    def parse(self, texts: Iterable[str], names: frozenset[str] = frozenset()) -> Iterator[Parse]:
        """Yield each text's parse. `names` are words that are known to be names."""
        batch: list[Parse] = []
        size = 0
        for text in texts:
            batch.append(Parse(CleanText(text), names))
            size += len(text)
            if size >= _BATCH:
                yield from self._fill(batch)
                batch, size = [], 0
        yield from self._fill(batch)

    def _fill(self, parses: list[Parse]) -> list[Parse]:
        pieces = [
            (parse, start, chunk)
            for parse in parses
            for start, chunk in _chunks(_AMBIGUOUS.sub(_disguise, parse.clean.text))
        ]
        size = 256 if len(pieces) == len(parses) else 2
        docs = self.nlp.pipe((self._tokenize(*piece) for piece in pieces), batch_size=size)
        for (parse, start, _), doc in zip(pieces, docs, strict=True):
            self._append(parse, start, doc)
        if self.syntax:
            self._mend([sentence for parse in parses for sentence in parse.sentences])
        for parse in parses:
            mark_quotes(parse)
        return parses

    def _tokenize(self, parse: Parse, start: int, chunk: str) -> "Doc":
        doc = self.nlp.make_doc(chunk)
        paragraphs = parse.clean.paragraphs
        for offset in paragraphs[bisect_left(paragraphs, start) : bisect_left(paragraphs, start + len(chunk))]:
            span = doc.char_span(offset - start, offset - start + 1, alignment_mode="expand")
            if span and not chunk[offset - start].islower():
                span[0].is_sent_start = True
        return doc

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

    def _mend(self, sentences: list[list[Token]]) -> None:
        """Parse a sentence again with an unmistakable verb in a missed one's place, and keep that analysis."""
        from spacy.tokens import Doc

        missed = [(sentence, *found) for sentence in sentences if (found := _missed_verb(sentence))]
        docs = (
            Doc(
                self.nlp.vocab,
                [_PLAIN_VERBS[tag] if token is verb else _stand_in(token) for token in sentence],
                sent_starts=[token is sentence[0] for token in sentence],
            )
            for sentence, verb, tag in missed
        )
        for (sentence, verb, _), doc in zip(missed, self.nlp.pipe(docs), strict=True):
            if doc[verb.i - sentence[0].i].dep_ in ("ROOT", "conj"):
                for token, again in zip(sentence, doc, strict=True):
                    token.tag, token.dep, token.children = again.tag_, again.dep_, []
                    token.lemma = lemma(token.lower, token.tag)
                _link(sentence, doc)


def _stand_in(token: Token) -> str:
    return "Mary" if token.text in GRAMMAR["ambiguous_names"] else token.text


def _link(tokens: Sequence[Token], doc: "Doc") -> None:
    for index, (token, distance) in enumerate(zip(tokens, doc.to_array("HEAD").view("int64").tolist(), strict=True)):
        token.head = tokens[index + distance]
        if distance:
            token.head.children.append(token)
