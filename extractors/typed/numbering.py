"""Gives a passage other cast ids. A "they" that stands for several characters is replaced with each of them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from storyplanner.planner import Argument, Event, Member, Passage, Tie

Parts = Mapping[int, Sequence[int]]  # the new ids of each member: one, or those of a group's members


def _member(member: Member, parts: Parts) -> Member:
    owner, *others = (None,) if member.owner is None else parts[member.owner]
    ties = [Tie(tie.noun, other) for tie in member.ties for other in parts[tie.other]]
    ties += [Tie(member.noun, other) for other in others if other is not None]
    return member.replace(id=parts[member.id][0], owner=owner, ties=tuple(ties))


def _events(event: Event, parts: Parts, cast: Sequence[Member]) -> Iterator[Event]:
    def each(argument: Argument) -> list[Argument]:
        if argument.possessor is not None:
            argument = argument.replace(possessor=parts[argument.possessor][0])
        if argument.entity is None:
            return [argument]
        members = (cast[id] for id in parts[argument.entity])
        return [argument.replace(word=member.name, entity=member.id, plural=member.plural) for member in members]

    obliques = tuple(oblique.replace(argument=one) for oblique in event.obliques for one in each(oblique.argument))
    sides = ([None] if side is None else each(side) for side in (event.subject, event.object))
    for subject, target in product(*sides):
        yield event.replace(subject=subject, object=target, obliques=obliques)


def _updated(old: Member, new: Member) -> Member:
    """Return a member with what a later text adds. One who was a minor stays one."""
    return old.replace(
        age=old.age if new.age is None else new.age,
        minor=old.minor or new.minor,
        dead=old.dead or new.dead,
        ties=tuple(dict.fromkeys((*old.ties, *new.ties))),
    )


def renumbered(passage: Passage, parts: Parts, cast: Sequence[Member] = ()) -> Passage:
    """Return a passage with other ids, of which the first are those of `cast`. A group's tokens stand for no one."""
    members = [_member(member, parts) for member in passage.cast if len(parts[member.id]) == 1]
    for group in (member for member in passage.cast if len(parts[member.id]) > 1 and member.minor):
        members += [Member(id, "", age=group.age, minor=True) for id in parts[group.id]]
    whole = list(cast)
    for member in sorted(members, key=lambda member: member.id):
        if member.id == len(whole):
            whole.append(member)
        else:
            whole[member.id] = _updated(whole[member.id], member)
    single = {old: new[0] for old, new in parts.items() if len(new) == 1}
    return passage.replace(
        tokens=tuple(t if t.entity is None else t.replace(entity=single.get(t.entity)) for t in passage.tokens),
        events=tuple(one for event in passage.events for one in _events(event, parts, whole)),
        cast=tuple(whole[len(cast) :]),
        changed=tuple(new for old, new in zip(cast, whole, strict=False) if new != old),
    )
