"""Rewrites an ordinary story as an outline: its first sentence is the opening, and its people are Kim, Lee and Sam."""

from collections import Counter
from collections.abc import Iterator

from storyplanner.planner import Passage, capitalised
from storyplanner.plugins.proposers.precedents import syntax
from storyplanner.plugins.proposers.precedents.outlines import NAMES, Outline
from storyplanner.plugins.proposers.precedents.records import Mention, Verb
from storyplanner.plugins.proposers.precedents.wording import Wording

_STEPS = 12  # in one outline. A longer story gives several, each opening where the last one ends
_LONGEST_STEP = 45  # tokens


def outlines_of(id: str, passage: Passage) -> Iterator[Outline]:
    """Yield a story's outlines. Sentences with speech in them, and very long ones, are left out."""
    starts = [i for i, token in enumerate(passage.tokens) if not i or token.sentence != passage.tokens[i - 1].sentence]
    spans = [range(start, stop) for start, stop in zip(starts, [*starts[1:], len(passage.tokens)], strict=False)]
    spans = [span for span in spans if _is_narration(passage, span)]
    for number, first in enumerate(range(0, len(spans) - 1, _STEPS), 1):
        opening, *steps = _rewritten(passage, spans[first : first + _STEPS + 1])
        yield Outline(id if len(spans) <= _STEPS + 1 else f"{id}:{number}", id, (opening,), tuple(steps))


def _is_narration(passage: Passage, span: range) -> bool:
    tokens = passage.tokens[span.start : span.stop]
    is_marked_up = any(mark in token.text for token in tokens for mark in '"[]{}')
    return len(tokens) <= _LONGEST_STEP and not is_marked_up and any(map(syntax.is_verb, tokens))


def _rewritten(passage: Passage, spans: list[range]) -> list[str]:
    """Return sentences in the past, with stand-in names for the chief people and nouns for other pronouns."""
    tokens, cast = passage.tokens, passage.cast
    heads = {i: entity for span in spans for i in span if (entity := tokens[i].entity) is not None}
    heads = {head: entity for head, entity in heads.items() if cast[entity].animate and not cast[entity].plural}
    ranked = [entity for entity, _ in Counter(heads.values()).most_common()]
    chief = ranked[:1] + [entity for entity in ranked[1:] if cast[entity].named or not cast[entity].noun]
    names = dict(zip(chief, NAMES, strict=False))
    changed = {head: entity for head, entity in heads.items() if entity in names or tokens[head].tag.startswith("PRP")}
    wording, sentences = Wording(passage, changed), []
    for span in spans:
        text = ""
        for piece in wording.pieces(span.start, span.stop):
            if isinstance(piece, Mention):
                member = cast[piece.part]
                text += names.get(piece.part) or (member.name if member.named else f"the {member.name}")
                text += "'s" if piece.case in ("possessive", "independent") else ""
            elif isinstance(piece, Verb):
                text += piece.finite.told("past", plural=piece.plural and piece.subject is None)
            else:
                text += str(piece)
        sentences.append(capitalised(text))
    return sentences
