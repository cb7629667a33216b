"""Tells which of a text's characters the story has already, and numbers the others after them."""

from collections.abc import Collection, Sequence
from itertools import groupby

from storyplanner.extractors.typed.numbering import Parts
from storyplanner.planner import Event, Member, Tie


def _is_pronoun(member: Member) -> bool:
    return member.person == 3 and not member.named and not member.noun


def _is_same(new: Member, old: Member, owner: int | None) -> bool:
    if new.person != 3 or old.person != 3:
        return (new.person, new.plural) == (old.person, old.plural)
    if new.named:
        words, others = set(new.name.lower().split()), set(old.name.lower().split())
        return words <= others or (old.named and others <= words)
    if new.noun:
        alike = (new.noun == old.noun or new.name == old.name) and (owner is None or old.owner in (owner, None))
        tied = Tie(new.noun, owner) in old.ties if owner is not None else False
        return new.plural == old.plural and (alike or tied)
    return old.animate and new.plural == old.plural and old.gender in (new.gender, "unknown")


def _together(cast: Sequence[Member], before: Sequence[Event], taken: Collection[int]) -> list[int]:
    """Return the last two or more characters who shared a sentence: whom "they" means, if no one is plural."""
    for _, events in groupby(reversed(before), lambda event: (event.verb, event.sentence)):
        ids = dict.fromkeys(id for event in reversed(list(events)) for id in event.entities())
        people = [id for id in ids if cast[id].animate and id not in taken]
        if len(people) > 1 or any(cast[id].plural for id in people):
            return [id for id in people if cast[id].plural][:1] or people
    return []


def _by_what_is_owned(
    found: Sequence[Member], members: Sequence[Member], cast: Sequence[Member]
) -> dict[int, list[int]]:
    """Return who is meant by both words of "her mother", if the story has a mother of someone who could be "her"."""
    parts: dict[int, list[int]] = {}
    for new in found:
        if new.owner is not None and not new.named and _is_pronoun(pronoun := found[new.owner]):
            for old, owner in ((old, cast[old.owner]) for old in members if old.owner is not None):
                if _is_same(new, old, owner.id) and (pronoun.plural or _is_same(pronoun, owner, None)):
                    parts = {new.id: [old.id], pronoun.id: [owner.id]} | parts
    return parts


def match(found: Sequence[Member], cast: Sequence[Member], before: Sequence[Event]) -> Parts:
    """Return the story's ids for each of a text's own members. Of several who fit, the latest to take part is meant."""
    members = [*(cast[entity] for event in reversed(before) for entity in event.entities()), *cast]
    by_name = {member.name: member.id for member in cast if member.named}
    parts = {member.id: [by_name[member.name]] for member in found if member.named and member.name in by_name}
    parts |= _by_what_is_owned(found, members, cast)
    # Whoever "his" means can be named as well: "His son rescues Dick."
    possessives = {m.id for m in found if _is_pronoun(m) and any(other.owner == m.id for other in found)}
    for member in sorted(found, key=lambda m: (not m.named, _is_pronoun(m) and m.id not in possessives)):
        if member.id in parts:
            continue
        taken = {id for own, ids in parts.items() if own not in possessives for id in ids}
        owner = None if member.owner is None else parts.get(member.owner, [len(cast)])[0]
        fitting = [old for old in members if old.id not in taken and _is_same(member, old, owner)]
        if _is_pronoun(member):
            owned = {parts[own][0] for own in possessives if own in parts}
            fitting.sort(key=lambda old: (old.gender != member.gender, old.id in owned))
        if member.name == "they" and (several := _together(cast, before, taken)):
            parts[member.id] = several
        elif fitting:
            parts[member.id] = [fitting[0].id]
    newcomers = [member.id for member in found if member.id not in parts]
    return parts | {own: [id] for id, own in enumerate(newcomers, len(cast))}
