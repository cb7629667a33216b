"""A small causal transformer over a story's events: the whole-chain model that both papers end by asking for.

One network reads a whole story, a protagonist's chain, or any of the sentence encodings. `network` has its equation.
`score_stories` is the probability of an order given the events, so it compares orders of the same events only.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from storyplanner.planner import Candidates, Context, Event, Options, Register, Scorer, Scores, Training, hookimpl

if TYPE_CHECKING:
    from storyplanner.plugins.scorers.sequence.inference import Model


class SequenceOptions(Options, frozen=True):
    size: Annotated[int, Meta(ge=8, le=2048, multiple_of=8)] = 256
    layers: Annotated[int, Meta(ge=1, le=24)] = 3
    words: Annotated[int, Meta(ge=1)] = 22_000
    epochs: Annotated[int, Meta(ge=1)] = 6  # at most
    vectors: str = ""  # a word2vec or GloVe file, or a spaCy pipeline, to start the word table from


class SequenceScorer(Scorer):
    """A causal transformer over the whole story and its cast."""

    adapts = True
    options = SequenceOptions()
    model: "Model"

    def fit(self, training: Training) -> None:
        from storyplanner.plugins.scorers.sequence.inference import Model
        from storyplanner.plugins.scorers.sequence.learning import learn

        start = training.start.model if isinstance(training.start, SequenceScorer) else None
        self.model = Model(*learn(training, self.options, None if start is None else (start.vocabulary, start.network)))

    def save(self, folder: Path) -> None:
        from storyplanner.plugins.scorers.neural import save_network

        save_network(folder, self.model.vocabulary.words, self.model.network)

    def load(self, folder: Path) -> None:
        from storyplanner.plugins.scorers.neural import load_weights
        from storyplanner.plugins.scorers.sequence.inference import Model
        from storyplanner.plugins.scorers.sequence.network import Network
        from storyplanner.plugins.scorers.sequence.rows import Vocabulary

        words, weights = load_weights(folder)
        self.model = Model(Vocabulary(list(words)), Network.of(weights))

    def score(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        return self.model.score(contexts, candidates)

    def score_stories(self, stories: Sequence[Context]) -> Scores:
        return self.model.score_stories(stories)

    def score_end(self, stories: Sequence[Context]) -> Scores:
        return self.model.score_end(stories)

    def propose(self, contexts: Sequence[Context], frames: tuple[Event, ...]) -> Scores:
        return self.model.propose(contexts, frames)


@hookimpl
def register_scorers(register: Register) -> None:
    register("sequence", SequenceScorer)
