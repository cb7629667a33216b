"""WORD2VEC-PRED and WORD2VEC-PRED+ARG: equation 6 of Granroth-Wilding and Clark (2016).

    s(c) = cosine(sum over j of v(e_j), v(c)),  v(e) = W[p(e):d(e)] + W[arg:a0(e)] + W[arg:a1(e)] + W[arg:a2(e)]

W is a skip-gram model with hierarchical softmax, trained with each chain as a sentence. The paper's vectors have 300
dimensions and aren't centred; `size=300,centre=false` gives those.
"""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta

from storyplanner.planner import Context, Event, Options, Register, Training, hookimpl, track
from storyplanner.plugins.scorers.vectors import VectorScorer, argument_heads

_TOKENS_PER_COUNT = 400_000  # the count threshold rises by one for each of these, up to `min_count`


class PredOptions(Options, frozen=True):
    size: Annotated[int, Meta(ge=1, le=2000)] = 128
    window: Annotated[int, Meta(ge=1)] = 5
    epochs: Annotated[int, Meta(ge=1)] = 5
    min_count: Annotated[int, Meta(ge=1)] = 5
    sample: Annotated[float, Meta(ge=0)] = 1e-4
    centre: bool = True


class Word2VecPred(VectorScorer):
    """Skip-gram vectors of predicate-GRs."""

    options = PredOptions()

    def fit(self, training: Training) -> None:
        from gensim.models import Word2Vec
        from gensim.models.word2vec import LineSentence

        options, tokens = self.options, 0
        with tempfile.TemporaryDirectory(dir=training.scratch) as folder:
            file = Path(folder) / "chains.txt"  # read once for each epoch, in place of decoding the corpus again
            with file.open("w", encoding="utf-8") as stream:
                for story in track(training.only("events"), "Writing chains", unit="stories"):
                    for entity, chain in story.chains().items():
                        context = Context((), story.cast, entity)
                        words = [word for event in chain for word in self.words(context, event) if word]
                        tokens += len(words)
                        print(*words, file=stream)
            self.index, self.vectors = {}, np.zeros((0, options.size), np.float32)
            if tokens < 10:
                return
            sentences = LineSentence(str(file))  # which splits a line that is too long for gensim
            model = Word2Vec(
                vector_size=options.size,
                window=options.window,
                min_count=min(options.min_count, 1 + tokens // _TOKENS_PER_COUNT),
                sample=max(options.sample, 100 / tokens) if options.sample and tokens > 200 else 0,
                sg=1,
                hs=1,
                negative=0,
                workers=1,  # more would make it irreproducible
                seed=training.random_seed,
            )
            model.build_vocab(sentences)
            rates = np.linspace(0.025, 0.0001, options.epochs + 1)
            for epoch in track(range(options.epochs if len(model.wv) > 1 else 0), self.spec, unit="epochs"):
                model.train(
                    sentences,
                    total_examples=model.corpus_count,
                    epochs=1,
                    start_alpha=rates[epoch],
                    end_alpha=rates[epoch + 1],
                )
        counts = [model.wv.get_vecattr(word, "count") for word in model.wv.index_to_key]
        centre = np.average(model.wv.vectors, axis=0, weights=counts) if options.centre else 0
        self.index, self.vectors = dict(model.wv.key_to_index), (model.wv.vectors - centre).astype(np.float32)


class PredArgOptions(PredOptions, frozen=True):
    window: Annotated[int, Meta(ge=1)] = 15


class Word2VecPredArg(Word2VecPred):
    """Skip-gram vectors of predicate-GRs and their arguments' head words."""

    options = PredArgOptions()

    def words(self, context: Context, event: Event) -> Sequence[str]:
        return event_words(context, event)


def event_words(context: Context, event: Event) -> list[str]:
    """Return the predicate-GR and the three argument tokens, each empty where the event has no such argument."""
    heads = argument_heads(context, event)
    return [event.predicate_gr(context.focus), *[head and f"arg:{head.replace(' ', '+')}" for head in heads]]


@hookimpl
def register_scorers(register: Register) -> None:
    register("word2vec-pred", Word2VecPred)
    register("word2vec", Word2VecPredArg)
