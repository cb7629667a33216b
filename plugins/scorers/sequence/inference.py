"""Answers the scorer contract's questions with a trained network, in batches of like size."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import torch
from torch import Tensor

from storyplanner.planner import Candidates, Context, Event, Scores
from storyplanner.plugins.scorers.sequence import rows as r
from storyplanner.plugins.scorers.sequence.dataset import ENCODED_WINDOW, WINDOWS
from storyplanner.plugins.scorers.sequence.network import Batch, Network, progress_step

_ROWS_AT_ONCE = 3000
_REMEMBERED = 100_000
_PADDING = r.Vocabulary([]).event(Event(""))
_WIDTHS = [WINDOWS.get(view, ENCODED_WINDOW) for view in r.VIEWS]


def _padded(groups: Sequence[Sequence[Sequence[int]]], filler: Sequence[int], least: int = 0) -> Tensor:
    longest = max(least, *map(len, groups))
    rows = [[*group, *[filler] * (longest - len(group))] for group in groups]
    return torch.from_numpy(np.array(rows, dtype=np.int64).reshape(len(groups), longest, len(filler)))


class Model:
    def __init__(self, vocabulary: r.Vocabulary, network: Network) -> None:
        self.vocabulary, self.network = vocabulary, network
        self._rows: dict[tuple[Event, bool], list[int]] = {}
        self._frames: tuple[tuple[Event, ...], Tensor, Tensor, Tensor] | None = None

    def _row(self, event: Event, encoded: bool) -> list[int]:
        if (row := self._rows.get((event, encoded))) is None:
            if len(self._rows) > _REMEMBERED:
                self._rows.clear()
            row = self._rows[event, encoded] = self.vocabulary.event(event, encoded)
        return row

    def _batches(
        self, contexts: Sequence[Context], candidates: Candidates | None = None
    ) -> Iterator[tuple[list[int], Batch]]:
        """Yield the positions of some contexts, and their batch. A long context is cut to the window of training."""
        views = [r.view_of(context) for context in contexts]
        seen = [
            (context.chain() if view == r.VIEWS["chain"] else context.events)[-_WIDTHS[view] :]
            for context, view in zip(contexts, views, strict=True)
        ]
        offered = candidates or [()] * len(contexts)
        order = sorted(range(len(contexts)), key=lambda index: (views[index], len(seen[index]), len(offered[index])))
        for view, group in groupby(order, views.__getitem__):
            indices = list(group)
            size = max(_ROWS_AT_ONCE // max(len(seen[i]) + len(offered[i]) + 1 for i in indices), 1)
            for part in (indices[start : start + size] for start in range(0, len(indices), size)):
                events = _padded([[self._row(event, view > 1) for event in seen[i]] for i in part], _PADDING, 1)
                targets = _padded([[self._row(event, view > 1) for event in offered[i]] for i in part], _PADDING, 1)
                cast = _padded([list(map(self.vocabulary.member, contexts[i].cast)) for i in part], (0, -1, -1), 1)
                focus = torch.tensor([-1 if contexts[i].focus is None else contexts[i].focus for i in part])
                times = torch.tensor([len(seen[i]) for i in part])[:, None].expand(-1, targets.shape[1])
                given = torch.tensor([-1.0 if contexts[i].progress is None else contexts[i].progress for i in part])
                progress = (progress_step(given) * (given >= 0))[:, None].expand_as(times)
                yield part, Batch(view, events, cast, focus, targets, times, progress)

    def _last_states(self, batch: Batch) -> Tensor:
        return self.network.read(batch)[0][torch.arange(len(batch.times)), batch.times[:, 0]]

    @torch.inference_mode()
    def score(self, contexts: Sequence[Context], candidates: Candidates) -> list[Scores]:
        results: dict[int, Scores] = {}
        for part, batch in self._batches(contexts, candidates):
            for index, row in zip(part, self.network.score(batch).numpy(), strict=True):
                results[index] = row[: len(candidates[index])]
        return [results[index] for index in range(len(contexts))]

    @torch.inference_mode()
    def score_end(self, stories: Sequence[Context]) -> Scores:
        results = np.zeros(len(stories))
        for part, batch in self._batches(stories):
            if batch.view != r.VIEWS["chain"]:
                results[part] = torch.nn.functional.logsigmoid(
                    self.network.end(self._last_states(batch))[:, 0] - 3
                ).numpy()
        return results

    @torch.inference_mode()
    def score_stories(self, stories: Sequence[Context]) -> Scores:
        pieces, places, owners = [], [], []
        for index, story in enumerate(stories):
            story = story if story.encoding else story.replace(focus=None)
            width, where = _WIDTHS[r.view_of(story)], np.linspace(0, 1, len(story.events))
            for start in range(0, len(story.events), width):
                pieces.append(story.replace(events=story.events[start : start + width]))
                places.append(torch.from_numpy(where[start : start + width]))
                owners.append(index)
        results = np.zeros(len(pieces))
        for part, batch in self._batches(pieces):
            states, composed, _ = self.network.read(batch)
            frames = self.network.frames(batch.events, batch.focus, batch.view, composed)
            progress = progress_step(torch.nn.utils.rnn.pad_sequence([places[i] for i in part], batch_first=True))
            real = torch.arange(batch.events.shape[1]) < batch.times
            results[part] = (
                self.network.order(self.network.queries(states[:, :-1], progress)[1], frames, real).sum(1).numpy()
            )
        return np.bincount(np.array(owners, dtype=int), results, len(stories)).astype(float)

    @torch.inference_mode()
    def propose(self, contexts: Sequence[Context], frames: tuple[Event, ...]) -> Scores:
        network, view = self.network, r.VIEWS["story"]
        if self._frames is None or self._frames[0] is not frames:
            rows = _padded([[self.vocabulary.event(frame) for frame in frames]], _PADDING, 1)
            vectors = torch.cat([network.frames(part, torch.tensor([-1]), view)[0] for part in rows.split(1024, 1)])
            self._frames = frames, vectors, network.keys(rows)[0], network.return_gains(vectors, view)
        _, vectors, keys, gains = self._frames
        results = np.zeros((len(contexts), len(vectors)), np.float32)
        for part, batch in self._batches([context.replace(focus=None, encoding=None) for context in contexts]):
            query, _, returning = network.queries(self._last_states(batch), batch.progress[:, 0])
            values = query @ vectors.T
            # Few frames have a word that comes back, so only theirs are looked at.
            back = network.first_seen(batch.events).index_select(1, keys.flatten()) <= batch.events.shape[1]
            row, column = back.nonzero(as_tuple=True)
            values.index_put_((row, column // 4), gains.flatten()[column] + 0.3 * returning[row, column % 4], True)
            results[part] = values.numpy()
        return results[:, : len(frames)]
