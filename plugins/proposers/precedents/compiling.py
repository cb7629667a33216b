"""Turns outlines into precedents: parses each sentence, and finds who and what it speaks of."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, tee
from typing import NamedTuple

from storyplanner.planner import Argument, Event, Member, Oblique, Passage, Reader, Step, is_plural, is_romantic
from storyplanner.plugins.proposers.precedents import syntax
from storyplanner.plugins.proposers.precedents.outlines import NAMES, Outline
from storyplanner.plugins.proposers.precedents.parts import Marks, Parts
from storyplanner.plugins.proposers.precedents.records import Cue, Line, PhraseKind, Precedent, Slot, Tags
from storyplanner.plugins.proposers.precedents.wording import Wording

STAND_IN = "participate"  # the verb that is parsed in the place of a seed's phrase

_CAST = tuple(Member(id, name, named=True) for id, name in enumerate(NAMES))
_STAND_INS = {"do": "participate", "doing": "participating", "did": "participated", "fact": "something happened"}
_NOUN = re.compile(r"\[([^\]>]*)(?:>([^\]]*))?\]")
_PHRASE = re.compile(r"\{([^}]*)\}")


class Compiled(NamedTuple):
    """A precedent, and the texts by which it is found."""

    tags: Tags
    precedent: Precedent
    openings: list[str]
    steps: Sequence[str]


def compile_outlines(outlines: Iterable[Outline], reader: Reader) -> Iterator[Compiled]:
    """Yield each outline's precedent. All their sentences are read in one stream."""
    outlines, ahead = tee(outlines)
    passages = reader.read(chain.from_iterable(map(_sentences, ahead)), _CAST)
    for outline in outlines:
        openings = [next(passages) for _ in outline.openings]
        yield _compiled(outline, openings, [next(passages) for _ in outline.steps])


def _sentences(outline: Outline) -> list[str]:
    steps = [re.sub(r"\{(\w+)\}", lambda slot: _STAND_INS.get(slot[1], slot[1]), step) for step in outline.steps]
    return [*map(unmarked, outline.openings), *steps]


def unmarked(opening: str) -> str:
    return _PHRASE.sub(r"\1", _NOUN.sub(r"\1", opening))


def _tokens_of(passage: Passage, words: str) -> range:
    """Return the tokens of the first place where a passage has some words."""
    found = re.search(rf"\b{re.escape(words)}", passage.text)
    inside = [i for i, token in enumerate(passage.tokens) if found and found.start() <= token.start < found.end()]
    return range(inside[0], inside[-1] + 1) if inside else range(0)


def _marks(opening: str, passage: Passage) -> tuple[Marks, range]:
    """Return the part that each marked noun plays, by its head, and the tokens of the marked phrase."""
    marks, phrase = {}, range(0)
    for mark in _PHRASE.finditer(opening):
        phrase = _tokens_of(passage, unmarked(mark[1]))
    for mark in _NOUN.finditer(opening):
        if tokens := _tokens_of(passage, mark[1]):
            marks[tokens[-1]] = mark[2] or mark[1]
    return marks, phrase


def _compiled(outline: Outline, openings: list[Passage], steps: list[Passage]) -> Compiled:
    parts, cues = Parts(steps, outline.keys), []
    kind: PhraseKind = ""
    for text, passage in zip(outline.openings, openings, strict=True):
        marks, phrase = _marks(text, passage)
        fillers = parts.read_opening(passage, marks, phrase)
        rest = (token for index, token in enumerate(passage.tokens) if index not in phrase and index not in marks)
        own = syntax.content_words(passage.tokens[index] for index in phrase)
        cues.append(Cue(fillers, syntax.content_words(rest), *syntax.main_verb(passage), own))
        if phrase and not kind and any("{" in step for step in outline.steps):
            kind = "fact" if any("{fact}" in step for step in outline.steps) else syntax.phrase_kind(passage, phrase[0])
    lines = tuple(_line(number, text, steps[number], parts) for number, text in enumerate(outline.steps))
    stand_ins = (Step(passage.text, passage.events, passage.cast) for passage in (*openings[:1], *steps))
    romantic = outline.genre == "romance" or any(is_romantic(step, (*_CAST, *step.cast)) for step in stand_ins)
    tags = Tags(
        id=outline.id,
        genre=outline.genre,
        ending=outline.ending,
        audience=outline.audience,
        needs=outline.needs,
        length=len(lines),
        opening_verbs=tuple(cue.verb for cue in cues),
        phrase=kind,
        is_romantic=romantic,
        verbs=tuple(line.events[0].verb for line in lines),
    )
    precedent = Precedent(tuple(parts.parts), tuple(cues), lines, outline.keys)
    return Compiled(tags, precedent, [passage.text for passage in openings], outline.steps)


def _line(number: int, text: str, passage: Passage, parts: Parts) -> Line:
    found, others = parts.read_step(number, passage)
    slots = {}
    for form, words in _STAND_INS.items():
        for index, token in enumerate(passage.tokens if f"{{{form}}}" in text else ()):
            if passage.text[token.start :].lower().startswith(words) and token.text.lower() == words.split()[0]:
                slots[index] = Slot(form), index + len(words.split())  # type: ignore[arg-type]
    pieces = Wording(passage, found, others, slots).pieces(0, len(passage.tokens))
    by_entity = {passage.tokens[head].entity: part for head, part in found.items() if head not in others}
    cast = {entity: part for entity, part in by_entity.items() if entity is not None and parts.parts[part].member}
    events = [_among_parts(event, cast, (*_CAST, *passage.cast)) for event in _happenings(passage)]
    return Line(pieces, tuple(events) or (_state(passage, found, parts),))


def _happenings(passage: Passage) -> list[Event]:
    """Return the events of a step, main one first, less those that it only looks back on: "the ring that Lee stole"."""
    past = set()
    for index, token in enumerate(passage.tokens):
        clause = passage.tokens[passage.first_conjunct(index)]
        is_perfect = any(passage.tokens[child].lemma == "have" for child in passage.children(index) if child < index)
        if syntax.is_verb(token) and clause.dep != "ROOT" and (is_perfect or clause.dep in ("relcl", "acl", "pcomp")):
            past.add(token.text.lower())
    events = passage.main_first()
    return [event for event in events if event.surface not in past and event.verb != "happen"] or list(events[:1])


def _state(passage: Passage, found: dict[int, int], parts: Parts) -> Event:
    """Return an event for a step in which the reader finds none, such as "The box was a fake"."""
    root = syntax.root_of(passage, 0)

    def argument(head: int | None) -> Argument | None:
        if head is None:
            return None
        is_character = head in found and parts.parts[found[head]].member is not None
        token = passage.tokens[head]
        return Argument("", found[head]) if is_character else Argument(token.lemma.lower(), plural=is_plural(token))

    subject, complement = passage.subject_of(root), passage.child(root, "attr", "dobj")
    return Event(passage.tokens[root].lemma.lower(), argument(subject), argument(complement))


def _among_parts(event: Event, parts: dict[int, int], cast: Sequence[Member]) -> Event:
    """Return an event whose cast ids number the parts, with only what scorers and rules read."""

    def moved(argument: Argument) -> Argument:
        if argument.entity in parts:
            return Argument("", parts[argument.entity])
        word = argument.word if argument.entity is None else cast[argument.entity].noun or argument.word.lower()
        possessor = None if argument.possessor is None else parts.get(argument.possessor)
        return Argument(word, plural=argument.plural, possessor=possessor)

    return Event(
        event.verb,
        event.subject and moved(event.subject),
        event.object and moved(event.object),
        tuple(Oblique(oblique.preposition, moved(oblique.argument)) for oblique in event.obliques),
        event.adjective,
        event.negated,
        event.modality,
        event.clause,
    )
