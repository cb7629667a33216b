"""MIKOLOV-VERB and MIKOLOV-VERB+ARG: equations 4 and 5 of Granroth-Wilding and Clark (2016).

    s(c) = cosine(sum over j of W[p(e_j)], W[p(c)])

and the same with each event's argument head words added to its verb. W is trained on plain text, not on chains. The
paper's is word2vec on Google News; `vectors` names any word2vec or GloVe file, or a spaCy pipeline. Training only
copies the vectors of the corpus's words, and of the commonest others, into the pack.
"""

from collections.abc import Sequence

from storyplanner.planner import Context, Event, Options, Register, Training, hookimpl
from storyplanner.plugins.scorers.pretrained import pretrained_vectors
from storyplanner.plugins.scorers.vectors import VectorScorer, argument_heads

_COMMONEST = 50_000


class MikolovOptions(Options, frozen=True):
    vectors: str = "en_core_web_lg"


class MikolovVerb(VectorScorer):
    """Similarity of verbs, by pretrained word vectors."""

    options = MikolovOptions()

    def words(self, context: Context, event: Event) -> Sequence[str]:
        return (event.adjective if event.verb == "be" else event.verb.partition(" ")[0],)

    def fit(self, training: Training) -> None:
        words = {
            w for s in training.only("events") for event in s.events for w in self.words(Context((), s.cast), event)
        }
        self.index, self.vectors = pretrained_vectors(self.options.vectors, sorted(words), _COMMONEST)


class MikolovVerbArg(MikolovVerb):
    """Similarity of verbs with their arguments, by pretrained word vectors."""

    def words(self, context: Context, event: Event) -> Sequence[str]:
        return (*super().words(context, event), *filter(None, argument_heads(context, event)))


@hookimpl
def register_scorers(register: Register) -> None:
    register("mikolov-verb", MikolovVerb)
    register("mikolov-verb-arg", MikolovVerbArg)
