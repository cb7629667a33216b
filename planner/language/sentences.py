"""Writes events as English sentences, in the story's tense and person."""

import re
from collections.abc import Sequence
from functools import lru_cache

from storyplanner.planner.language.wordlists import word_lists
from storyplanner.planner.story.records import Argument, Event, Member, Tense

WORDS = word_lists("storyplanner.planner.language", "english")

_SUBJECT, _OBJECT, _POSSESSIVE, _REFLEXIVE = range(4)
_PRONOUNS = {
    "I": ("I", "me", "my", "myself"),
    "we": ("we", "us", "our", "ourselves"),
    "you": ("you", "you", "your", "yourself"),
    "female": ("she", "her", "her", "herself"),
    "male": ("he", "him", "his", "himself"),
    "it": ("it", "it", "its", "itself"),
    "they": ("they", "them", "their", "themselves"),
}
_SOUNDS_VOWEL = re.compile(r"(?!eu|ew|onc?e\b|uni[^mnd]|unan|u[bfkrst][aeiou])[aeiou]|hour|heir|hon[eo][sru]|x-", re.I)
_IRREGULAR = dict(entry.rsplit(" ", 1) for entry in WORDS["forms"])


@lru_cache(maxsize=20_000)
def inflect(lemma: str, tag: str) -> str:
    """Return a word in the form that a Penn Treebank tag names."""
    import lemminflect

    if f"{lemma} {tag}" in _IRREGULAR:
        return _IRREGULAR[f"{lemma} {tag}"]
    forms: tuple[str, ...] = lemminflect.getInflection(lemma, tag)
    return (
        next((form for form in forms if form != lemma), lemma)
        if tag == "NNS" and lemma not in WORDS["same_in_plural"]
        else forms[0]
        if forms
        else lemma
    )


def article(phrase: str) -> str:
    """Return "an" for "heir" and "a" for "unicorn"."""
    return "an" if _SOUNDS_VOWEL.match(phrase) else "a"


def _pronoun_class(member: Member) -> str:
    if member.person != 3:
        return "you" if member.person == 2 else "we" if member.plural else "I"
    if member.plural:
        return "they"
    return member.gender if member.gender in ("female", "male") else "they" if member.kind == "person" else "it"


def _mentions(event: Event) -> list[int]:
    return [i for argument in event.arguments() for i in (argument.entity, argument.possessor) if i is not None]


class _Sentence:
    def __init__(
        self, event: Event, cast: Sequence[Member], before: Sequence[Event], tense: Tense, strangers: Sequence[int]
    ) -> None:
        self.event, self.cast, self.before, self.past = event, cast, before, tense == "past"
        self.future, self.strangers = tense == "future", strangers
        self.subject = event.subject or event.object
        self.said: set[int] = set()

    def text(self) -> str:
        event = self.event
        passive = event.subject is None and event.object is not None
        verb, _, particle = event.verb.partition(" ")
        subject = "someone" if self.subject is None else self._phrase(self.subject, _SUBJECT)
        words = [subject, *self._verb(["be", inflect(verb, "VBN")] if passive else [verb])]
        target = "" if passive or event.object is None else self._phrase(event.object, _OBJECT)
        apart = event.object is not None and (
            event.object.entity is not None or particle not in WORDS["close_particles"]
        )
        words += [target, particle] if apart else [particle, target]
        words.append(event.adjective)
        for oblique in event.obliques:
            phrase = self._phrase(oblique.argument, _OBJECT)
            if (
                oblique.preposition == "to"
                and event.verb in WORDS["double_object"]
                and target
                and oblique.argument.entity is not None
            ):
                words.insert(words.index(target), phrase)
            else:
                words += [oblique.preposition, phrase]
        text = " ".join(filter(None, words))
        return f"{text[0].upper()}{text[1:]}."

    def _verb(self, words: list[str]) -> list[str]:
        modality, negation = self.event.modality, ["not"] * self.event.negated
        if modality in WORDS["take_infinitive"]:
            words = [modality, "to", *words]
        elif modality == "to":
            words = ["set", "out", "to", *words]
        elif modality in WORDS["adjectives_with_infinitive"]:
            words = ["be", modality, "to", *words]
        elif modality and modality != "almost":
            modal = modality if modality in WORDS["modals"] else "may"
            return [
                {"can": "could", "will": "would", "may": "might"}.get(modal, modal) if self.past else modal,
                *negation,
                *words,
            ]
        almost = ["almost"] * (modality == "almost")
        if self.future:
            return ["will", *negation, *almost, *words]
        if words[0] == "be":
            return [self._finite("be"), *negation, *almost, *words[1:]]
        return [self._finite("do"), "not", *words] if negation else [*almost, self._finite(words[0]), *words[1:]]

    def _finite(self, verb: str) -> str:
        member = None if self.subject is None or self.subject.entity is None else self.cast[self.subject.entity]
        plural = member.plural if member else self.subject is not None and self.subject.plural
        person = member.person if member else 3
        if verb == "be":
            singular = not plural and person != 2
            return (
                ("was" if singular else "were")
                if self.past
                else "are"
                if not singular
                else "am"
                if person == 1
                else "is"
            )
        return inflect(verb, "VBD") if self.past else inflect(verb, "VBZ") if person == 3 and not plural else verb

    def _phrase(self, argument: Argument, case: int) -> str:
        if argument.entity is not None:
            return self._member(argument.entity, case)
        if argument.word in WORDS["pronouns"]:
            return argument.word
        noun = inflect(argument.word, "NNS") if argument.plural else argument.word
        noun = f"{argument.modifier} {noun}" if argument.modifier not in ("", "of") else noun
        if argument.possessor is not None:
            return f"{self._member(argument.possessor, _POSSESSIVE)} {noun}"
        determiner = {"'s": "the", "#": "some" if argument.plural else "a"}.get(
            argument.determiner, argument.determiner
        )
        if (determiner == "a" or (not determiner and argument.plural)) and self._is_known(argument):
            determiner = "the"
        return f"{article(noun) if determiner == 'a' else determiner} {noun}".lstrip()

    def _is_known(self, argument: Argument) -> bool:
        """Whether this very thing has come up. One that is made or had anew ("has a dream") is another."""
        anew = argument is self.event.object and self.event.verb in WORDS["bringing_about"]
        return not anew and any(
            a.word == argument.word and a.plural == argument.plural and a.entity is None
            for event in self.before[-30:]
            for a in event.arguments()
        )

    def _member(self, entity: int, case: int, owned: int | None = None) -> str:
        member = self.cast[entity]
        own = self.subject is not None and self.subject.entity == entity and entity in self.said
        if own and case == _OBJECT:
            case = _REFLEXIVE
        if member.person != 3 or own or member.name in WORDS["pronouns"] or self._is_clear(member, case, owned):
            self.said.add(entity)
            return _PRONOUNS[_pronoun_class(member)][case]
        self.said.add(entity)
        name = self._name(member)
        return name if case != _POSSESSIVE else f"{name}'" if member.plural and name.endswith("s") else f"{name}'s"

    def _is_clear(self, member: Member, case: int, owned: int | None) -> bool:
        """Whether a pronoun can mean only this member, who was mentioned a moment ago."""
        if member.gender not in ("female", "male") or member.plural or not self.before:
            return False
        last = _mentions(self.before[-1])
        # "her mother" can't mean the mother's own, and in "Kay hits her" it can't be Kay.
        excluded = (member.id, owned, self.subject.entity if self.subject and case == _OBJECT else None)
        rivals = [self.cast[i] for i in (*last, *_mentions(self.event)) if i not in excluded]
        if any(r.person == 3 and r.animate and not r.plural and r.gender in (member.gender, "unknown") for r in rivals):
            return False
        if member.id in self.said:
            return True
        if member.id not in last:
            return False
        run = next(
            (n for n, event in enumerate(reversed(self.before)) if member.id not in _mentions(event)), len(self.before)
        )
        return case != _SUBJECT or (last[0] == member.id and run % 3 != 0)  # the name comes back now and then

    def _name(self, member: Member) -> str:
        if member.named:
            first, *rest = member.name.split()
            shared = sum(other.name.partition(" ")[0] == first for other in self.cast) > 1
            short = len(rest) == 1 and member.kind == "person" and first.isalpha() and not shared and not member.plural
            titled = first.lower() == member.noun or first.lower() in WORDS["titles"]
            definite = member.kind == "thing" or (member.plural and " and " not in member.name)
            return first if short and not titled else f"the {member.name}" if definite else member.name
        if " and " in member.name:
            return member.name
        if member.owner is not None and member.owner != member.id:
            owner = self.cast[member.owner]
            if owner.owner is None or owner.named:
                return f"{self._member(member.owner, _POSSESSIVE, member.id)} {member.name}"
        if member.id in self.strangers and member.name not in WORDS["unique"]:
            return f"some {member.name}" if member.plural else f"{article(member.name)} {member.name}"
        return f"the {member.name}"


def sentence(
    event: Event,
    cast: Sequence[Member],
    before: Sequence[Event] = (),
    tense: Tense = "present",
    strangers: Sequence[int] = (),
) -> str:
    """Return an event as a sentence that follows the events `before`. `strangers` enter the story with it."""
    return _Sentence(event, cast, before, tense, strangers).text()
