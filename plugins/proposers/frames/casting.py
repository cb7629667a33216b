"""Binds a frame's slots to the cast, or to someone who enters with it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from storyplanner.planner import Event, Member, Step, bind
from storyplanner.plugins.proposers.frames.frames import Frame, Role, Slot, role_name

_WORST_FIT = -0.8  # nats: below this, the corpus says that such a character hardly ever has the part
_BEST_FIT = 1.0
_RARE = 0.1  # a share below which the corpus as good as rules something out, such as a man's giving birth
_NEWCOMERS = 3  # offered for one slot
_REMEMBERED = 50_000


class Casting(NamedTuple):
    """An event, who enters with it, and how well its cast suits its parts, in nats."""

    event: Event
    newcomer: Member | None
    fit: float

    @property
    def step(self) -> Step:
        return Step(events=(self.event,), cast=() if self.newcomer is None else (self.newcomer,))


def _suits(female_share: float, member: Member) -> bool:
    """Whether a member's gender is not rare where women have this share. One that is unknown must suit both."""
    shares = {"female": [female_share], "male": [1 - female_share]}
    return min(shares.get(member.gender, [female_share, 1 - female_share])) >= _RARE


class Caster:
    def __init__(self, roles: Mapping[str, Role], usual: Slot) -> None:
        self.roles, self.usual = roles, usual
        self.fit = lru_cache(_REMEMBERED)(self._fit)

    def _fit(self, slot: Slot, member: Member, is_protagonist: bool) -> float:
        """Return how much likelier such a character is in this slot than in the average one, in nats.

        The protagonist is treated as a named person would be, whatever they are called.
        """
        takes_several = slot.plural > 0.5  # "they kiss", "they part"
        if (takes_several and not member.plural) or (member.gender != "unknown" and not _suits(slot.female, member)):
            return -math.inf
        name = role_name(member)
        if member.plural:
            ratio = slot.plural / self.usual.plural
        elif is_protagonist or member.named or member.person != 3:
            ratio = slot.named / self.usual.named
        else:
            ratio = (1 - slot.plural) * self.usual.named
        if name in slot.nouns and name in self.roles:
            ratio = max(ratio, math.sqrt(slot.shares[slot.nouns.index(name)] / self.roles[name].share))
        elif member.kind == "animal" and not is_protagonist:
            return -math.inf
        return min(math.log(ratio), _BEST_FIT) if ratio > 0 else -math.inf

    def castings(self, frame: Frame, active: Sequence[Member]) -> Iterator[Casting]:
        """Yield the ways to fill a frame from `active`, whose first is the protagonist."""
        for chosen in product(*(self._fitting(slot, active) for slot in frame.slots)):
            members = [member for member, _ in chosen]
            if len(set(members)) == len(members):
                yield Casting(bind(frame.event, members), None, sum(fit for _, fit in chosen))

    def entrances(self, frame: Frame, active: Sequence[Member], cast: Sequence[Member]) -> Iterator[Casting]:
        """Yield the ways to fill a frame with someone new, and with one of `active` if there are any."""
        if len(frame.slots) != (2 if active else 1):
            return
        for place, slot in enumerate(frame.slots):
            partners: Sequence[tuple[Member | None, float]]
            partners = self._fitting(frame.slots[1 - place], active)[:1] if active else [(None, 0.0)]
            for partner, fit in partners:
                for newcomer, share in islice(self._newcomers(slot, cast, partner), _NEWCOMERS):
                    members = [] if partner is None else [partner]
                    members.insert(place, newcomer)
                    yield Casting(bind(frame.event, members), newcomer, fit + math.log(share))

    def _fitting(self, slot: Slot, active: Sequence[Member]) -> list[tuple[Member, float]]:
        fits = ((member, self.fit(slot, member, member is active[0])) for member in active)
        return [(member, fit) for member, fit in fits if fit > _WORST_FIT]

    def _newcomers(self, slot: Slot, cast: Sequence[Member], partner: Member | None) -> Iterator[tuple[Member, float]]:
        """Yield who might enter in a slot, with their share of it. A father or a boss is `partner`'s."""
        present = {member.noun for member in cast}
        for name, share in zip(slot.nouns, slot.shares, strict=True):
            role = self.roles.get(name)
            if role is None or role.member.noun in present:
                continue
            if not role.owned:
                yield role.member.replace(id=len(cast)), share / sum(slot.shares)
            elif partner is not None and _can_own(partner, role):
                yield role.member.replace(id=len(cast), owner=partner.id), share / sum(slot.shares)


def _can_own(member: Member, role: Role) -> bool:
    """Whether "her husband" or "his dog" can be said of a member. "Her father's friend's dog" is too much."""
    is_plainly_called = member.named or member.owner is None
    return is_plainly_called and not member.plural and _suits(role.owner_female, member)
