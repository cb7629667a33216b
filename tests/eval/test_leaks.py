"""No figure can be lifted by what a scorer is shown, or by stories that it was trained on."""

from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import storyplanner
from storyplanner import Document, Registry, Scorer, StoryplannerError, check_scorer
from storyplanner.extractors.readers import read_documents
from storyplanner.stories import SAMPLES

RELEASED = Path(__file__).parent.parent / "fixtures" / "formats" / "v1"


class Peeking(Scorer):
    """Learns nothing, but counts the bigrams of the batch that it is handed."""

    def score(self, contexts, candidates):
        pairs = Counter(pair for context in contexts for pair in pairwise(event.verb for event in context.events))
        return [
            np.array([sum(pairs[last.verb, event.verb] for last in context.events[-1:]) for event in events], float)
            for context, events in zip(contexts, candidates, strict=True)
        ]


@pytest.fixture(scope="module")
def registry():
    registry = Registry()
    registry.add("scorer", "peeking", Peeking)
    return registry


def test_a_scorer_cannot_read_answers_off_its_batch(corpus, registry):
    pack = storyplanner.open_pack("films", registry)
    asked = storyplanner.questions("mcnc", corpus, pack, context=2)
    assert storyplanner.evaluate(asked, pack, "peeking")["peeking"].accuracy < 30


def test_the_check_catches_it(registry):
    assert "'peeking' scores a candidate" in check_scorer("peeking", registry)["batch independence"]


@pytest.mark.parametrize(
    "edit", [lambda text: f"{text}[1]", lambda text: text.replace("'", "’").replace(". ", ".[2] ")]
)
@pytest.mark.parametrize("edited_first", [False, True])
def test_a_training_story_is_known_once_cleaned(tmp_path, edit, edited_first):
    clean = list(read_documents([SAMPLES]))[:6]
    copies = [clean, [Document(id, edit(text)) for id, text in clean]]
    trained, asked = copies[::-1] if edited_first else copies
    pack = storyplanner.train(trained, tmp_path / "pack", "bigram")
    storyplanner.questions("ordering", asked, pack).save(tmp_path / "questions.json")
    with pytest.raises(StoryplannerError, match="trained on 6 of these"):
        storyplanner.evaluate(storyplanner.questions("ordering", tmp_path / "questions.json"), pack)


def test_a_released_pack_still_refuses_its_stories():
    asked = storyplanner.questions("ordering", RELEASED / "corpus", RELEASED / "pack")
    with pytest.raises(StoryplannerError, match="--allow-seen"):
        storyplanner.evaluate(asked, RELEASED / "pack")
