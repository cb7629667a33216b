"""The plots that planned ones are measured beside. All go through the planner's own sentence writer."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyplanner.planner import Argument, Context, Event, Inventory, Member, Scorer, Story, associations, bind, things

_GREEDY_FRAMES = 1000


class Plot(NamedTuple):
    """The events after a seed, and the whole cast."""

    events: Sequence[Event]
    cast: Sequence[Member]


def _actors(seed: Story) -> tuple[list[Member], list[Member]]:
    """Return three characters to fill any frame, and the cast with whoever had to be added for that."""
    cast = list(seed.cast)
    actors = [cast[i] for i in dict.fromkeys(i for event in seed.events for i in event.entities()) if cast[i].animate]
    for noun in ("stranger", "friend", "neighbour")[len(actors) :]:
        cast.append(Member(len(cast), noun, noun=noun))
        actors.append(cast[-1])
    return actors[:3], cast


def random_events(seed: Story, length: int, inventory: Inventory, rng: random.Random) -> Plot:
    actors, cast = _actors(seed)
    frames = rng.choices(inventory.frames, inventory.column("count").tolist(), k=length)
    return Plot([bind(frame.event, [*rng.sample(actors[:2], 2), actors[2]]) for frame in frames], cast)


def echoes(seed: Story, length: int, inventory: Inventory, rng: random.Random) -> Plot:
    """Random verbs whose objects are the seed's own nouns."""
    actors, cast = _actors(seed)
    nouns = [word for event in seed.events for word in things(event)] or ["thing"]
    verbs = [event.verb for event in inventory.events if event.object is not None] or ["see"]
    subject = Argument(actors[0].name, actors[0].id)
    return Plot(
        [Event(rng.choice(verbs), subject, Argument(rng.choice(nouns), determiner="the")) for _ in range(length)], cast
    )


def greedy(seed: Story, length: int, inventory: Inventory, scorer: Scorer) -> Plot:
    """The best-scoring common frame at each step, with no rules."""
    actors, cast = _actors(seed)
    offered = [bind(event, actors) for event in inventory.events[:_GREEDY_FRAMES]]
    context = Context(seed.events, tuple(cast), actors[0].id)
    for _ in range(length):
        context = context.then(offered[int(np.argmax(associations(scorer, [context], [offered])[0]))])
    return Plot(context.events[len(seed.events) :], cast)
