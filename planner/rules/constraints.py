"""Everything that a planned step must pass, whichever proposer offers it."""

from collections.abc import Sequence
from typing import NamedTuple

from storyplanner.planner.rules.audience import audience_objection
from storyplanner.planner.rules.book import RuleBook
from storyplanner.planner.rules.words import WordList, Words, step_words
from storyplanner.planner.story.brief import Audience
from storyplanner.planner.story.recasting import mentioned
from storyplanner.planner.story.records import Event, covers
from storyplanner.planner.story.state import State
from storyplanner.planner.story.steps import Step


class Unwanted(NamedTuple):
    """Something that the writer asks to avoid: words, a character, or an event with its near-synonyms."""

    text: str
    words: WordList | None = None
    entity: int | None = None
    event: Event | None = None


class Objection(NamedTuple):
    """Why a step can't be taken."""

    reason: str
    of_content: bool  # the steps that lead up to it are unwelcome too


class Constraints:
    def __init__(self, rules: RuleBook, audience: Audience, blocked: WordList, avoid: Sequence[Unwanted] = ()) -> None:
        self.rules, self.audience, self.blocked, self.avoid = rules, audience, blocked, avoid
        self.avoided: set[str] = set()  # those of `avoid` that have kept a step out

    def objection(self, state: State, step: Step, binding_only: bool = False) -> Objection | None:
        """Return why a step can't follow a state, if it can't."""
        if not binding_only and not all(self.rules.admits(state, member) for member in step.cast):
            return Objection("no such character can enter this story", False)
        state = self.rules.enter(state, step)
        if reason := self.against_content(state, step):
            return Objection(reason, True)
        for event in step.events:
            for unmet in self.rules.unmet(state, event):
                if unmet.rule.binding or not binding_only:
                    return Objection(unmet.rule.reason, False)
            if not self.rules.passes_checks(state, event):
                return Objection("a plugin's rule forbids it", False)
        return None

    def against_content(self, state: State, step: Step) -> str | None:
        """Return why a step is unwelcome wherever it comes. Those who enter with it are in `state` already."""
        words = step_words(step)
        if word := self.blocked.found_in(words):
            return f"{word!r} is on the block list"
        for unwanted in self.avoid:
            if self._is_avoided(unwanted, step, words):
                self.avoided.add(unwanted.text)
                return f"you asked to avoid {unwanted.text!r}"
        return audience_objection(step, state.cast, self.audience)

    def _is_avoided(self, unwanted: Unwanted, step: Step, words: Words) -> bool:
        if unwanted.words is not None and unwanted.words.found_in(words):
            return True
        if unwanted.entity in mentioned(step.events):
            return True
        if (pattern := unwanted.event) is None:
            return False
        senses = (self.rules.sense(event) for event in step.events if covers(pattern, event))
        return self.rules.sense(pattern) in senses
