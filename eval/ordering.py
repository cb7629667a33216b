"""Event ordering (Manshadi et al. 2008): is a story's own order likelier than a shuffle of it?"""

import random
from collections.abc import Iterable

from storyplanner.eval.questions import Question, QuestionSet
from storyplanner.eval.sampling import at_most, shuffled_in
from storyplanner.planner import Context, Story, token


def ordering_questions(stories: Iterable[Story], encoding: str, count: int, seed: int) -> QuestionSet:
    """Ask once about each story that has two different tokens, so that a shuffle can differ from it."""
    rng, questions = random.Random(seed), []
    encoded = [(story.digest, Context.encoded(story, encoding)) for story in stories]
    varied = [(digest, whole) for digest, whole in encoded if len(set(whole.tokens(encoding))) > 1]
    for digest, whole in at_most(varied, count, rng):
        shuffle = list(whole.events)
        while [token(event, encoding) for event in shuffle] == whole.tokens(encoding):
            rng.shuffle(shuffle)
        questions.append(Question(digest, whole.first(0), *shuffled_in(whole.events, [tuple(shuffle)], rng)))
    return QuestionSet(task="ordering", encoding=encoding, settings={"seed": seed}, questions=questions)
