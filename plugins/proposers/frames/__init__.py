"""Offers one event at a time: a frame that the pack's corpus attests, cast with the story's characters."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from storyplanner.planner import Proposal, Proposer, Register, Situation, Training, hookimpl

if TYPE_CHECKING:
    from storyplanner.plugins.proposers.frames.inventory import Inventory


class Frames(Proposer):
    """Single events that the corpus attests, cast with the story's characters."""

    adapts = True
    inventory: "Inventory"

    def propose(self, situation: Situation, count: int) -> Iterable[Proposal]:
        from storyplanner.plugins.proposers.frames.shortlist import Shortlist

        return Shortlist(self.inventory, situation).proposals(count)

    def fit(self, training: Training) -> None:
        from storyplanner.plugins.proposers.frames.learning import learn_inventory

        base = training.start.inventory if isinstance(training.start, Frames) else None
        self.inventory = learn_inventory(training, base)

    def save(self, folder: Path) -> None:
        self.inventory.save(folder)

    def load(self, folder: Path) -> None:
        from storyplanner.plugins.proposers.frames.inventory import Inventory

        self.inventory = Inventory.load(folder)


@hookimpl
def register_proposers(register: Register) -> None:
    register("frames", Frames)
