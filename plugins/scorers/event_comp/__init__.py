"""EVENT-COMP: equations 7 and 8 of Granroth-Wilding and Clark (2016).

    s(c) = 1/n * sum over j of coh(c, e_j)

coh is a network that composes each event's predicate-GR and argument vectors, then judges whether two events are
from one chain. It starts from word2vec's vectors and stacked denoising autoencoders, trains the event composition
alone, and then everything. `architecture=paper` has the paper's layers. The default's are narrower, and its pair
layers also see the product of the two events. Both train with Adam in place of SGD. One half is taken from s(c), so
that the score after an empty chain is 0.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from msgspec import Meta

from storyplanner.planner import Candidates, ChainScorer, Context, Event, Options, Register, Scores, Training, hookimpl
from storyplanner.plugins.scorers.tables import Array, pair_up, split_rows
from storyplanner.plugins.scorers.vectors import VectorScorer
from storyplanner.plugins.scorers.word2vec import event_words

if TYPE_CHECKING:
    from storyplanner.plugins.scorers.event_comp.network import Network


class EventCompOptions(Options, frozen=True):
    architecture: Literal["product", "paper"] = "product"
    autoencoder_epochs: Annotated[float, Meta(ge=0)] = 0.25
    frozen_epochs: Annotated[float, Meta(ge=0)] = 0.5  # of the event composition alone
    epochs: Annotated[int, Meta(ge=0)] = 5  # of the full network


class EventComp(ChainScorer):
    """A neural network that judges whether two events belong to one chain."""

    ordered = False
    requires = ("word2vec",)
    options = EventCompOptions()
    index: dict[str, int]
    network: "Network"

    def rows(self, context: Context, events: Sequence[Event]) -> list[list[int]]:
        """Return each event's four word numbers. The last number is the zero vector of empty and unseen words."""
        get, unknown = self.index.get, len(self.index)
        return [[get(word, unknown) for word in event_words(context, event)] for event in events]

    def fit(self, training: Training) -> None:
        from storyplanner.plugins.scorers.event_comp.learning import learn

        word2vec = self.others["word2vec"]
        assert isinstance(word2vec, VectorScorer)
        self.index = word2vec.index
        self.network = learn(training, word2vec.vectors, self.rows, self.options)

    def score_chains(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        before = [row for context in contexts for row in self.rows(context, context.events)]
        offered = [row for context, its in zip(contexts, candidates, strict=True) for row in self.rows(context, its)]
        event, candidate = pair_up([context.events for context in contexts], candidates)
        rows: Array = np.array(before + offered, dtype=np.int64).reshape(-1, 4)
        coherence = self.network.coherence(rows, event, candidate + len(before))
        counts = np.bincount(candidate, minlength=len(offered))
        return split_rows(np.bincount(candidate, coherence - 0.5, len(offered)) / np.maximum(counts, 1), candidates)

    def save(self, folder: Path) -> None:
        from storyplanner.plugins.scorers.neural import save_network

        save_network(folder, self.index, self.network)

    def load(self, folder: Path) -> None:
        from storyplanner.plugins.scorers.event_comp.network import Network
        from storyplanner.plugins.scorers.neural import load_weights

        self.index, weights = load_weights(folder)
        self.network = Network(weights["words.weight"], self.options.architecture)
        self.network.load_state_dict(weights)


@hookimpl
def register_scorers(register: Register) -> None:
    register("event-comp", EventComp)
