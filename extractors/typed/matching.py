"""Tells which of a text's characters the story has already, and numbers the others after them."""

from collections.abc import Mapping, Sequence

from storyplanner.planner import Argument, Event, Member


def _is_same(new: Member, old: Member, owner: int | None) -> bool:
    if new.person != 3 or old.person != 3:
        return (new.person, new.plural) == (old.person, old.plural)
    if new.named:
        words, others = set(new.name.lower().split()), set(old.name.lower().split())
        return words <= others or (old.named and others <= words)
    if new.noun:
        return new.noun == old.noun and new.plural == old.plural and (owner is None or old.owner in (owner, None))
    return old.animate and new.plural == old.plural and old.gender in (new.gender, "unknown")


def match(found: Sequence[Member], cast: Sequence[Member], before: Sequence[Event]) -> dict[int, int]:
    """Return the story's id for each of a text's own members. Of several who fit, the latest to take part is meant."""
    latest = [cast[entity] for event in reversed(before) for entity in event.entities()]
    by_name = {member.name: member.id for member in cast if member.named}
    ids = {member.id: by_name[member.name] for member in found if member.name in by_name}
    for member in sorted(found, key=lambda member: not member.named):
        owner = None if member.owner is None else ids.get(member.owner, len(cast))
        free = (old for old in (*latest, *cast) if old.id not in ids.values())
        if member.id not in ids and (same := next((old for old in free if _is_same(member, old, owner)), None)):
            ids[member.id] = same.id
    newcomers = [member.id for member in found if member.id not in ids]
    return ids | {own: id for id, own in enumerate(newcomers, len(cast))}


def renumbered_member(member: Member, ids: Mapping[int, int]) -> Member:
    return member.replace(
        id=ids[member.id],
        owner=None if member.owner is None else ids[member.owner],
        ties=tuple(tie.replace(other=ids[tie.other]) for tie in member.ties),
    )


def renumbered_event(event: Event, ids: Mapping[int, int], cast: Sequence[Member]) -> Event:
    def moved(argument: Argument) -> Argument:
        if argument.possessor is not None:
            argument = argument.replace(possessor=ids[argument.possessor])
        if argument.entity is None:
            return argument
        member = cast[ids[argument.entity]]
        return argument.replace(word=member.name, entity=member.id, plural=member.plural)

    return event.replace(
        subject=event.subject and moved(event.subject),
        object=event.object and moved(event.object),
        obliques=tuple(oblique.replace(argument=moved(oblique.argument)) for oblique in event.obliques),
    )
