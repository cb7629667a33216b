"""Finds the precedents whose openings are like the story so far, and says how well each would fit."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyplanner.planner import Member, State, is_minor
from storyplanner.plugins.proposers.precedents.binding import Binder, Binding, Opening
from storyplanner.plugins.proposers.precedents.encoder import SIZE, Vectors, encoder
from storyplanner.plugins.proposers.precedents.fit import Features, fit_of
from storyplanner.plugins.proposers.precedents.library import Library
from storyplanner.plugins.proposers.precedents.query import Query
from storyplanner.plugins.proposers.precedents.records import KIM, Precedent, Slot, Tags
from storyplanner.plugins.proposers.precedents.wording import mentions_in

_NEAREST = 35  # precedents that are bound and weighed
_NEAREST_OPEN = 30
_VERB_OVER_TOPIC = 0.5
_UNRELATED = 0.3  # the cosine of two words that have nothing in common
_WELL_USED = 3  # steps that mention a part, past which it is no more present
_REMEMBERED = 4000


class Match(NamedTuple):
    """A precedent, to be told from line `start` on."""

    number: int
    binding: Binding
    fit: float
    start: int = 0
    features: Features | None = None


class Profile(NamedTuple):
    """What matching works out once for a precedent."""

    opening: Opening
    uses: list[int]  # how many steps mention each part
    slots: int  # how many use the phrase
    words: list[Vectors]  # of each cue
    rarities: list[Vectors]
    verbs: Vectors
    phrases: Vectors


@lru_cache(_REMEMBERED)
def profile(library: Library, number: int) -> Profile:
    precedent = library.precedent(number)
    in_lines = [{mention.part for mention in mentions_in(line.pieces)} for line in precedent.lines]
    cues = precedent.cues
    return Profile(
        opening=Opening.of([filler for cue in cues for filler in cue.fillers], library),
        uses=[sum(part in parts for parts in in_lines) for part in range(len(precedent.parts))],
        slots=sum(any(isinstance(piece, Slot) for piece in line.pieces) for line in precedent.lines),
        words=[library.word_vectors(cue.words) for cue in cues],
        rarities=[np.array([library.rarity(word) for word in cue.words], np.float32) for cue in cues],
        verbs=library.word_vectors([cue.verb for cue in cues]),
        phrases=library.word_vectors([word for cue in cues for word in cue.phrase]),
    )


@lru_cache(4)
def _open_verbs(library: Library) -> tuple[list[int], Vectors]:
    """Return the numbers of the open precedents, and the vectors of the main verbs of their first three openings."""
    numbers = np.flatnonzero(library.are_open).tolist()
    verbs = [verb for number in numbers for verb in (library.tags[number].opening_verbs * 3)[:3]]
    return numbers, library.word_vectors(verbs).reshape(len(numbers), 3, SIZE)


def _relatedness(cosines: Vectors) -> Vectors:
    """Return, for each row, how like the nearest column it is, from 0 to 1."""
    return np.asarray((cosines.max(axis=1, initial=_UNRELATED) - _UNRELATED) / (1 - _UNRELATED))


class Matcher:
    """Matches one query. `guests` are people whom the plot must use, besides the query's own."""

    def __init__(
        self, library: Library, query: Query, state: State, protagonist: Member | None, guests: Sequence[Member] = ()
    ) -> None:
        self.library, self.query, self.state, self.protagonist = library, query, state, protagonist
        self.views = encoder().vectors(query.views)
        self.binder = Binder(query.referents, state, protagonist, library)
        self.words = library.word_vectors(query.words)
        self.rarities = np.array([library.rarity(word) for word in query.words])
        self.verb = library.word_vectors([query.verb])[0]
        self.people = [state.cast[referent.entity] for referent in query.referents if referent.entity is not None]
        self.guests = guests

    @cached_property
    def cosines(self) -> Vectors:
        """Of each opening with each view."""
        return self.library.openings @ self.views.T

    @cached_property
    def nearness(self) -> Vectors:
        """How near each precedent is, before any binding."""
        starts, cosines = self.library.first_openings, self.cosines.mean(axis=1)
        nearest, total = np.maximum.reduceat(cosines, starts[:-1]), np.add.reduceat(cosines, starts[:-1])
        return np.asarray((nearest + total / np.diff(starts)) / 2)

    def matches(self, wanted: NDArray[np.bool_], boost: Vectors | float = 0) -> Iterator[Match]:
        """Yield the nearest of the `wanted` precedents that can be bound. `boost` is added to their nearness."""
        library, nearness = self.library, self.nearness + boost
        wanted = wanted & np.isin(library.phrase_kinds, ["", *self.query.phrases])
        numbers, verbs = _open_verbs(library)
        shapes = nearness.copy()  # an open precedent needs the story's verb more than its topic
        shapes[numbers] += _VERB_OVER_TOPIC * (verbs @ self.verb).max(axis=1, initial=0)
        for number in nearest(nearness, wanted & ~library.are_open, _NEAREST):
            yield from self._match(number)
        for number in nearest(shapes, wanted & library.are_open, _NEAREST_OPEN):
            yield from self._match(number)

    def _match(self, number: int) -> Iterator[Match]:
        tags, precedent, its = self.library.tags[number], self.library.precedent(number), profile(self.library, number)
        binding, likenesses = self.binder.bind(tags, precedent, its.opening, self.query.phrases.get(tags.phrase))
        binding = self.binder.with_extras(binding, precedent, its.uses, self.guests)
        if self.binder.suits(binding, tags, precedent):
            features = self._features(number, tags, precedent, binding, likenesses)
            yield Match(number, binding, fit_of(features, "open" in tags.needs), features=features)

    def _features(
        self, number: int, tags: Tags, precedent: Precedent, binding: Binding, likenesses: dict[int, float]
    ) -> Features:
        its, query, parts = profile(self.library, number), self.query, precedent.parts
        cosines = self.cosines[self.library.first_openings[number] : self.library.first_openings[number + 1]]
        presence = {part: min(its.uses[part], _WELL_USED) / _WELL_USED for part in range(len(parts))}
        unplayed = [part for part in its.opening.fillers if part not in binding.people and part not in binding.things]
        nouns = {
            part: likeness for part, likeness in likenesses.items() if part != KIM and len(its.opening.nouns[part])
        }
        things = [part for part in nouns if part in binding.things]
        people = [part for part in nouns if part in binding.people and self.state.cast[binding.people[part]].noun]
        played = {entity for part, entity in binding.people.items() if its.uses[part]}
        played |= {piece[0] for piece in binding.phrase.rest if not isinstance(piece, str)} if binding.phrase else set()
        plurals = {part: thing.plural for part, thing in binding.things.items()}
        plurals |= {part: self.state.cast[entity].plural for part, entity in binding.people.items()}
        hero = self.state.cast[binding.people[KIM]] if KIM in binding.people else None
        trades = [filler.noun for filler in its.opening.fillers.get(KIM, ())]
        phrase = self.library.word_vectors(binding.phrase.words) if binding.phrase else self.words[:0]
        return Features(
            nearest=float(cosines[:, 0].max()),
            nearest_bare=float(cosines[:, 1].max()),
            mean=float(cosines.mean()),
            ending=float(self.library.endings[number] @ self.views[0]),
            verb=float((its.verbs @ self.verb).max()),
            other_mood=all(cue.mood != query.mood for cue in precedent.cues),
            other_polarity=all((cue.mood == "not") != (query.mood == "not") for cue in precedent.cues),
            covered=self._covered(its, binding, presence),
            presupposed=self._presupposed(its),
            unplayed_people=sum(presence[part] for part in unplayed if parts[part].member is not None),
            unplayed_things=sum(presence[part] for part in unplayed if parts[part].member is None),
            unlike_things=sum(presence[part] * (1 - nouns[part]) for part in things),
            unlike_people=sum(presence[part] * (1 - nouns[part]) for part in people),
            things=sum(presence[part] for part in binding.things),
            dropped_people=min(sum(member.id not in played for member in self.people), 2),
            other_number=sum(presence[part] for part, plural in plurals.items() if plural != parts[part].plural),
            other_protagonist=hero != self.protagonist,
            other_kind=hero is not None and (hero.kind == "animal") != ("animal" in tags.needs),
            other_age=hero is not None and "child" in tags.needs and bool(hero.noun) and not is_minor(hero),
            other_trade=(1 - likenesses.get(KIM, 0)) * sum(map(bool, trades)) / len(precedent.cues),
            other_roles=sum(presence[part] for part in likenesses if not self._has_its_role(part, binding, its)),
            has_phrase=binding.phrase is not None,
            phrase_uses=min(its.slots, _WELL_USED) / _WELL_USED,
            phrase_likeness=float(_relatedness(phrase @ its.phrases.T).mean()) if len(phrase) else 0.0,
        )

    def _has_its_role(self, part: int, binding: Binding, its: Profile) -> bool:
        """Whether whoever plays a part stands to the story's verb as it does in an opening."""
        entity, roles = binding.people.get(part), {filler.role for filler in its.opening.fillers[part]}
        players = [referent for referent in self.query.referents if entity is not None and referent.entity == entity]
        return (players or [binding.things[part]])[0].role in roles

    def _covered(self, its: Profile, binding: Binding, presence: dict[int, float]) -> float:
        """Return how much of what the query says is in an opening too, or comes back in the steps."""
        cover = _relatedness(self.words @ np.concatenate([*its.words, *its.opening.nouns.values()]).T)
        told = {
            word: presence[part]
            for part, thing in binding.things.items()
            for word in (thing.noun, *thing.words.split())
        }
        told |= {self.state.cast[entity].noun: presence[part] / 2 for part, entity in binding.people.items()}
        told |= dict.fromkeys(binding.phrase.words if binding.phrase else (), 1.0)
        cover = np.maximum(cover, [told.get(word, 0.0) for word in self.query.words])
        return float(np.average(cover, weights=self.rarities)) if len(cover) else 0.0

    def _presupposed(self, its: Profile) -> float:
        """Return how much the opening that asks least says, which the query doesn't."""
        pairs = zip(its.words, its.rarities, strict=True)
        missing = [float((1 - _relatedness(words @ self.words.T)) @ rarities) for words, rarities in pairs]
        return float(np.log1p(min(missing)))


def nearest(nearness: Vectors, wanted: NDArray[np.bool_], count: int) -> list[int]:
    """Return the numbers of the nearest few that are wanted."""
    numbers = np.flatnonzero(wanted)
    if len(numbers) > count:
        numbers = numbers[np.argpartition(-nearness[numbers], count)[:count]]
    return sorted(numbers.tolist())
