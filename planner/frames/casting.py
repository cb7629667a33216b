"""Binds a frame's slots to the cast, or to someone who enters with it."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import permutations, product
from operator import itemgetter
from typing import NamedTuple

from storyplanner.planner.frames.frames import Frame, Slot, role_name
from storyplanner.planner.frames.inventory import Inventory
from storyplanner.planner.story.recasting import bind
from storyplanner.planner.story.records import Event, Member

_WORST_FIT = -0.8  # nats: below this, the corpus says that such a character hardly ever has the part
_WORST_ENTRANCE = -2.5
_NEWCOMERS = 3  # offered for one slot
_WEAKEST_ROLE = 0.03


class Casting(NamedTuple):
    """An event, who enters with it, and how well its cast suits its parts, in nats."""

    event: Event
    newcomer: Member | None
    fit: float


class Caster:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.fit = lru_cache(50_000)(self._fit)

    def _fit(self, slot: Slot, member: Member, lead: bool = False) -> float:
        """Return how much likelier such a character is in this slot than in the average one, in nats.

        Whoever the story is about is treated as a named person would be, whatever they are called.
        """
        usual, name = self.inventory.usual, role_name(member)
        if member.plural:
            ratio = slot.plural / usual.plural
        else:
            ratio = slot.named / usual.named if lead or member.named or member.person != 3 else 0.7 * (1 - slot.plural)
            if slot.plural > 0.5:  # "they kiss", "they part"
                return -math.inf
        if name in slot.nouns and (role := self.inventory.roles.get(name)):
            ratio = max(ratio, math.sqrt(slot.shares[slot.nouns.index(name)] / role.share))
        elif member.plural and not lead:
            ratio *= 0.4
        if member.gender in ("female", "male"):
            female = member.gender == "female"
            skew = slot.female / usual.female if female else (1 - slot.female) / (1 - usual.female)
            ratio *= min(skew * 4, 1)  # only what is nearly impossible counts, such as a man giving birth
        return min(math.log(max(ratio, 1e-9)), 1.0)

    def with_strangers(self, frame: Frame, cast: Sequence[Member], lead: Member | None) -> Iterator[Casting]:
        """Yield a frame cast with the lead and a stranger, for a goal that no one else suits."""
        stranger = Member(len(cast), "stranger", noun="stranger")
        for members in permutations([stranger] if lead is None else [lead, stranger], len(frame.slots)):
            yield Casting(bind(frame.event, members), stranger if stranger in members else None, -4.0)

    def newcomers(self, slot: Slot, cast: Sequence[Member], partner: Member | None) -> Iterator[tuple[Member, float]]:
        """Yield who might enter in a slot. A father or a boss is `partner`'s."""
        for name, share in zip(slot.nouns, slot.shares, strict=True):
            role = self.inventory.roles.get(name)
            if role is None or share < _WEAKEST_ROLE * slot.shares[0] or any(m.noun == role.member.noun for m in cast):
                continue
            if role.owned:
                if partner is None or partner.plural or (partner.owner is not None and not partner.named):
                    continue
                likely = {"female": role.owner_female, "male": 1 - role.owner_female}.get(partner.gender)
                if (min(role.owner_female, 1 - role.owner_female) if likely is None else likely) < 0.12:
                    continue
            owner = partner.id if role.owned and partner else None
            weight = share / sum(slot.shares) * (slot.fresh + share) * 4
            yield role.member.replace(id=len(cast), owner=owner), min(math.log(weight), 0.5)

    def castings(
        self,
        frame: Frame,
        cast: Sequence[Member],
        active: Sequence[Member],
        welcome: Callable[[Member], float] | None,
    ) -> Iterator[Casting]:
        """Yield the ways to fill a frame from `active`, whose first is the lead, and someone whom `welcome` rates."""
        fits = [
            [(m, fit) for m in active if (fit := self.fit(slot, m, m is active[0])) > _WORST_FIT]
            for slot in frame.slots
        ]
        for chosen in product(*fits):
            if len({member.id for member, _ in chosen}) == len(chosen):
                yield Casting(bind(frame.event, [m for m, _ in chosen]), None, sum(fit for _, fit in chosen))
        if welcome is None or len(frame.slots) != (2 if active else 1):
            return
        for place, slot in enumerate(frame.slots):
            for partner, fit in fits[1 - place][:1] if active else [(None, 0.0)]:
                rated = (
                    (member, entrance + welcome(member)) for member, entrance in self.newcomers(slot, cast, partner)
                )
                for member, entrance in nlargest(
                    _NEWCOMERS, (pair for pair in rated if pair[1] > _WORST_ENTRANCE), itemgetter(1)
                ):
                    members = [member] if partner is None else [member, partner][:: 1 if place == 0 else -1]
                    yield Casting(bind(frame.event, members), member, fit + entrance)
