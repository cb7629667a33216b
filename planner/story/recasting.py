"""Moves events from one cast to another."""

from collections.abc import Callable, Iterable, Sequence

from storyplanner.planner.story.records import Argument, Event, Member, Oblique

Rename = Callable[[int], int]


def mentioned(events: Iterable[Event]) -> list[int]:
    """Return the cast ids in some events, possessors included, in order of first appearance."""
    ids = (
        i for event in events for a in event.arguments() for i in (a.entity, a.possessor if a.entity is None else None)
    )
    return [entity for entity in dict.fromkeys(ids) if entity is not None]


def renumbered(cast: Sequence[Member], order: Sequence[int]) -> tuple[Member, ...]:
    """Return the members that `order` lists, numbered in that order, without their mentions."""
    ids = {old: new for new, old in enumerate(order)}
    return tuple(cast[old].replace(id=new, mentions=(), owner=ids.get(cast[old].owner)) for old, new in ids.items())  # type: ignore[arg-type]


def masked(event: Event, rename: Rename, cast: Sequence[Member]) -> Event:
    """Return an event among another cast, with no tense, sentence, quotation or surface form.

    A cast member is written afresh from `cast`, since how the text referred to them would give a confounder away.
    """

    def rebuilt(argument: Argument) -> Argument:
        if argument.entity is not None:
            member = cast[rename(argument.entity)]
            return Argument(member.name, member.id, member.plural)
        owner = None if argument.possessor is None else rename(argument.possessor)
        return Argument(argument.word, None, argument.plural, argument.determiner, owner, "", argument.modifier)

    return Event(
        event.verb,
        None if event.subject is None else rebuilt(event.subject),
        None if event.object is None else rebuilt(event.object),
        tuple([Oblique(oblique.preposition, rebuilt(oblique.argument)) for oblique in event.obliques]),
        event.adjective,
        event.negated,
        event.modality,
        event.clause,
    )


def bind(event: Event, members: Sequence[Member]) -> Event:
    """Return a frame's event with a cast member in each slot."""

    def bound(argument: Argument) -> Argument:
        if argument.entity is not None:
            member = members[argument.entity]
            return Argument(member.name, member.id, member.plural)
        return argument if argument.possessor is None else argument.replace(possessor=members[argument.possessor].id)

    return Event(
        event.verb,
        event.subject and bound(event.subject),
        event.object and bound(event.object),
        tuple([Oblique(oblique.preposition, bound(oblique.argument)) for oblique in event.obliques]),
        event.adjective,
        modality=event.modality,
    )
