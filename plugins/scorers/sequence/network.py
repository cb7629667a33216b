"""The network: a causal transformer reads events, and each next event is scored as a frame and then as a casting.

    score(e | context) = query(context) . compose(frame of e) + what e's words gain by coming back
                         + sum over e's cast slots of log P(who | context, frame) / P(who, at random)

The frame is the event with its cast left blank. Its term is trained against the other events of the batch, which
makes it an estimate of log P(frame | context) / P(frame).
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from storyplanner.plugins.scorers.sequence import rows as r

WORD_SIZE = 128
PROGRESS_STEPS = 16
_POINTER = 48
_POINTED = 3  # slots whose cast member is predicted
_HEADS = 4
_RANKS = 10
# What is composed: weighted sums of a row's words, numbered as verb, particle, adjective, modality, four heads, their
# four modifiers, and two prepositions.
_PARTS = (
    {0: 1.0},
    {1: 1.0, 3: 1.0},
    {4: 1.0, 8: 0.5},
    {5: 1.0, 9: 0.5, 2: 1.0},
    {6: 1.0, 10: 0.5, 7: 0.6, 11: 0.3},
    {12: 1.0, 13: 0.6},
)
_NOWHERE = 30_000
_EMPTY, _THING, _PROTAGONIST, _OTHER, _SELF = range(5)


@dataclass
class Batch:
    """Sequences of one view, padded on the right with rows whose verb is 0."""

    view: int
    events: Tensor  # sequences, events, row
    cast: Tensor  # sequences, members, row; padded with class -1
    focus: Tensor  # sequences; -1 for none
    targets: Tensor  # sequences, targets, row
    times: Tensor  # sequences, targets: how many events come before each
    progress: Tensor  # sequences, targets: from `progress_step`, or 0 for unknown


def progress_step(progress: Tensor) -> Tensor:
    """Number the stretches of a story from 1, with one each for the very first event and the very last."""
    return torch.where(progress >= 1, PROGRESS_STEPS + 2, 1 + (progress * PROGRESS_STEPS).ceil().clamp(min=0)).long()


def _slots(rows: Tensor) -> Tensor:
    return torch.unflatten(rows[..., r.VERB_FIELDS :], -1, (r.SLOTS, r.SLOT_FIELDS))


def _take(table: Tensor, index: Tensor) -> Tensor:
    """Return `table[b, index[b, ...]]` for each sequence b."""
    offsets = torch.arange(len(table), device=index.device).view(-1, *[1] * (index.ndim - 1)) * table.shape[1]
    return table.flatten(0, 1).index_select(0, (index + offsets).flatten()).view(*index.shape, *table.shape[2:])


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.LayerNorm(inputs), nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class Block(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.norm, self.mix, self.out = nn.LayerNorm(size), nn.Linear(size, 3 * size), nn.Linear(size, size)
        self.mlp = _mlp(size, 2 * size, size)

    def forward(self, values: Tensor, bias: Tensor) -> Tensor:
        query, key, value = self.mix(self.norm(values)).unflatten(-1, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
        # Written out, since on a CPU the fused kernel's backward pass is five times slower at these lengths.
        attended = (query @ key.mT * query.shape[-1] ** -0.5 + bias.to(query.dtype)).softmax(-1) @ value
        values = values + self.out(attended.transpose(1, 2).flatten(2))
        result: Tensor = values + self.mlp(values)
        return result


class Network(nn.Module):
    def __init__(self, words: int, size: int, layers: int) -> None:
        super().__init__()

        def table(count: int, width: int = WORD_SIZE) -> nn.Embedding:
            return nn.Embedding(count, width, _weight=torch.randn(count, width) * 0.2)

        self.words = nn.Embedding.from_pretrained(torch.randn(words, WORD_SIZE) * 0.2, freeze=False, padding_idx=0)
        self.words.weight.data[0] = 0
        self.frame_marks, self.cast_marks = (
            table(r.FLAG_VALUES + r.SLOTS * r.FORM_VALUES * 5 * 4, size),
            table(r.SLOTS * _RANKS, size),
        )
        self.classes, self.views = table(r.CLASS_VALUES), table(len(r.VIEWS), size)
        self.compose = nn.Linear(len(_PARTS) * WORD_SIZE, size)
        self.who = nn.Linear(_POINTED * WORD_SIZE, size, bias=False)
        self.opening = nn.Parameter(torch.zeros(size))
        self.blocks = nn.ModuleList(Block(size) for _ in range(layers))
        self.norm = nn.LayerNorm(size)
        self.frame_mlp, self.query_mlp = _mlp(size, 2 * size, size), _mlp(size, size, 2 * size + 4)
        self.progress = table(PROGRESS_STEPS + 3, size)
        self.returns, self.returns_bias = nn.Linear(size, 4), table(len(r.VIEWS), 4)
        self.end = _mlp(size, size // 4, 1)
        self.pointer = nn.Linear(2 * size, 2 * _POINTER)
        self.pointer_out = nn.Linear(2 * _POINTER, _POINTED * _POINTER)
        self.member_keys, self.history_keys = nn.Linear(WORD_SIZE, _POINTER), nn.Linear(size, r.SLOTS * _POINTER)
        self.states, self.subject_query = table(6 * 5 * 3, _POINTER), nn.Linear(_POINTER, (_POINTED - 1) * _POINTER)

    @classmethod
    def of(cls, weights: dict[str, Tensor]) -> "Network":
        """Return the network that has these weights."""
        layers = len({name.split(".")[1] for name in weights if name.startswith("blocks.")})
        network = cls(1, len(weights["opening"]), layers)
        network.words = nn.Embedding.from_pretrained(weights["words.weight"].clone(), freeze=False, padding_idx=0)
        network.load_state_dict(weights)
        return network

    def _frame(self, rows: Tensor, focus: Tensor, view: int) -> Tensor:
        """Compose the verb and the arguments. Of the cast it sees only who is the protagonist."""
        slots, focus = _slots(rows), focus[:, None, None]
        entity, owner, subject = slots[..., r.ENTITY], slots[..., r.OWNER], slots[..., :1, r.ENTITY]
        kind = torch.where(
            entity < 0, slots[..., r.FORM].clamp(max=_THING), torch.where(entity == focus, _PROTAGONIST, _OTHER)
        )
        # With a protagonist, two other cast members may be hidden under one id, so only theirs can be compared.
        comparable = (focus < 0) | (subject == focus)
        kind[..., 1:] = torch.where((entity == subject) & (entity >= 0) & comparable, _SELF, kind)[..., 1:]
        whose = torch.where(
            owner < 0, 0, torch.where(owner == focus, 1, torch.where((owner == subject) & comparable, 2, 3))
        )
        place = torch.arange(r.SLOTS, device=rows.device)
        marks = r.FLAG_VALUES + ((place * r.FORM_VALUES + slots[..., r.FORM]) * 5 + kind) * 4 + whose
        marks = torch.cat([rows[..., r.FLAGS, None], marks], -1)
        words = torch.cat(
            [rows[..., : r.FLAGS], slots[..., r.WORD], slots[..., r.MODIFIER], slots[..., 2:, r.PREPOSITION]], -1
        )
        picked = words[..., [field for part in _PARTS for field in part]].flatten()
        sizes = torch.tensor([len(part) for part in _PARTS], device=rows.device).repeat(rows.shape[0] * rows.shape[1])
        shares = torch.tensor([share for part in _PARTS for share in part.values()], device=rows.device)
        parts = functional.embedding_bag(
            picked,
            self.words.weight,
            sizes.cumsum(0) - sizes,
            mode="sum",
            per_sample_weights=shares.repeat(len(picked) // len(shares)),
            padding_idx=0,
        )
        marked = functional.embedding_bag(marks.flatten(0, 1), self.frame_marks.weight, mode="sum")
        result: Tensor = self.compose(parts.view(len(marked), -1)) + marked + self.views.weight[view]
        return result.view(*rows.shape[:2], -1)

    def frames(self, rows: Tensor, focus: Tensor, view: int, composed: Tensor | None = None) -> Tensor:
        """Return the vectors that queries are matched with."""
        composed = self._frame(rows, focus, view) if composed is None else composed
        result: Tensor = composed + self.frame_mlp(composed)
        return result

    def _members(self, cast: Tensor) -> Tensor:
        result: Tensor = self.words(cast[..., r.NOUN]) + self.classes(cast[..., r.CLASS].clamp(min=0))
        return result

    def read(self, batch: Batch, noise: float = 0.0) -> tuple[Tensor, Tensor, Tensor]:
        """Return the state before each event and after the last, each event's composed frame, and the members."""
        composed, members = self._frame(batch.events, batch.focus, batch.view), self._members(batch.cast)
        values, entity = composed, _slots(batch.events)[..., r.ENTITY]
        if batch.view < 2 and entity.numel():
            # Members are told apart by the order in which they enter, so that their cast ids mean nothing.
            flat = entity.flatten(1)
            order = torch.arange(flat.shape[1], device=flat.device).expand_as(flat)
            first = flat.new_full((len(flat), batch.cast.shape[1] + 1), _NOWHERE).scatter_reduce(
                1, flat + 1, order, "amin"
            )
            rank = _take(first[:, 1:].argsort(dim=1, stable=True).argsort(dim=1), entity.clamp(min=0)).clamp(
                max=_RANKS - 1
            )
            marks = (torch.arange(r.SLOTS, device=flat.device) * _RANKS + rank).flatten(0, 1)
            present = entity >= 0
            weights = present.flatten(0, 1).to(self.cast_marks.weight.dtype)
            marked = functional.embedding_bag(marks, self.cast_marks.weight, mode="sum", per_sample_weights=weights)
            described = _take(members, entity[..., :_POINTED].clamp(min=0)) * present[..., :_POINTED, None]
            values = values + marked.view_as(values) + self.who(described.flatten(2))
        if noise:
            values = values * (torch.rand(values.shape, device=values.device) > noise) / (1 - noise)
        opening = (self.opening + self.views.weight[batch.view]).expand(len(values), 1, -1)
        values = torch.cat([opening, values], 1)
        steps = torch.arange(values.shape[1], device=values.device)
        distance = steps[:, None] - steps
        slopes = 2.0 ** -torch.linspace(0, 6, _HEADS, device=values.device)  # ALiBi (Press et al. 2022)
        bias = (-slopes[:, None, None] * distance).masked_fill(distance < 0, -torch.inf)
        for block in self.blocks:
            values = block(values, bias[None])
        return self.norm(values), composed, members

    def queries(self, states: Tensor, progress: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return a query against all events, one against the story's own, and how much a returning word counts."""
        size = states.shape[-1]
        against_all, against_own, returning = self.query_mlp(states + self.progress(progress)).split(
            [size, size, 4], -1
        )
        return (states + against_all) * size**-0.5 * 0.5, against_own * size**-0.5, returning

    @staticmethod
    def keys(rows: Tensor) -> Tensor:
        """Return the keys of the verb and of the first three arguments' words."""
        return torch.cat([rows[..., r.VERB_KEY, None], _slots(rows)[..., :3, r.KEY]], -1)

    @staticmethod
    def first_seen(events: Tensor) -> Tensor:
        """Return, for each sequence and key, how many events it takes to have seen that word."""
        keys = torch.cat([events[..., r.VERB_KEY, None], _slots(events)[..., r.KEY]], -1)
        times = torch.arange(1, events.shape[1] + 1, device=events.device, dtype=torch.int16)[:, None].expand_as(keys)
        first = times.new_full((len(events), r.KEYS), _NOWHERE).scatter_reduce_(
            1, keys.flatten(1), times.flatten(1), "amin"
        )
        first[:, 0] = _NOWHERE
        return first

    def return_gains(self, frames: Tensor, view: int) -> Tensor:
        result: Tensor = self.returns(frames) * 0.3 + self.returns_bias.weight[view] + 1
        return result

    def casting(self, batch: Batch, states: Tensor, frames: Tensor, members: Tensor) -> Tensor:
        """Return, for each target, log P(its cast) less the log chance of drawing that cast at random."""
        device, count = states.device, batch.cast.shape[1]
        ids = torch.arange(count, device=device)
        entity = _slots(batch.events)[..., r.ENTITY]
        appears = entity[..., None] == ids  # sequences, events, slots, members
        # Each appearance is numbered so that the greatest is the latest event's first slot.
        order = (
            (torch.arange(1, entity.shape[1] + 1, device=device)[:, None] + 1) * r.SLOTS
            - 1
            - torch.arange(r.SLOTS, device=device)
        )
        latest = _take(
            functional.pad((appears * order[..., None].short()).amax(2).cummax(1).values, (0, 0, 1, 0)), batch.times
        ).long()
        seen = _take(functional.pad(appears.any(2).cumsum(1), (0, 0, 1, 0)), batch.times)
        age = torch.bucketize(batch.times[..., None] - latest // r.SLOTS, torch.tensor([0, 1, 3, 7], device=device))
        wanted = _slots(batch.targets)[..., :_POINTED, r.ENTITY]
        anchor = torch.where(batch.focus[:, None] >= 0, batch.focus[:, None], wanted[..., 0])
        belongs = batch.cast[..., r.BELONGS]
        kin = torch.where(
            belongs[:, None] == anchor[..., None], 1, 2 * (_take(belongs, anchor.clamp(min=0))[..., None] == ids)
        )
        state = torch.where(seen > 0, age + 1, 0) * 5 + torch.bucketize(seen, torch.tensor([1, 2, 4, 8], device=device))
        state = state * 3 + kin * (anchor >= 0)[..., None]

        fixed = self.member_keys(members)
        history = self.history_keys(states).unflatten(-1, (r.SLOTS, _POINTER)).flatten(1, 2)
        hidden = functional.relu(self.pointer(torch.cat([_take(states, batch.times), frames], -1)))
        query = self.pointer_out(hidden).unflatten(-1, (_POINTED, _POINTER))
        subject = wanted[..., 0].clamp(min=0)
        doer = _take(fixed, subject) + _take(history, latest.gather(2, subject[..., None])[..., 0])
        by_doer = self.subject_query(doer * (wanted[..., :1] >= 0)).unflatten(-1, (_POINTED - 1, _POINTER))
        query = (query + functional.pad(by_doer, (0, 0, 1, 0))) * _POINTER**-0.5

        def match(keys: Tensor, index: Tensor | None = None) -> Tensor:
            scores = torch.unflatten(query.flatten(1, 2) @ keys.mT, 1, query.shape[1:3])
            return scores if index is None else scores.gather(3, index[:, :, None].expand(-1, -1, _POINTED, -1))

        logits = (match(fixed) + match(history, latest) + match(self.states.weight, state)).float()
        classes = batch.cast[..., r.CLASS]
        allowed = ((classes >= 0) & (classes < r.HIDDEN_CLASS) & (ids != batch.focus[:, None]))[:, None, None]
        taken = (wanted[..., None] == ids).cumsum(2)
        allowed = allowed & (functional.pad(taken, (0, 0, 1, -1)) == 0)
        index = wanted.clamp(min=0)[..., None]
        logs = logits.masked_fill(~allowed, -1e4).log_softmax(3).gather(3, index)[..., 0]
        counted = (wanted >= 0) & allowed.gather(3, index)[..., 0]
        # In a whole story the cast may list any number who could enter, so chance there is a fixed one in e.
        chance = torch.where(batch.focus[:, None, None] < 0, 1.0, allowed.sum(3).clamp(min=1).log())
        return torch.sum((logs + chance) * counted, 2)

    def score(self, batch: Batch) -> Tensor:
        """Return the score of each target."""
        states, _, members = self.read(batch)
        frames = self.frames(batch.targets, batch.focus, batch.view)
        query, _, returning = self.queries(_take(states, batch.times[:, :1]), batch.progress[:, :1])
        keys = self.keys(batch.targets)
        back = self.first_seen(batch.events).gather(1, keys.flatten(1)).view_as(keys) < _NOWHERE
        scores = (query * frames).sum(-1) + (back * (self.return_gains(frames, batch.view) + returning * 0.3)).sum(-1)
        return scores + self.casting(batch, states, frames, members) if batch.view < 2 else scores

    @staticmethod
    def order(query: Tensor, frames: Tensor, real: Tensor) -> Tensor:
        """Return the log probability that each event is the next of those that remain (a Plackett-Luce model)."""
        steps = torch.arange(real.shape[1], device=real.device)
        remaining = (steps >= steps[:, None]) & real[:, None] | (steps == steps[:, None])
        logits = (query @ frames.mT).float().masked_fill(~remaining, -torch.inf)
        return logits.log_softmax(2).diagonal(dim1=1, dim2=2) * real
