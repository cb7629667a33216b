"""Writes events as English sentences, in the story's tense and person."""

from collections.abc import Collection, Sequence

from storyplanner.planner.language.inflection import WORDS, article, capitalised, finite, inflect, modal
from storyplanner.planner.language.references import Case, References
from storyplanner.planner.story.recasting import mentioned
from storyplanner.planner.story.records import Argument, Event, Member, Tense

_REMEMBERED = 30  # events within which a thing is still "the" thing


class _Sentence:
    def __init__(
        self, event: Event, cast: Sequence[Member], before: Sequence[Event], tense: Tense, strangers: Collection[int]
    ) -> None:
        self.event, self.cast, self.before, self.tense = event, cast, before[-_REMEMBERED:], tense
        self.subject = event.subject or event.object
        self.actor = None if self.subject is None else self.subject.entity
        self.references = References(cast, [mentioned([earlier]) for earlier in self.before], self.actor, strangers)

    def text(self) -> str:
        event = self.event
        passive = event.subject is None and event.object is not None
        verb, _, particle = event.verb.partition(" ")
        subject = "someone" if self.subject is None else self._phrase(self.subject, "subject")
        words = [subject, *self._verb(["be", inflect(verb, "VBN")] if passive else [verb])]
        target = "" if passive or event.object is None else self._phrase(event.object, "object")
        is_thing = event.object is not None and event.object.entity is None
        words += [particle, target] if is_thing and particle in WORDS["close_particles"] else [target, particle]
        words.append(event.adjective)
        for oblique in event.obliques:
            phrase = self._phrase(oblique.argument, "object")
            is_recipient = oblique.preposition == "to" and oblique.argument.entity is not None
            if is_recipient and target and event.verb in WORDS["double_object"]:
                words.insert(words.index(target), phrase)
            else:
                words += [oblique.preposition, phrase]
        return capitalised(" ".join(filter(None, words))) + "."

    def _verb(self, words: list[str]) -> list[str]:
        modality, negation = self.event.modality, ["not"] if self.event.negated else []
        if modality in WORDS["take_infinitive"]:
            words = [modality, "to", *words]
        elif modality == "to":
            words = ["set", "out", "to", *words]
        elif modality in WORDS["adjectives_with_infinitive"]:
            words = ["be", modality, "to", *words]
        elif modality and modality != "almost":
            word = modality if modality in WORDS["modals"] else "may"
            return [modal(word, "past") if self.tense == "past" else word, *negation, *words]
        almost = ["almost"] if modality == "almost" else []
        if self.tense == "future":
            return ["will", *negation, *almost, *words]
        if words[0] == "be":
            return [self._finite("be"), *negation, *almost, *words[1:]]
        return [self._finite("do"), "not", *words] if negation else [*almost, self._finite(words[0]), *words[1:]]

    def _finite(self, verb: str) -> str:
        if self.actor is None:
            return finite(verb, self.tense, plural=self.subject is not None and self.subject.plural)
        member = self.cast[self.actor]
        return finite(verb, self.tense, member.person, member.plural or member.name == "they")

    def _phrase(self, argument: Argument, case: Case) -> str:
        if argument.entity is not None:
            reflexive = case == "object" and argument.entity == self.actor
            return self.references.refer(argument.entity, "reflexive" if reflexive else case)
        if argument.word in WORDS["pronouns"]:
            return argument.word
        noun = inflect(argument.word, "NNS") if argument.plural else argument.word
        noun = noun if argument.modifier in ("", "of") else f"{argument.modifier} {noun}"
        if argument.possessor is not None:
            return f"{self.references.refer(argument.possessor, 'possessive')} {noun}"
        determiner = {"'s": "the", "#": "some" if argument.plural else "a"}.get(
            argument.determiner, argument.determiner
        )
        indefinite = determiner == "a" or (not determiner and argument.plural)
        if indefinite and self._is_known(argument):
            determiner = "the"
        return f"{article(noun) if determiner == 'a' else determiner} {noun}".lstrip()

    def _is_known(self, argument: Argument) -> bool:
        """Whether this very thing has come up. One that is made or had anew ("has a dream") is another."""
        if argument is self.event.object and self.event.verb in WORDS["bringing_about"]:
            return False
        earlier = (other for event in self.before for other in event.arguments() if other.entity is None)
        return any(other.word == argument.word and other.plural == argument.plural for other in earlier)


def sentence(
    event: Event,
    cast: Sequence[Member],
    before: Sequence[Event] = (),
    tense: Tense = "present",
    strangers: Collection[int] = (),
) -> str:
    """Return an event as a sentence that follows the events `before`. `strangers` enter the story with it."""
    return _Sentence(event, cast, before, tense, strangers).text()
