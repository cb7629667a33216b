"""Training data: the corpus as integer rows in memory-mapped files, and random batches of windows onto it."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from storyplanner.planner import SENTENCE_ENCODINGS, Story, encode, track
from storyplanner.plugins.scorers.sequence import rows as r
from storyplanner.plugins.scorers.sequence.network import Batch, progress_step
from storyplanner.plugins.scorers.tables import Array, Numbering

WINDOWS = {"story": 32, "chain": 16}
ENCODED_WINDOW = 64
TOKENS = 1024  # in a batch

_MOST_MEMBERS = 48
_STOP_EVENTS = 10
# How much of each view one epoch goes through.
_SHARES = {"story": 0.6, "chain": 1.0, "verb-patient": 0.9}
_OTHER_SHARE = 0.06
_ENTITY_FIELDS = [
    r.VERB_FIELDS + slot * r.SLOT_FIELDS + field for slot in range(r.SLOTS) for field in (r.ENTITY, r.OWNER)
]


def count_words(stories: Iterable[Story]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for story in track(stories, "Counting words", unit="stories"):
        counts.update([word for event in story.events for word in r.event_words(event)])
        counts.update([member.noun for member in story.cast])
        counts.update([word.lemma for row in story.sentences for word in (row.verb, row.patient) if word])
    del counts[""]
    return counts


@dataclass
class Window:
    """A batch, with which of its events are real and which end their story."""

    batch: Batch
    real: torch.Tensor
    last: torch.Tensor


class Dataset:
    def __init__(self, stories: Iterable[Story], vocabulary: r.Vocabulary, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.written = 0
        # Each sequence: its start in `links`, its length, its story's first member and their number, and its focus.
        sequences = {view: array("q") for view in r.VIEWS}
        links, predicates, places, members = array("I"), array("i"), array("f"), array("i")
        numbering = Numbering()
        with (folder / "rows").open("wb") as stream:

            def write(rows: list[list[int]]) -> range:
                stream.write(np.array(rows, dtype=np.int32).tobytes())
                self.written += len(rows)
                return range(self.written - len(rows), self.written)

            def add(
                view: str, at: Iterable[int], where: Iterable[float], focus: int, names: Iterable[int] = ()
            ) -> None:
                start = len(links)
                links.extend(at)
                places.extend(where)
                predicates.extend(names or [-1] * (len(links) - start))
                if len(links) - start > (view != "story"):
                    sequences[view].extend((start, len(links) - start, first_member, cast_size, focus))

            for number, story in enumerate(track(stories, "Encoding", unit="stories")):
                first_member, cast_size = len(members) // 3, len(story.cast)
                for member in story.cast:
                    members.extend(vocabulary.member(member))
                events = story.events
                at = dict(zip(map(id, events), write([vocabulary.event(event) for event in events]), strict=True))
                place = dict(zip(map(id, events), _places(len(events)), strict=True))
                told = [id(e) for index, e in enumerate(events) if not (index and e.shares_verb(events[index - 1]))]
                add("story", map(at.__getitem__, told), _places(len(told)), -1)
                for entity, chain in story.chains().items():
                    names = [numbering[event.predicate_gr(entity)] for event in chain]
                    add("chain", [at[id(e)] for e in chain], [place[id(e)] for e in chain], entity, names)
                minor = list(SENTENCE_ENCODINGS)[1:]
                for view in ("verb-patient", minor[number % len(minor)]):
                    bare = encode(story, view)
                    add(view, write([vocabulary.event(event, encoded=True) for event in bare]), _places(len(bare)), 0)
        self.rows = np.memmap(folder / "rows", np.int32, "r").reshape(-1, r.WIDTH) if self.written else np.zeros(0)
        self.links, self.places = np.asarray(links), np.asarray(places)
        self.members = np.append(np.asarray(members), [0, -1, -1]).reshape(-1, 3)
        self.sequences = {view: np.asarray(found).reshape(-1, 5) for view, found in sequences.items() if found}
        named = np.asarray(predicates)
        self.common = np.isin(named, np.argsort(-np.bincount(named[named >= 0]), kind="stable")[:_STOP_EVENTS])

    def plan(self, rng: np.random.Generator) -> list[tuple[str, Array, bool]]:
        """Return one epoch's batches: a view, its windows as rows like `sequences`', and whether to thin them."""
        batches = []
        for view, sequences in self.sequences.items():
            width = WINDOWS.get(view, ENCODED_WINDOW)
            # Cut at a random phase, so that windows start anywhere and every event is in one.
            phase = np.where(sequences[:, 1] > width, rng.integers(width, size=len(sequences)), 0)
            pieces = -(-(sequences[:, 1] + phase) // width)
            owner = np.repeat(np.arange(len(sequences)), pieces)
            offset = (np.arange(len(owner)) - np.repeat(np.cumsum(pieces) - pieces, pieces)) * width - phase[owner]
            windows = sequences[owner]
            windows[:, 0] += np.maximum(offset, 0)
            windows[:, 1] = np.minimum(offset + width, windows[:, 1]) - np.maximum(offset, 0)
            share = _SHARES.get(view, _OTHER_SHARE * (len(SENTENCE_ENCODINGS) - 1))
            windows = windows[(rng.random(len(windows)) < share) | (len(windows) < 200)]
            windows = windows[np.argsort(windows[:, 1] + 3 * rng.random(len(windows)))]
            cuts = np.flatnonzero(np.diff(np.cumsum(windows[:, 1]) // TOKENS)) + 1
            batches += [
                (view, part, view == "chain" and rng.random() < 0.7) for part in np.split(windows, cuts) if len(part)
            ]
        return [batches[index] for index in rng.permutation(len(batches))]

    def window(self, view: str, windows: Array, thinned: bool, device: torch.device) -> Window:
        """Gather a batch. Thinning takes out the commonest predicate-GRs, so that the model survives missing events."""
        start, length, first_member, cast_size, focus = windows.T
        steps = np.arange(length.max())
        at, real = start[:, None] + np.minimum(steps, length[:, None] - 1), steps < length[:, None]
        if thinned and (real & ~self.common[at]).any():
            real &= ~self.common[at]
            order = np.argsort(~real, axis=1, kind="stable")[:, : real.sum(axis=1).max()]
            at, real = np.take_along_axis(at, order, 1), np.take_along_axis(real, order, 1)
        events = self.rows[self.links[at]].astype(np.int64) * real[..., None]
        entities = events[..., _ENTITY_FIELDS]
        events[..., _ENTITY_FIELDS] = np.where(real[..., None] & (entities >= 0), entities % _MOST_MEMBERS, -1)
        ids = np.arange(np.clip(cast_size.max(), 1, _MOST_MEMBERS) if view in WINDOWS else 1)
        cast = self.members[np.where(ids < cast_size[:, None], first_member[:, None] + ids, -1)].astype(np.int64)
        focus = np.where(focus >= 0, focus % _MOST_MEMBERS, -1)
        rows, members, protagonist, places, mask = (
            torch.from_numpy(values).to(device) for values in (events, cast, focus, self.places[at], real)
        )
        times = torch.arange(rows.shape[1], device=device).expand(len(rows), -1)
        batch = Batch(r.VIEWS[view], rows, members, protagonist, rows, times, progress_step(places))
        return Window(batch, mask, places >= 1)

    def windows(self, plan: Iterable[tuple[str, Array, bool]], device: torch.device) -> Iterator[Window]:
        return (self.window(*item, device) for item in plan)


def _places(count: int) -> list[float]:
    return [index / (count - 1) for index in range(count)] if count > 1 else [1.0] * count
