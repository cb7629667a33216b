"""Event prediction (Manshadi et al. 2008): does a story end with its own last event, or with another's?"""

import random
from collections.abc import Iterable

from storyplanner.eval.questions import Question, QuestionSet
from storyplanner.eval.sampling import at_most, draw, shuffled_in
from storyplanner.planner import Context, Event, Story, token


def prediction_questions(stories: Iterable[Story], protocol: str, encoding: str, count: int, seed: int) -> QuestionSet:
    """Under "paper" the confounder is any event of another story. Under "strict" it is another story's last."""
    rng, questions = random.Random(seed), []
    encoded = [(story.digest, Context.encoded(story, encoding)) for story in stories]
    long = [(digest, whole) for digest, whole in encoded if len(whole.events) > 1]
    pool = [
        (digest, e) for digest, whole in long for e in (whole.events[-1:] if protocol == "strict" else whole.events)
    ]
    for digest, whole in at_most(long, count, rng):
        last = whole.events[-1]

        def fits(other: tuple[int, Event], digest: int = digest, last: Event = last) -> bool:
            return other[0] != digest and token(other[1], encoding) != token(last, encoding)

        if (confounder := draw(pool, fits, rng)) is not None:
            before = whole.first(len(whole.events) - 1)
            questions.append(Question(digest, before, *shuffled_in((last,), [(confounder[1],)], rng)))
    settings = {"seed": seed}
    return QuestionSet(task="prediction", protocol=protocol, encoding=encoding, settings=settings, questions=questions)
