"""Controls: short cuts that know nothing of what follows what. A scorer has learned something only if it beats them."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from storyplanner.planner import (
    Candidates,
    Context,
    Event,
    Register,
    Scorer,
    Scores,
    Training,
    encode,
    hookimpl,
    token,
)
from storyplanner.plugins.scorers.tables import load_tables, save_tables

_MOST_WORDS = 40_000


class _Simple(Scorer):
    ordered = False

    def value(self, context: Context, event: Event) -> float:
        return 0.0

    def score(self, contexts: Sequence[Context], candidates: Candidates) -> Sequence[Scores]:
        return [
            np.array([self.value(context, event) for event in events], dtype=float)
            for context, events in zip(contexts, candidates, strict=True)
        ]


class Chance(_Simple):
    """Gives every choice the same score."""

    controls = ("mcnc", "ordering", "prediction", "cloze", "story-cloze")


class Repeat(_Simple):
    """Prefers a predicate that the context already has."""

    controls = ("mcnc", "prediction", "cloze")

    def value(self, context: Context, event: Event) -> float:
        return math.log1p(sum(e.verb == event.verb and e.adjective == event.adjective for e in context.events))


class Overlap(_Simple):
    """Prefers cast members, other than the protagonist, who are in the context."""

    controls = ("mcnc", "story-cloze")

    def value(self, context: Context, event: Event) -> float:
        others = [entity for entity in event.entities() if entity != context.focus]
        return sum(1 if any(e.role(entity) for e in context.events) else -0.25 for entity in others)


class _Table(_Simple):
    """A number for each of the commonest words."""

    values: Mapping[str, float]

    def save(self, folder: Path) -> None:
        save_tables(folder / "values.npz", self.values, values=np.array(list(self.values.values()), np.float16))

    def load(self, folder: Path) -> None:
        index, arrays = load_tables(folder / "values.npz")
        self.values = dict(zip(index, arrays["values"].tolist(), strict=True))

    def _sum(self, event: Event) -> float:
        return sum(self.values.get(word, 0.0) for word in _words(event))


def _words(event: Event) -> list[str]:
    verb, patient = event.verb.partition(" ")[0], event.object
    words = [f"lemma {verb}", f"verb {event.surface or verb}"]
    return words if patient is None else [*words, f"patient {patient.surface or patient.word}"]


def _placed(training: Training) -> Iterable[tuple[str, float]]:
    """Yield each main verb and patient with its place in its story, from 0 to 1."""
    for story in training.only("sentences"):
        events = encode(story, "verb-patient")
        for index, event in enumerate(events if len(events) > 1 else ()):
            yield from ((word, index / (len(events) - 1)) for word in _words(event))


class Frequency(_Table):
    """Prefers what was commonest in training."""

    controls = ("mcnc", "prediction", "cloze", "story-cloze")

    def fit(self, training: Training) -> None:
        encodings = ("predicate-gr", "verb-patient", "verb")
        counts = Counter(chain.from_iterable(words for name in encodings for words in training.sequences(name)))
        self.values = {word: math.log1p(count) for word, count in counts.most_common(_MOST_WORDS)}

    def value(self, context: Context, event: Event) -> float:
        return self.values.get(token(event, context.encoding or "predicate-gr", context.focus), 0.0)


class Position(_Table):
    """Knows only each word's mean position in stories."""

    controls = ("ordering",)
    ordered = True

    def fit(self, training: Training) -> None:
        counts: Counter[str] = Counter()
        sums: dict[str, float] = {}
        for word, place in _placed(training):
            counts[word] += 1
            sums[word] = sums.get(word, 0.0) + place - 0.5
        self.values = {word: sums[word] / (count + 20) for word, count in counts.most_common(_MOST_WORDS)}

    def value(self, context: Context, event: Event) -> float:
        return 0.0 if context.progress is None else (context.progress - 0.5) * self._sum(event)

    def score_stories(self, stories: Sequence[Context]) -> Scores:
        return np.array(
            [np.linspace(-0.5, 0.5, len(s.events)) @ np.array([*map(self._sum, s.events)]) for s in stories]
        )


class Ending(_Table):
    """Knows only how often each word ends a story."""

    controls = ("prediction", "story-cloze")

    def fit(self, training: Training) -> None:
        counts: Counter[str] = Counter()
        last: Counter[str] = Counter()
        for word, place in _placed(training):
            counts[word] += 1
            last[word] += place == 1
        rate = (last.total() + 1) / (counts.total() + 1)
        self.values = {w: math.log((last[w] + 3) / (count * rate + 3)) for w, count in counts.most_common(_MOST_WORDS)}

    def score_end(self, stories: Sequence[Context]) -> Scores:
        return np.array([self._sum(story.events[-1]) if story.events else 0.0 for story in stories])


@hookimpl
def register_scorers(register: Register) -> None:
    for control in (Chance, Frequency, Repeat, Overlap, Position, Ending):
        register(control.__name__.lower(), control)
