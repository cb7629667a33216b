"""Events and cast members as rows of integers."""

import zlib
from collections.abc import Sequence

from storyplanner.planner import SENTENCE_ENCODINGS, Argument, Context, Event, Member

# An event's row: the verb's fields, then those of four slots: subject, object and two prepositional arguments.
VERB, PARTICLE, ADJECTIVE, MODALITY, FLAGS, VERB_KEY = range(6)
WORD, MODIFIER, PREPOSITION, FORM, KEY, ENTITY, OWNER = range(7)
VERB_FIELDS, SLOT_FIELDS, SLOTS = 6, 7, 4
WIDTH = VERB_FIELDS + SLOTS * SLOT_FIELDS
# A member's row.
NOUN, CLASS, BELONGS = range(3)

VIEWS = {name: index for index, name in enumerate(("story", "chain", *SENTENCE_ENCODINGS))}
KEYS = 1 << 15  # words are hashed to this many keys to tell when one comes back, known or not
SUFFIXES = 128  # an unknown word stands as one of these, by its ending
RESERVED = 1 + SUFFIXES  # word 0 is no word
FLAG_VALUES, FORM_VALUES, CLASS_VALUES = 16, 13, 5 * 4 * 8
HIDDEN_CLASS = 4 * 4 * 8

_DETERMINERS = {"": 0, "a": 1, "the": 2, "'s": 3, "#": 4}
_KINDS = {"person": 0, "animal": 1, "place": 2, "thing": 3, "hidden": 4}
_GENDERS = {"unknown": 0, "female": 1, "male": 2, "neuter": 3}
_EMPTY_SLOT = (0, 0, 0, 0, 0, -1, -1)


def view_of(context: Context) -> int:
    return VIEWS[context.encoding or ("story" if context.focus is None else "chain")]


def backoff(word: str) -> int:
    return 1 + zlib.crc32(word[-2:].encode()) % SUFFIXES


def event_words(event: Event) -> list[str]:
    """Return the words that a row looks up."""
    verb, _, particle = event.verb.partition(" ")
    words = [verb, particle.rpartition(" ")[2], event.adjective, event.modality]
    words += [oblique.preposition for oblique in event.obliques]
    return words + [word for a in event.arguments() if a.entity is None for word in (a.word, a.modifier)]


class Vocabulary(dict[str, int]):
    """Word numbers. An unknown word gets the number of its ending."""

    def __init__(self, words: Sequence[str]) -> None:
        super().__init__({word: RESERVED + index for index, word in enumerate(words)})
        self.words = list(words)
        self[""] = 0

    def __missing__(self, word: str) -> int:
        return backoff(word)

    def _slot(self, argument: Argument | None, preposition: str = "") -> Sequence[int]:
        if argument is None:
            return _EMPTY_SLOT
        if argument.entity is not None:
            return (0, 0, self[preposition], 0, 0, argument.entity, -1)
        word, surface = argument.word, argument.surface
        inflected = argument.plural or (surface != word and surface.endswith("s"))
        return (
            self[word],
            self[argument.modifier],
            self[preposition],
            1 + 2 * _DETERMINERS.get(argument.determiner, 5) + inflected,
            1 + zlib.crc32(word.encode()) % (KEYS - 1),
            -1,
            -1 if argument.possessor is None else argument.possessor,
        )

    def event(self, event: Event, encoded: bool = False) -> list[int]:
        """Return an event's row. The verb's written form counts only in a sentence encoding."""
        verb, _, particle = event.verb.partition(" ")
        surface = event.surface if encoded else ""
        form = (
            0
            if surface in ("", verb)
            else 1
            if surface.endswith("s") and surface != "was"
            else 3
            if surface.endswith("ing")
            else 2
        )
        row = [self[verb], self[particle.rpartition(" ")[2]], self[event.adjective], self[event.modality]]
        row += (
            event.negated + 2 * event.clause + 4 * form,
            1 + zlib.crc32(event.predicate.encode() + b":") % (KEYS - 1),
        )
        row += self._slot(event.subject)
        row += self._slot(event.object)
        for oblique in event.obliques[:2]:
            row += self._slot(oblique.argument, oblique.preposition)
        return row + list(_EMPTY_SLOT) * (2 - min(len(event.obliques), 2))

    def member(self, member: Member) -> list[int]:
        """Return a cast member's row, which has no trace of their name."""
        kind = (_KINDS[member.kind] * 4 + _GENDERS[member.gender]) * 8
        sort = kind + 4 * member.plural + 2 * member.named + (member.person != 3)
        return [self[member.noun], sort, -1 if member.owner is None else member.owner]
