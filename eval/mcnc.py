"""Multiple choice narrative cloze (Granroth-Wilding and Clark 2016): which of five events comes next in a chain?"""

import random
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from storyplanner.eval.questions import Question, QuestionSet
from storyplanner.eval.sampling import at_most, draw, shuffled_in
from storyplanner.planner import Context, Event, Member, Story, masked, mentioned, renumbered

CHOICES = 5
STOP_EVENTS = 10


class Link(NamedTuple):
    """One event of one chain."""

    story: Story
    protagonist: int
    chain: Sequence[Event]
    position: int

    @property
    def event(self) -> Event:
        return self.chain[self.position]


def links(stories: Iterable[Story], stop_events: Collection[str]) -> list[Link]:
    """Return every event of every chain, once the stop events are taken out."""
    found = []
    for story in stories:
        story = story.replace(sentences=())
        for entity, events in story.chains().items():
            chain = [event for event in events if event.predicate_gr(entity) not in stop_events]
            found += [Link(story, entity, chain, position) for position in range(len(chain))]
    return found


def chain_context(link: Link, length: int, rng: random.Random | None = None) -> tuple[Context, dict[int, int]]:
    """Return the events before a link, and the new cast ids. With `rng`, the rest of the cast follows, shuffled."""
    events = link.chain[link.position - length : link.position]
    order = list(dict.fromkeys([link.protagonist, *mentioned(events)]))
    if rng is not None:
        rest = sorted(set(range(len(link.story.cast))).difference(order))
        order += rng.sample(rest, len(rest))
    ids = {old: new for new, old in enumerate(order)}
    cast = renumbered(link.story.cast, order)
    return Context(tuple(masked(event, ids.__getitem__, cast) for event in events), cast, 0), ids


def _strict(answer: Link, confounders: Sequence[Link], length: int) -> tuple[Context, list[Event]]:
    context, _ = chain_context(answer, length)
    someone = len(context.cast)
    cast = (*context.cast, Member(someone, "", "hidden"))

    def hidden(link: Link) -> Event:
        return masked(link.event, lambda entity: 0 if entity == link.protagonist else someone, cast)

    return context.replace(cast=cast), [hidden(link) for link in (answer, *confounders)]


def _paper(answer: Link, confounders: Sequence[Link], length: int, rng: random.Random) -> tuple[Context, list[Event]]:
    context, ids = chain_context(answer, length, rng)
    others = range(1, len(context.cast)) or [0]

    def swapped(link: Link) -> Event:
        strangers = [entity for entity in mentioned([link.event]) if entity != link.protagonist]
        enough = len(strangers) <= len(others)
        stand_ins = rng.sample(others, len(strangers)) if enough else rng.choices(others, k=len(strangers))
        new = {link.protagonist: 0, **dict(zip(strangers, stand_ins, strict=True))}
        return masked(link.event, new.__getitem__, context.cast)

    return context, [masked(answer.event, ids.__getitem__, context.cast), *map(swapped, confounders)]


def mcnc_questions(
    stories: Iterable[Story], stop_events: Collection[str], protocol: str, context: int, count: int, seed: int
) -> QuestionSet:
    """Ask about events that have `context` events before them in their chain.

    Under "paper" a confounder is any event, with its cast swapped for random members of this story's. Under "strict"
    it is another question's answer, and every choice hides who the other cast members are.
    """
    rng = random.Random(seed)
    every = links(stories, stop_events)
    answers = at_most([link for link in every if link.position >= context], count, rng)
    pool, questions = answers if protocol == "strict" else every, []
    for answer in answers:
        chosen = [answer]

        def fits(link: Link, chosen: list[Link] = chosen) -> bool:
            # No two choices share a verb, or a pair that did would be known for confounders.
            foreign = link.story.digest != chosen[0].story.digest
            return foreign and all(link.event.verb != other.event.verb for other in chosen)

        while len(chosen) < CHOICES and (link := draw(pool, fits, rng)) is not None:
            chosen.append(link)
        if len(chosen) == CHOICES:
            before, events = (
                _strict(answer, chosen[1:], context)
                if protocol == "strict"
                else _paper(answer, chosen[1:], context, rng)
            )
            choices, place = shuffled_in((events[0],), [(event,) for event in events[1:]], rng)
            questions.append(Question(answer.story.digest, before, choices, place))
    settings = {"context": context, "seed": seed}
    return QuestionSet(task="mcnc", protocol=protocol, settings=settings, questions=questions)
