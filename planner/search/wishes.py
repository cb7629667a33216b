"""Reads what a brief asks for (a goal, waypoints, things to avoid) against the story so far."""

import re
from collections.abc import Sequence

from storyplanner.planner.contracts.proposer import Target
from storyplanner.planner.contracts.reader import Reader
from storyplanner.planner.errors import StoryplannerError
from storyplanner.planner.language.inflection import WORDS, base_form, capitalised, finite, lemmas
from storyplanner.planner.language.references import References
from storyplanner.planner.language.tenses import in_tense
from storyplanner.planner.rules.audience import is_minor
from storyplanner.planner.rules.constraints import Unwanted
from storyplanner.planner.rules.words import WordList
from storyplanner.planner.search.goals import meets
from storyplanner.planner.story.brief import Brief
from storyplanner.planner.story.records import Event, Member, Tense
from storyplanner.planner.story.state import State
from storyplanner.planner.story.steps import WRITER, Step

_EVENT_NOUNS = dict(entry.split() for entry in WORDS["event_nouns"])
_LONGEST_PHRASE = 3  # words in a bare verb: "fall in love"


def bare_words(text: str) -> list[str]:
    """Return the words of a text that is a mere word or phrase, and none for a sentence or the event notation."""
    words = text.strip(" .!\"'").split()
    words = words[1:] if len(words) > 1 and words[0].lower() in ("to", "a", "an", "the") else words
    if not 0 < len(words) <= _LONGEST_PHRASE or not all(re.fullmatch(r"[\w'’-]+", word) for word in words):
        return []
    first, *rest = map(str.lower, words)
    has_subject = first in ("i", "we", "you", "they") or "and" in rest
    has_finite_verb = any(word != lemma for word in rest for lemma in lemmas(word, "VERB"))
    is_command = words[0].islower() and first in lemmas(first, "VERB") and not lemmas(first, "NOUN")
    return [first, *rest] if is_command or not (has_subject or has_finite_verb) else []


def bare_verb(words: Sequence[str]) -> str:
    """Return "die" for "dies" and for "death", and "give up" for "gives up"."""
    first, *rest = words
    if not rest and base_form(first) in _EVENT_NOUNS:
        return _EVENT_NOUNS[base_form(first)]
    verbs = lemmas(first, "VERB")
    return " ".join([first if first in verbs or not verbs else verbs[0], *rest])


def _is_one_verb(words: str) -> bool:
    """Whether some words are a verb as events have it, with any particle: "give up", "fall in love"."""
    first, *rest = words.split()
    return bool(lemmas(first, "VERB")) and (not rest or rest[0] in WORDS["particles"])


class Wishes:
    """`cast` grows by anyone whom a goal or a waypoint brings in."""

    def __init__(self, reader: Reader, cast: Sequence[Member], events: Sequence[Event], tense: Tense) -> None:
        self.reader, self.cast, self.events, self.tense = reader, list(cast), events, tense

    def targets(self, brief: Brief, told: Sequence[Step], kept: Sequence[Target], start: int, end: int) -> list[Target]:
        """Return the steps to keep, then the waypoints and the goal that neither those nor the steps `told` meet."""
        via = [self.target(text) for text in brief.via]
        goal = [] if brief.goal is None else [self.target(brief.goal)]
        for step in (*told, *(target.step for target in kept if target.step)):
            via = via[1:] if via and meets(step, via[0]) else via
            goal = [target for target in goal if not meets(step, target)]
        count = len(kept) + len(via) + len(goal)
        if count > end - start:
            raise StoryplannerError(f"{count} waypoints and goals need more than {end - start} steps.")
        placed = [target.replace(position=min(target.position, end - count + n)) for n, target in enumerate(kept, 1)]
        after = placed[-1].position if placed else start
        for number, target in enumerate(via, 1):  # spread evenly, and the goal after them
            share = number / (len(via) + 1)
            latest = end - len(goal) - len(via) + number
            placed.append(
                target.replace(position=min(max(after + round(share * (end - after)), after + number), latest))
            )
        return [*placed, *(target.replace(position=end) for target in goal)]

    def target(self, text: str) -> Target:
        """Read a goal or a waypoint: a bare verb, or a sentence, which will be told with only its tense changed."""
        words = bare_words(text)
        verb = bare_verb(words) if words and not self._member(words[:1]) else ""
        if verb and _is_one_verb(verb):
            return Target(text, 0, verb=verb)
        if len(words) == 1:
            raise StoryplannerError(f'{text!r} is no verb. Give a verb, or a sentence such as "Ada marries Ben".')
        passage = next(self.reader.read([self._with_subject(text)], self.cast, self.events))
        for member in filter(is_minor, passage.changed):  # whoever is a child in the end is one now
            self.cast[member.id] = self.cast[member.id].replace(age=member.age, minor=True)
        self.cast += passage.cast
        if passage.tokens:
            if not any(token.tag.startswith("VB") for token in passage.tokens):
                raise StoryplannerError(f'No event was found in {text!r}. Write a sentence such as "Ada marries Ben".')
            step = Step(in_tense(passage, self.tense), passage.main_first(), source=WRITER)
            return Target(text, 0, step)
        return Target(text, 0, Step(events=passage.events, source=WRITER))

    def unwanted(self, text: str) -> Unwanted:
        """Read something to avoid: a character, a word or phrase in any of its forms, or a sentence."""
        words = bare_words(text)
        if member := self._member(words):
            return Unwanted(text, WordList([" ".join(words)] if member.named else []), member.id)
        if words:
            phrases = {" ".join(words), " ".join(map(base_form, words))}
            return Unwanted(text, WordList(phrases), event=Event(bare_verb(words)))
        events = next(self.reader.read([text], self.cast, self.events)).main_first()
        return Unwanted(text, None if events else WordList([text]), event=events[0] if events else None)

    def _with_subject(self, text: str) -> str:
        """Return "Ada buys a farm" for "buy a farm"."""
        first, _, rest = text.strip().removeprefix("to ").partition(" ")
        hero = State(tuple(self.cast)).protagonist(self.events)
        if hero is None or self._member([first]) or first not in lemmas(first, "VERB"):
            return text
        subject = References(self.cast, (), hero.id).refer(hero.id, "subject")
        return f"{capitalised(subject)} {finite(first, 'present', hero.person, hero.plural)} {rest}"

    def _member(self, words: Sequence[str]) -> Member | None:
        named = (member for member in self.cast if words and set(words) <= set(member.name.lower().split()))
        return next((member for member in named if member.named), None)
