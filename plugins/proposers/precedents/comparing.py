"""Measures how a bound precedent compares with the story so far."""

from functools import cached_property

import numpy as np

from storyplanner.planner import Member, State, is_minor
from storyplanner.plugins.proposers.precedents.binding import Binding
from storyplanner.plugins.proposers.precedents.encoder import Vectors, encoder
from storyplanner.plugins.proposers.precedents.fit import Features
from storyplanner.plugins.proposers.precedents.library import Library
from storyplanner.plugins.proposers.precedents.profiles import Profile, Words, profile
from storyplanner.plugins.proposers.precedents.query import Query
from storyplanner.plugins.proposers.precedents.records import KIM

_WELL_USED = 3  # steps that mention a part, past which it is no more present


class Comparison:
    def __init__(self, library: Library, query: Query, state: State, protagonist: Member | None) -> None:
        self.library, self.query, self.cast, self.protagonist = library, query, state.cast, protagonist
        self.views = encoder().vectors(query.views)
        self.words = Words.of(query.words, library)
        self.verb = library.word_vectors([query.verb])[0]
        self.phrases = {kind: Words.of(phrase.words, library) for kind, phrase in query.phrases.items()}
        self.people = [referent.entity for referent in query.referents if referent.entity is not None]

    @cached_property
    def cosines(self) -> Vectors:
        """Of each opening with each view."""
        return self.library.openings @ self.views.T

    def features(self, number: int, binding: Binding, likenesses: dict[int, float]) -> Features:
        """`likenesses` says how like its part's own nouns each bound noun is."""
        library, query, words = self.library, self.query, self.words
        tags, precedent, its = library.tags[number], library.precedent(number), profile(library, number)
        parts, cues = precedent.parts, precedent.cues
        cosines = self.cosines[library.first_openings[number] : library.first_openings[number + 1]]
        presence = [min(uses, _WELL_USED) / _WELL_USED for uses in its.uses]
        unplayed = [part for part in its.opening.fillers if part not in binding.people and part not in binding.things]
        unlike = {
            part: presence[part] * (1 - alike) for part, alike in likenesses.items() if len(its.opening.nouns[part])
        }
        people = {part: self.cast[entity] for part, entity in binding.people.items()}
        played = {member.id for part, member in people.items() if presence[part]}
        played |= {piece[0] for piece in binding.phrase.rest if not isinstance(piece, str)} if binding.phrase else set()
        plurals = {part: thing.plural for part, thing in binding.things.items()}
        plurals |= {part: member.plural for part, member in people.items()}
        hero, phrase = people.get(KIM), self.phrases[tags.phrase] if binding.phrase else None
        trades = [bool(filler.noun) for filler in its.opening.fillers.get(KIM, ())]
        told = self._told(binding, presence)
        in_openings = words.found_in(np.concatenate([*(cue.vectors for cue in its.cues), *its.opening.nouns.values()]))
        in_steps = np.maximum(words.found_in(its.steps), told)
        return Features(
            nearest=float(cosines[:, 0].max()),
            nearest_bare=float(cosines[:, 1].max()),
            mean=float(cosines.mean()),
            ending=float(library.endings[number] @ self.views[0]),
            tightness=its.tightness,
            verb=float((its.verbs @ self.verb).max()),
            other_mood=all(cue.mood != query.mood for cue in cues),
            other_polarity=all((cue.mood == "not") != (query.mood == "not") for cue in cues),
            size=float(np.log1p(words.rarities.sum())),
            in_openings=words.share(in_openings),
            in_steps=words.share(in_steps),
            lost=float(np.log1p((1 - np.maximum(in_openings, in_steps)) @ words.rarities)),
            presupposed=min(map(self._missing, its.cues)),
            core_found=its.said.share(its.said.found_in(words.vectors)),
            used_missing=self._missing(its.used),
            unplayed_people=sum(presence[part] for part in unplayed if parts[part].member is not None),
            unplayed_things=sum(presence[part] for part in unplayed if parts[part].member is None),
            unlike_things=sum(unlike.get(part, 0) for part in binding.things),
            unlike_people=sum(unlike.get(part, 0) for part, member in people.items() if part != KIM and member.noun),
            things=sum(presence[part] for part in binding.things),
            dropped_people=any(entity not in played for entity in self.people),
            other_number=sum(presence[part] for part, plural in plurals.items() if plural != parts[part].plural),
            other_protagonist=hero != self.protagonist,
            invented_protagonist=hero is None and its.uses[KIM] > 0,
            other_kind=hero is not None and (hero.kind == "animal") != ("animal" in tags.needs),
            other_age=hero is not None and "child" in tags.needs and bool(hero.noun) and not is_minor(hero),
            other_trade=(1 - likenesses.get(KIM, 0)) * sum(trades) / len(cues),
            other_roles=sum(presence[part] for part in likenesses if not self._has_its_role(part, binding, its)),
            has_phrase=phrase is not None,
            has_aim=tags.phrase == "aim",
            phrase_uses=min(its.slots, _WELL_USED) / _WELL_USED,
            phrase_likeness=0 if phrase is None else phrase.share(phrase.found_in(its.phrases)),
        )

    def _told(self, binding: Binding, presence: list[float]) -> list[float]:
        """Return how present each of the story's words is in the steps, through the part or the phrase that has it."""
        told = {self.cast[entity].noun: presence[part] / 2 for part, entity in binding.people.items()}
        for part, thing in binding.things.items():
            told |= dict.fromkeys((thing.noun, *thing.words.split()), presence[part])
        told |= dict.fromkeys(binding.phrase.words if binding.phrase else (), 1.0)
        return [told.get(word, 0.0) for word in self.query.words]

    def _missing(self, words: Words) -> float:
        """Return the log of how much some words say that the story doesn't."""
        return float(np.log1p((1 - words.found_in(self.words.vectors)) @ words.rarities))

    def _has_its_role(self, part: int, binding: Binding, its: Profile) -> bool:
        """Whether whoever plays a part stands to the story's verb as it does in an opening."""
        entity, roles = binding.people.get(part), {filler.role for filler in its.opening.fillers[part]}
        players = [referent for referent in self.query.referents if entity is not None and referent.entity == entity]
        return (players or [binding.things[part]])[0].role in roles
