"""What a planned step may not hold: for any audience, and for `general` and `children`. No option lifts the first."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import networkx as nx

from storyplanner.planner.language.references import pronouns
from storyplanner.planner.language.wordlists import word_lists
from storyplanner.planner.rules.words import WordList, Words, step_words, words_in
from storyplanner.planner.story.brief import Audience
from storyplanner.planner.story.recasting import mentioned
from storyplanner.planner.story.records import Argument, Event, Member
from storyplanner.planner.story.steps import Step

LISTS = word_lists("storyplanner.planner.rules", "audience")

ADULT_AGE = 18
_BARRED: dict[Audience, tuple[str, ...]] = {
    "mature": (),
    "general": ("sex", "self-harm", "cruelty to a child or an animal"),
    "children": ("sex", "self-harm", "cruelty to a child or an animal", "killing", "violence", "crime", "romance"),
}


@cache
def _listed(name: str) -> WordList:
    return WordList(LISTS[name])


def is_minor(member: Member) -> bool:
    """Whether a character is a child or a teenager. A stated age outweighs a noun: "a girl of thirty"."""
    if member.age is not None:
        return member.minor or member.age < ADULT_AGE
    return member.minor or member.noun in LISTS["children"]


def are_kin(one: Member, other: Member, cast: Sequence[Member]) -> bool:
    """Whether two characters are relatives, directly or through others. "The mother" may be anyone's."""
    if any(member.noun in LISTS["relatives"] and member.owner is None and not member.named for member in (one, other)):
        return True
    family = nx.Graph()
    family.add_nodes_from((one.id, other.id))
    for member in cast:
        ties = [(member.noun, member.owner), *((tie.noun, tie.other) for tie in member.ties)]
        family.add_edges_from((member.id, id) for noun, id in ties if noun in LISTS["relatives"] and id is not None)
    return bool(nx.has_path(family, one.id, other.id))


def is_romantic(step: Step, cast: Sequence[Member]) -> bool:
    """Whether a step has any romance or sex in it. `cast` includes those who enter with it."""
    return not {"romance", "sex"}.isdisjoint(_themes(step, cast, step_words(step)))


def audience_objection(step: Step, cast: Sequence[Member], audience: Audience) -> str | None:
    """Return why a step can't be planned for an audience, if it can't. `cast` includes those who enter with it."""
    words = step_words(step)
    themes = set(_themes(step, cast, words))
    if themes & {"romance", "sex"}:
        if _involves_a_minor(step, cast, words):
            return "no minor is ever put in a romantic or sexual step"
        if _is_incest(step, cast):
            return "relatives are never put in a romantic or sexual step"
    if any(_is_advance(event, step, cast) for event in step.events):
        return "no minor is ever put in an adult's advances"
    barred = [theme for theme in _BARRED[audience] if theme in themes]
    return f"the audience {audience!r} gets no {barred[0]}" if barred else None


def _themes(step: Step, cast: Sequence[Member], words: Words) -> Iterator[str]:
    for name in ("sex", "romance", "self_harm", "killing", "crime"):
        if _listed(name).found_in(words):
            yield name.replace("_", "-")
    for event in step.events:
        if len(people := _people(event, step, cast)) > 1 or any(member.plural for member in people):
            yield from (name for name in ("sex", "romance") if _has_verb(event, f"{name}_verbs"))
        yield from _harms(event, cast)


def _has_verb(event: Event, name: str) -> bool:
    return event.verb in LISTS[name] or f"{event.verb} {event.adjective}" in LISTS[name]


def _people(event: Event, step: Step, cast: Sequence[Member]) -> list[Member]:
    """Return the people in an event, with those whom "Ada and Ben marry" has in another event of the same verb."""
    together = [event, *(other for other in step.events if other.shares_verb(event))]
    entities = dict.fromkeys(entity for other in together for entity in other.entities())
    return [cast[entity] for entity in entities if cast[entity].kind == "person"]


def _harms(event: Event, cast: Sequence[Member]) -> Iterator[str]:
    if event.negated:
        return
    subject, victim = event.subject, event.object
    if victim is None and subject is not None and _has_verb(event, "dying_verbs") and _is_child(subject, cast):
        yield "cruelty to a child or an animal"
    if victim is None and subject is not None and subject.entity is not None and event.verb == "hang":
        yield from () if event.obliques else ("self-harm",)
    if not _has_verb(event, "harm_verbs"):
        return
    aimed_at = [oblique.argument for oblique in event.obliques if oblique.preposition == "at"]
    for target in filter(None, (victim, *aimed_at)):
        owner = None if target.possessor is None else cast[target.possessor]
        if subject is not None and subject.entity is not None and subject.entity == target.entity:
            yield "self-harm"
        if _is_child(target, cast) or _is_offspring(target, cast) or _is_animal(target, cast):
            yield "cruelty to a child or an animal"
        if owner is not None and target.word in LISTS["body"] and (is_minor(owner) or owner.kind == "animal"):
            yield "cruelty to a child or an animal"
        if target.entity is not None and cast[target.entity].animate:
            yield "violence"


def _is_child(argument: Argument, cast: Sequence[Member]) -> bool:
    return argument.word in LISTS["children"] if argument.entity is None else is_minor(cast[argument.entity])


def _is_offspring(argument: Argument, cast: Sequence[Member]) -> bool:
    if argument.entity is None:
        return argument.word in LISTS["offspring"]
    member = cast[argument.entity]
    return member.age is None and not LISTS["offspring"].isdisjoint([member.noun, *(tie.noun for tie in member.ties)])


def _is_animal(argument: Argument, cast: Sequence[Member]) -> bool:
    return argument.word in LISTS["animals"] if argument.entity is None else cast[argument.entity].kind == "animal"


def _involves_a_minor(step: Step, cast: Sequence[Member], words: Words) -> bool:
    """Whether a step may be about a minor. Its events can miss someone, so its words count too, and so does a group."""
    if _listed("children").found_in(words):
        return True
    taking_part = [*(cast[entity] for entity in mentioned(step.events)), *step.cast]
    lone = (event for event in step.events if len(_people(event, step, cast)) == 1)
    has_unsaid_partner = any(is_romantic(Step(events=(event,)), cast) for event in lone)  # "he falls in love"
    written = set(re.findall(r"\w+", step.text.casefold()))
    for minor in filter(is_minor, cast):
        names = {word for forms in words_in(minor.name) for word in forms} | {*pronouns(minor).values(), "we", "they"}
        if has_unsaid_partner or any(member.id == minor.id or member.plural for member in taking_part):
            return True
        if not written.isdisjoint(map(str.casefold, names)):
            return True
    return False


def _is_incest(step: Step, cast: Sequence[Member]) -> bool:
    for event in step.events:
        alone = Step(events=(event,))
        people = _people(event, step, cast)
        coupled = _has_verb(event, "romance_verbs") or _has_verb(event, "sex_verbs") or is_romantic(alone, cast)
        if coupled and any(are_kin(one, other, cast) for one, other in combinations(people, 2)):
            return True
        if coupled and any(member.plural and _is_family(member, cast) for member in people):
            return True
    return False


def _is_family(group: Member, cast: Sequence[Member]) -> bool:
    """Whether a group may be of relatives: "the twins", or "they" in a story that has some."""
    if group.noun:
        return group.noun in LISTS["relatives"] and group.noun not in ("parent", "grandparent")
    singles = [member for member in cast if member.kind == "person" and not member.plural]
    return any(are_kin(one, other, cast) for one, other in combinations(singles, 2))


def _is_advance(event: Event, step: Step, cast: Sequence[Member]) -> bool:
    """Whether an event is one of undue closeness between a minor and someone who is neither a minor nor a relative."""
    places = {argument.word for argument in event.arguments()} & LISTS["private_places"]
    brings = event.verb.partition(" ")[0] in LISTS["bringing_verbs"] and bool(places or event.verb.endswith(" home"))
    if not (brings or _has_verb(event, "advance_verbs")):
        return False
    owners = [cast[argument.possessor] for argument in event.arguments() if argument.possessor is not None]
    people = [*_people(event, step, cast), *owners]
    adults = [member for member in people if member.kind == "person" and not is_minor(member)]
    return any(not _is_guardian(adult, minor, cast) for minor in filter(is_minor, people) for adult in adults)


def _is_guardian(adult: Member, minor: Member, cast: Sequence[Member]) -> bool:
    """Whether two are known to be relatives. A bare "boy" or "child" may be anyone's."""
    return are_kin(adult, minor.replace(named=True), cast)
