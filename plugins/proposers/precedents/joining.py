"""Joins precedents part of the way through, at a step that is like the story's last."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from storyplanner.plugins.proposers.precedents.binding import Opening
from storyplanner.plugins.proposers.precedents.encoder import encoder
from storyplanner.plugins.proposers.precedents.matching import Match, Matcher
from storyplanner.plugins.proposers.precedents.outlines import NAMES
from storyplanner.plugins.proposers.precedents.records import Filler, Mention, Part, Piece, Verb
from storyplanner.plugins.proposers.precedents.wording import mentions_in

_COMPARED = 12  # steps that are encoded to be compared
_BIAS, _STEP, _STORY = -6.5, 6.0, 3.0  # of a joined precedent's fit: the cosines of the steps, and of the stories
_UNEXPLAINED = -0.4  # for each part that the skipped steps would have brought in


def joins(matcher: Matcher, verb: str, wanted: NDArray[np.bool_]) -> Iterator[Match]:
    """Yield precedents that have a step with the story's last verb, to be told from the step after it."""
    library = matcher.library
    steps = [
        (n, line) for n, line in library.steps_by_verb.get(verb, ()) if wanted[n] and line + 1 < library.tags[n].length
    ]
    steps = [(number, line) for number, line in steps if not library.tags[number].phrase]
    stories = matcher.nearness
    steps = sorted(steps, key=lambda step: -stories[step[0]])[:_COMPARED]
    precedents = [library.precedent(number) for number, _ in steps]
    texts = [
        _plain(precedent.lines[line].pieces, precedent.parts)
        for precedent, (_, line) in zip(precedents, steps, strict=True)
    ]
    cosines = encoder().vectors(texts) @ matcher.comparison.views[1]
    for (number, line), precedent, cosine in zip(steps, precedents, cosines.tolist(), strict=True):
        mentions, parts = mentions_in(precedent.lines[line].pieces), precedent.parts
        fillers = [Filler(m.part, "" if m.part < len(NAMES) else parts[m.part].noun, m.role, verb) for m in mentions]
        binding, _ = matcher.binder.bind(library.tags[number], precedent, Opening.of(fillers, library))
        before, after = (
            {mention.part for each in lines for mention in mentions_in(each.pieces)}
            for lines in (precedent.lines[: line + 1], precedent.lines[line + 1 :])
        )
        unexplained = len((before & after).difference(binding.people, binding.things))
        if matcher.binder.suits(binding, library.tags[number], precedent):
            fit = _BIAS + _STEP * cosine + _STORY * float(stories[number]) + _UNEXPLAINED * unexplained
            yield Match(number, binding, fit, line + 1)


def _plain(pieces: tuple[Piece, ...], parts: tuple[Part, ...]) -> str:
    """Return a step as its outline has it."""
    text = ""
    for piece in pieces:
        if isinstance(piece, Mention):
            text += f"{piece.determiner} {_plain(piece.lead, parts)} {piece.noun or parts[piece.part].noun}"
            text += "'s" if piece.case == "possessive" else ""
        else:
            text += piece.finite.written if isinstance(piece, Verb) else str(piece)
    return text
