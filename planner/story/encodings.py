"""Views of a story as tokens: predicate-GR chains, and the six sentence encodings of Manshadi et al. (2008).

A sentence encoding rebuilds each sentence as a bare event that holds what the encoding keeps and nothing else. All of
its events have the same faceless subject, so that a chain scorer reads the story as one chain.
"""

import random
from collections.abc import Callable, Iterable
from typing import Literal

from storyplanner.planner.errors import unknown
from storyplanner.planner.story.records import Argument, Event, Member, Sentence, Story, Word

Encoding = Literal["predicate-gr", "verb-patient", "lemma", "verb", "random-verb", "random-verb-patient", "all-verbs"]
Pair = tuple[Word | None, Word | None]

FACELESS = Member(0, "")
_SUBJECT = Argument("", FACELESS.id)


def _lemmas(sentence: Sentence, _: random.Random) -> Iterable[Pair]:
    verb, patient = (
        Word(word.lemma, word.lemma) if word and word.listed else None for word in (sentence.verb, sentence.patient)
    )
    return [(verb, patient)]


def _any(words: tuple[Word, ...], rng: random.Random) -> Word | None:
    return rng.choice(words) if words else None


SENTENCE_ENCODINGS: dict[str, Callable[[Sentence, random.Random], Iterable[Pair]]] = {
    "verb-patient": lambda sentence, _: [(sentence.verb, sentence.patient)],
    "lemma": _lemmas,
    "verb": lambda sentence, _: [(sentence.verb, None)],
    "random-verb": lambda sentence, rng: [(_any(sentence.verbs, rng), None)],
    "random-verb-patient": lambda sentence, rng: [(_any(sentence.verbs, rng), _any(sentence.patients, rng))],
    "all-verbs": lambda sentence, _: [(verb, None) for verb in sentence.verbs],
}


def encode(story: Story, encoding: str) -> tuple[Event, ...]:
    """Return the story's bare events in a sentence encoding. Random choices are fixed by the story's text."""
    if encoding not in SENTENCE_ENCODINGS:
        raise unknown("sentence encoding", encoding, SENTENCE_ENCODINGS, "Available")
    choose, rng = SENTENCE_ENCODINGS[encoding], random.Random(story.digest)
    return tuple(
        Event(
            verb.lemma,
            _SUBJECT,
            Argument(patient.lemma, surface=patient.surface) if patient else None,
            surface=verb.surface,
        )
        for sentence in story.sentences
        for verb, patient in choose(sentence, rng)
        if verb is not None
    )


def token(event: Event, encoding: str, focus: int | None = None) -> str:
    """Return one event, bare or whole, as a token with no white space: "rob:subj", "robs/bank", "robs"."""
    if encoding == "predicate-gr":
        return event.predicate_gr(focus)
    lemma = event.verb.partition(" ")[0]
    text = lemma if encoding == "lemma" else event.surface or lemma
    if event.object is not None and encoding in ("verb-patient", "lemma", "random-verb-patient"):
        patient = event.object.word if encoding == "lemma" else event.object.surface or event.object.word
        text = f"{text}/{patient.lower()}"
    return "+".join(text.split())


def token_sequences(story: Story, encoding: str) -> list[list[str]]:
    """Return a story's training sequences: one per chain for predicate-GRs, else one for the story."""
    if encoding == "predicate-gr":
        return [[event.predicate_gr(entity) for event in chain] for entity, chain in story.chains().items()]
    events = encode(story, encoding)
    return [[token(event, encoding) for event in events]] if events else []
