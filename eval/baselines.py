"""The plots that planned ones are measured beside. All go through the planner's own sentence writer."""

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from storyplanner.planner import Argument, Context, Event, Member, Scorer, Story, associations, bind, things

FrameCounts = Mapping[Event, float]  # commonest first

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


def random_events(seed: Story, length: int, frames: FrameCounts, rng: random.Random) -> Plot:
    actors, cast = _actors(seed)
    drawn = rng.choices(list(frames), list(frames.values()), k=length)
    return Plot([bind(frame, [*rng.sample(actors[:2], 2), actors[2]]) for frame in drawn], cast)


def echoes(seed: Story, length: int, frames: FrameCounts, rng: random.Random) -> Plot:
    """Random verbs whose objects are the seed's own nouns."""
    actors, cast = _actors(seed)
    nouns = [word for event in seed.events for word in things(event)] or ["thing"]
    verbs = [event.verb for event in frames if event.object is not None] or ["see"]
    subject = Argument(actors[0].name, actors[0].id)
    return Plot(
        [Event(rng.choice(verbs), subject, Argument(rng.choice(nouns), determiner="the")) for _ in range(length)], cast
    )


def greedy(seed: Story, length: int, frames: FrameCounts, scorer: Scorer) -> Plot:
    """The best-scoring common frame at each step, with no rules."""
    actors, cast = _actors(seed)
    offered = [bind(event, actors) for event in list(frames)[:_GREEDY_FRAMES]]
    context = Context(seed.events, tuple(cast), actors[0].id)
    for _ in range(length):
        context = context.then(offered[int(np.argmax(associations(scorer, [context], [offered])[0]))])
    return Plot(context.events[len(seed.events) :], cast)
