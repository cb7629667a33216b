"""Chooses precedents for one point of a plot, and which of their steps to tell."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from storyplanner.planner import (
    Member,
    Proposal,
    Reader,
    Record,
    Situation,
    Source,
    Step,
    is_minor,
    mentioned,
    names_only,
    sentence,
)
from storyplanner.plugins.proposers.precedents.binding import Binding
from storyplanner.plugins.proposers.precedents.encoder import Vectors, encoder
from storyplanner.plugins.proposers.precedents.joining import joins
from storyplanner.plugins.proposers.precedents.library import Library
from storyplanner.plugins.proposers.precedents.matching import Match, Matcher
from storyplanner.plugins.proposers.precedents.query import read_query
from storyplanner.plugins.proposers.precedents.telling import Teller

_LEAST = 6  # proposals
_SEED_SENTENCES = 3
_LONGEST_QUERY = 500  # characters
_SHORTEST_STORY = 4  # steps in which a precedent can still be told whole

# What is added to a match's fit, in log odds.
_OWN = 1.0  # it is one of the writer's own stories
_ABRIDGED = -1.0  # times the share of its steps that are left out
_TOO_SHORT = -2.0  # another precedent must carry on from it
_UNBROKEN = 4.0  # the story is in the middle of it
_INTERRUPTED = 0.0  # it was, until a waypoint or a typed step
_LEADS_TO_THE_TARGET = 1.0  # the target is one of its own steps
_ENDS_LIKE_THE_GOAL = 4.0  # times the cosine of its ending with the goal
_PLAYS_THE_GUEST = 1.0  # someone whom only a target names has a part in it

_NOT_CLOSE = -1.0  # the fit below which the writer is told
_NOTHING_CLOSE = "Nothing in the library of precedents is close to this, so the plot may stray from it."


class Memo(Record, frozen=True):
    """Where a step stands in its precedent, so that the plot can go on from it."""

    line: int
    binding: Binding
    fit: float


class _Plan(NamedTuple):
    fit: float
    lines: list[int]
    match: Match


def abridged(lines: Sequence[int], keys: Sequence[int], count: int) -> list[int]:
    """Return `count` of some lines: the last, then the key ones, then the earliest."""
    if count == 1:
        return list(lines[:1])
    by_need = sorted(lines, key=lambda line: (line != lines[-1], line not in keys, line))
    return sorted(by_need[:count])


class Chooser:
    def __init__(self, library: Library, reader: Reader, situation: Situation) -> None:
        self.library, self.reader, self.situation = library, reader, situation
        self.target = next(iter(situation.targets), None)
        self.is_goal = self.target is not None and situation.room + 1 == situation.left
        told = {*mentioned(situation.state.events), *(member.id for member in situation.steps[0].cast)}
        self.guests = [member for member in situation.state.cast if member.id not in told and member.animate]

    def proposals(self, count: int) -> list[Proposal]:
        """Return the best-fitting runs that the planner would take whole."""
        told = map(self._proposal, self.plans())
        return list(islice((run for run in told if self.situation.allows(*run.steps)), max(_LEAST, count)))

    def plans(self) -> list[_Plan]:
        plans = [plan for match in self._matches() if (plan := self._plan(match)).lines]
        return sorted(plans, key=lambda plan: -plan.fit)

    def _matches(self) -> Iterator[Match]:
        situation, last = self.situation, self.situation.steps[-1]
        if unfinished := self._unfinished():
            yield unfinished
        text = self._recent_text()
        passage = next(self.reader.read([text], situation.state.cast))
        if not passage.tokens:
            return
        query = read_query(passage, situation.state.cast, situation.protagonist)
        matcher = Matcher(self.library, query, situation.state, situation.protagonist, self.guests)
        wanted = self._wanted()
        yield from matcher.matches(wanted, self._endings / 2)
        if self.target is not None and (verb := self._target_verb):
            has_it = np.zeros_like(wanted)
            has_it[[number for number, line in self.library.steps_by_verb.get(verb, ()) if line >= situation.room]] = (
                True
            )
            yield from matcher.matches(wanted & has_it)
        if len(situation.steps) > 1 and last.events:
            yield from joins(matcher, last.events[0].verb, wanted)

    def _recent_text(self) -> str:
        """Return the end of the seed, and the last step after it."""
        seed, last = map(self._prose, (self.situation.steps[0], self.situation.steps[-1]))
        sentences = re.split(r"(?<=[a-z]{3}[.!?])\s+", seed[-_LONGEST_QUERY:])[-_SEED_SENTENCES:]
        return " ".join(sentences if len(self.situation.steps) == 1 else [*sentences[-1:], last[-_LONGEST_QUERY:]])

    def _prose(self, step: Step) -> str:
        """Return a step's text, or sentences for its events if it is in the notation."""
        if step.events and re.search(r"\w\(|^\s*\{", step.text):
            cast, tense = self.situation.state.cast, self.situation.tense
            return " ".join(sentence(event, cast, tense=tense) for event in step.events[-_SEED_SENTENCES:])
        text = " ".join(step.text.split())
        return text if text.endswith((".", "!", "?", '"')) else f"{text}."

    def _wanted(self) -> NDArray[np.bool_]:
        """Return which precedents suit the brief, and are not in this plot or another already."""
        situation, library = self.situation, self.library
        wanted = library.suiting(situation.brief.genre, situation.brief.ending, situation.brief.audience).copy()
        spent = [*situation.used, *(step.source for step in situation.steps if step.source)]
        wanted[[library.numbers[source.id] for source in spent if source.id in library.numbers]] = False
        return wanted

    def _unfinished(self) -> Match | None:
        """Return the precedent that the story was last following, if it has steps left."""
        situation = self.situation
        for since, step in enumerate(reversed(situation.steps)):
            if step.source is None or (number := self.library.numbers.get(step.source.id)) is None:
                continue
            memo, brief = _read_memo(step.memo, situation.state.cast), situation.brief
            if (
                memo is None
                or step.source in situation.used
                or not self.library.suiting(brief.genre, brief.ending, brief.audience)[number]
            ):
                return None
            tags, cast = self.library.tags[number], situation.state.cast
            if tags.is_romantic and any(is_minor(cast[entity]) for entity in memo.binding.people.values()):
                return None
            start = memo.line + 1
            verbs = [event.verb for event in situation.steps[-1].events[:1]] if since else []
            start += next((n for n, verb in enumerate(tags.verbs[start:], 1) if verb in verbs), 0)  # it has been told
            fit = max(memo.fit, 0) + _UNBROKEN if not since else memo.fit + _INTERRUPTED
            return Match(number, memo.binding, fit, start)
        return None

    @property
    def _target_verb(self) -> str:
        assert self.target is not None
        step = self.target.step
        return self.target.verb if step is None else "".join(event.verb for event in step.events[:1])

    @cached_property
    def _endings(self) -> Vectors:
        """The cosine of each precedent's ending with the goal."""
        if self.target is None or not self.is_goal:
            return np.zeros(len(self.library.tags), np.float32)
        text = self.target.text if self.target.step is None else self._prose(self.target.step)
        cast = self.situation.state.cast
        passage = next(self.reader.read([text], cast))
        view = read_query(passage, cast, self.situation.protagonist).views[1] if passage.tokens else text
        return np.asarray(self.library.endings @ encoder().vectors([view])[0])

    def _plan(self, match: Match) -> _Plan:
        """Choose which of a precedent's lines to tell in the room that there is."""
        tags, keys = self.library.tags[match.number], self.library.precedent(match.number).keys
        lines, room = range(match.start, tags.length), self.situation.room
        fit = match.fit + (_OWN if tags.is_own else 0) + _ENDS_LIKE_THE_GOAL * float(self._endings[match.number])
        fit += _PLAYS_THE_GUEST * sum(guest.id in match.binding.people.values() for guest in self.guests)
        if self.target is not None:
            reaching = [line for line in lines[room:] if tags.verbs[line] == self._target_verb]
            if reaching:
                before = abridged(range(match.start, reaching[0]), keys, room) if room else []
                return _Plan(fit + _LEADS_TO_THE_TARGET, before + reaching[:1] * (self.target.step is None), match)
            if not self.is_goal:
                return _Plan(fit + (_TOO_SHORT if len(lines) < room else 0), list(lines[:room]), match)
        if len(lines) < room:
            count = min(len(lines), max(room - _SHORTEST_STORY, _SHORTEST_STORY))
            return _Plan(fit + _TOO_SHORT, abridged(lines, keys, count) if lines else [], match)
        return _Plan(
            fit + _ABRIDGED * (1 - room / max(len(lines), 1)), abridged(lines, keys, room) if room else [], match
        )

    def _proposal(self, plan: _Plan) -> Proposal:
        match, tags = plan.match, self.library.tags[plan.match.number]
        precedent = self.library.precedent(match.number)
        teller, steps = Teller(precedent, tags.needs, match.binding, self.situation), []
        for line in plan.lines:
            step = teller.tell(precedent.lines[line])
            named = {part: teller.people[part] for part in teller.given}
            memo = msgspec.json.encode(Memo(line, match.binding.replace(people=named), round(match.fit, 2))).decode()
            steps.append(step.replace(source=Source("precedents", tags.id), memo=memo))
        is_first = len(self.situation.steps) == 1 or self.situation.steps[-1].typed
        return Proposal(tuple(steps), plan.fit, _NOTHING_CLOSE if is_first and match.fit < _NOT_CLOSE else "")


def _read_memo(text: str, cast: Sequence[Member]) -> Memo | None:
    """Return a step's memo, unless an edit to the saved graph has spoilt it."""
    try:
        memo = msgspec.json.decode(text, type=Memo)
    except msgspec.DecodeError:
        return None
    phrase = memo.binding.phrase
    ids = [*memo.binding.people.values(), *(p[0] for p in (phrase.rest if phrase else ()) if not isinstance(p, str))]
    events = [phrase.event] if phrase and phrase.event else []
    return (
        memo
        if all(0 <= id < len(cast) for id in ids) and names_only(len(cast), events, ()) and memo.line >= 0
        else None
    )
