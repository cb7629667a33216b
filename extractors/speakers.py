"""Who says each quotation, and to whom: what "I" and "you" mean inside it."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from storyplanner.extractors.entities import Entity
from storyplanner.extractors.lexicon import noun_traits
from storyplanner.extractors.syntax import subjects
from storyplanner.extractors.tokens import Parse, Token
from storyplanner.extractors.words import GRAMMAR

_NEAR = 8  # tokens between a quotation and the verb that reports it
_CONVERSATION = 120  # tokens of narration that end one


@dataclass
class Turn:
    speaker: Entity | None = None
    listener: Entity | None = None


def _narration(parse: Parse, start: int, step: int, limit: int) -> Iterator[Token]:
    """Yield the tokens on one side of a quotation, as far as the sentence's edge or the next quotation."""
    for index in range(start, start + step * limit, step):
        if not 0 <= index < len(parse.tokens) or parse.tokens[index].quote is not None:
            return
        token = parse.tokens[index]
        if token.text in (".", "!", "?"):
            return
        yield token


def _reported(parse: Parse, quote: range, known: dict[int, Entity]) -> Turn | None:
    """Read "said Ada to Ben" after a quotation, or "Ada said," before it."""
    runs_on = len(quote) > 0 and parse.tokens[quote[-1]].text != "."
    after = list(_narration(parse, quote.stop + 1, 1, _NEAR)) if runs_on else []
    before = list(_narration(parse, quote.start - 2, -1, 40))
    for side in (after, before):
        for verb in side:
            if verb.is_verb and (verb.lemma in GRAMMAR["speech"] or (side is after and verb.i < quote.stop + 3)):
                following = parse.tokens[verb.i + 1 : verb.i + 6]
                tokens = [token for token in subjects(verb).tokens if token.quote is None]
                tokens = tokens or [token for token in following if token.quote is None and token.dep != "poss"]
                speaker = next((known[token.i] for token in tokens if token.i in known), None)
                if speaker is not None and speaker.animate:
                    to = next((child.child("pobj") for child in verb.children if child.lower == "to"), None)
                    told = to or verb.child("dobj")
                    listener = known.get(told.i) if told is not None and told.quote is None else None
                    return Turn(speaker, listener if listener is not speaker else None)
    return None


def is_vocative(parse: Parse, token: Token) -> bool:
    """Whether a noun is what a speaker calls the listener, as in "Come in, Ben" or "Thank you, dear uncle"."""
    if token.quote is None or not token.is_noun or token.i + 1 == len(parse.tokens) or token.child("det", "conj"):
        return False
    first = min((token.i, *(child.i for child in token.children if child.dep in ("compound", "amod", "poss"))))
    before, after = parse.tokens[first - 1], parse.tokens[token.i + 1]
    apposed = token.dep == "conj" or (token.dep == "appos" and token.head.is_noun and noun_traits(token.head.lemma))
    return (before.text in ",\"'.!?" or before.tag == "UH") and after.text in ",.!?;" and not apposed


def _addressed(parse: Parse, quote: range, known: dict[int, Entity]) -> Entity | None:
    called = (known[index] for index in quote if index in known and is_vocative(parse, parse.tokens[index]))
    return next((entity for entity in called if entity.animate), None)


def _last_subject(
    parse: Parse, start: int, stop: int, known: dict[int, Entity], but: Entity | None = None
) -> Entity | None:
    for token in reversed(parse.tokens[max(start, 0) : stop]):
        entity = known.get(token.i)
        narrated = token.quote is None and token.dep == "nsubj" and token.head.first_conjunct().dep == "ROOT"
        if narrated and entity and entity.animate and entity is not but and not entity.plural:
            return entity
    return None


def turns(parse: Parse, known: dict[int, Entity]) -> list[Turn]:
    """Return the speaker and listener of each quotation. Where no one is named, two people take turns."""
    result: list[Turn] = []
    tokens, paragraphs = parse.tokens, parse.clean.paragraphs
    stop = 0
    for quote in parse.quotes:
        gap = tokens[stop : quote.start]
        last = result[-1] if result and len(gap) < _CONVERSATION else Turn()
        ends = sum(token.text in ".!?" for token in gap)
        same_paragraph = not gap or bisect_right(paragraphs, gap[0].offset) == bisect_right(paragraphs, gap[-1].offset)
        turn = _reported(parse, quote, known)
        if turn is None and len(gap) == 1 and last.speaker:  # one speech, reopened at a new paragraph
            turn = Turn(last.speaker, last.listener)
        elif turn is None:
            reports = any(token.lemma in GRAMMAR["speech"] for token in gap[:_NEAR])
            if len(gap) > 2 and same_paragraph and last.speaker and ((reports and ends < 2) or paragraphs):
                turn = Turn(last.speaker)
            elif (
                len(gap) > 2
                and not (reports and ends < 2)
                and (actor := _last_subject(parse, stop, quote.start, known))
            ):
                turn = Turn(actor)
            else:
                turn = Turn(last.listener or _last_subject(parse, quote.start - 200, quote.start, known, last.speaker))
        called = _addressed(parse, quote, known)
        if called is not None and called is turn.speaker and last.speaker is not called:
            turn.speaker = last.speaker
        other = last.listener if last.speaker is turn.speaker else last.speaker
        turn.listener = turn.listener or (called if called is not turn.speaker else None) or other
        turn.listener = turn.listener or _last_subject(parse, quote.start - 200, quote.start, known, turn.speaker)
        result.append(turn)
        stop = quote.stop
    for turn, reply in zip(result[-2::-1], result[:0:-1], strict=True):
        turn.speaker = turn.speaker or reply.listener
        turn.listener = turn.listener or (reply.listener if reply.speaker is turn.speaker else reply.speaker)
    return result
