"""The questions that a blend's planning weights are fitted on: which event, with which cast, comes next in a story?"""

import random
from collections.abc import Iterable

from storyplanner.eval.questions import Question, QuestionSet
from storyplanner.eval.sampling import at_most, draw, shuffled_in
from storyplanner.planner import Context, Event, Story, masked, mentioned, renumbered

_CONFOUNDERS = 7
_LONGEST_CONTEXT = 12


def _plain(story: Story, event: Event) -> bool:
    entities = event.entities()
    return bool(entities) and all(story.cast[e].animate for e in entities) and not (event.quoted or event.clause)


def planning_questions(stories: Iterable[Story], count: int, seed: int) -> QuestionSet:
    """As in planning, no choice repeats a verb of the context, and every choice is among the same few characters."""
    rng, questions = random.Random(seed), []
    pool = [(story, index) for story in stories for index, event in enumerate(story.events) if _plain(story, event)]
    for story, index in at_most([(story, index) for story, index in pool if index], count, rng):
        before, answer = story.events[max(index - rng.randint(1, _LONGEST_CONTEXT), 0) : index], story.events[index]
        verbs = {event.verb for event in before}
        if answer.verb in verbs or not set(mentioned([answer])) <= set(mentioned(before)):
            continue
        order = mentioned([*before, answer])
        cast, ids = renumbered(story.cast, order), {old: new for new, old in enumerate(order)}
        actors = [ids[entity] for entity in answer.entities()]
        actors += [member.id for member in reversed(cast) if member.animate and member.id not in actors]
        verbs.add(answer.verb)

        def fits(
            other: tuple[Story, int], verbs: set[str] = verbs, story: Story = story, parts: int = len(actors)
        ) -> bool:
            event = other[0].events[other[1]]
            return other[0] is not story and event.verb not in verbs and len(mentioned([event])) <= parts

        drawn = [other[0].events[other[1]] for _ in range(_CONFOUNDERS) if (other := draw(pool, fits, rng))]
        if len(drawn) == _CONFOUNDERS:
            confounders = []
            for event in drawn:
                stand_ins = actors if rng.random() < 0.7 else rng.sample(actors, len(actors))
                confounders.append(
                    (masked(event, dict(zip(mentioned([event]), stand_ins, strict=False)).__getitem__, cast),)
                )
            events = tuple(masked(event, ids.__getitem__, cast) for event in before)
            context = Context(events, cast, progress=index / (len(story.events) - 1))
            choices = shuffled_in((masked(answer, ids.__getitem__, cast),), confounders, rng)
            questions.append(Question(story.digest, context, *choices))
    return QuestionSet(task="planning", questions=questions)


def ending_questions(stories: Iterable[Story], count: int, seed: int) -> QuestionSet:
    """Which of two stretches of one story, of the same length, is its last?"""
    rng, questions = random.Random(seed), []
    for story in at_most(list(stories), count, rng):
        events = [event for event in story.events if _plain(story, event)]
        if len(events) > 2:
            length = min(_LONGEST_CONTEXT, len(events) // 2)
            start = rng.randrange(len(events) - length)
            last, other = (tuple(masked(e, int, story.cast) for e in events[at:][:length]) for at in (-length, start))
            questions.append(Question(story.digest, Context(cast=story.cast), *shuffled_in(last, [other], rng)))
    return QuestionSet(task="planning", protocol="end", questions=questions)
