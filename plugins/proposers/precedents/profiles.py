"""What matching works out once for a precedent, whatever the story."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from storyplanner.plugins.proposers.precedents.binding import Opening
from storyplanner.plugins.proposers.precedents.encoder import Vectors
from storyplanner.plugins.proposers.precedents.library import Library, step_words
from storyplanner.plugins.proposers.precedents.records import Slot
from storyplanner.plugins.proposers.precedents.wording import mentions_in

_UNRELATED = 0.3  # the cosine of two words that have nothing in common
_REMEMBERED = 2000


class Words(NamedTuple):
    """Some words' vectors, and how much each says."""

    vectors: Vectors
    rarities: Vectors

    @classmethod
    def of(cls, words: Iterable[str], library: Library) -> "Words":
        listed = list(words)
        return cls(library.word_vectors(listed), np.array([library.rarity(word) for word in listed], np.float32))

    def found_in(self, others: Vectors) -> Vectors:
        """Return how like the nearest of some other words each is, from 0 to 1."""
        nearest = (self.vectors @ others.T).max(axis=1, initial=_UNRELATED)
        return np.asarray((nearest - _UNRELATED) / (1 - _UNRELATED))

    def share(self, found: Vectors) -> float:
        """Return how much of what they say is found."""
        return float(found @ self.rarities / max(self.rarities.sum(), 1))


class Profile(NamedTuple):
    opening: Opening
    uses: list[int]  # how many steps mention each part
    slots: int  # how many use the phrase
    cues: list[Words]  # the unmarked words of each opening
    said: Words  # those of all the openings, each weighted by how surely every opening has its like
    used: Words  # the same, each weighted by how surely the steps have its like
    steps: Vectors  # the words of its steps
    verbs: Vectors
    phrases: Vectors
    tightness: float  # the mean cosine of its openings with one another


@lru_cache(_REMEMBERED)
def profile(library: Library, number: int) -> Profile:
    precedent = library.precedent(number)
    in_lines = [{mention.part for mention in mentions_in(line.pieces)} for line in precedent.lines]
    cues = [Words.of((*cue.words, *cue.phrase), library) for cue in precedent.cues]
    every = Words.of(dict.fromkeys(word for cue in precedent.cues for word in (*cue.words, *cue.phrase)), library)
    steps = library.word_vectors(step_words(precedent))
    in_all = np.min([every.found_in(cue.vectors) for cue in cues], axis=0)
    openings = library.openings[library.first_openings[number] : library.first_openings[number + 1]]
    return Profile(
        opening=Opening.of([filler for cue in precedent.cues for filler in cue.fillers], library),
        uses=[sum(part in parts for parts in in_lines) for part in range(len(precedent.parts))],
        slots=sum(any(isinstance(piece, Slot) for piece in line.pieces) for line in precedent.lines),
        cues=[Words.of(cue.words, library) for cue in precedent.cues],
        said=every._replace(rarities=every.rarities * in_all),
        used=every._replace(rarities=every.rarities * every.found_in(steps) ** 2),
        steps=steps,
        verbs=library.word_vectors([cue.verb for cue in precedent.cues]),
        phrases=library.word_vectors([word for cue in precedent.cues for word in cue.phrase]),
        tightness=float((openings @ openings.T).mean()),
    )
