"""What scorers and proposers have in common: options, training, and a place in a pack."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct

if TYPE_CHECKING:
    from storyplanner.planner.contracts.training import Training


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A plugin's settings. Subclass it with typed fields and defaults: a spec such as `name:order=3` sets them."""


class Component:
    """A scorer or a proposer."""

    role: ClassVar[str]  # "scorer" or "proposer"
    adapts: ClassVar[bool] = False  # True if `fit` goes on from `training.start`
    options: Any = Options()  # a subclass gives its own `Options`, with the defaults

    spec: str = ""  # its name and options, set by the registry

    def fit(self, training: "Training") -> None:
        """Learn from stories. One that writes this also writes `save` and `load`."""

    def save(self, folder: Path) -> None:
        """Write what was learned into an empty folder, in formats that run no code when read."""

    def load(self, folder: Path) -> None:
        """Read what `save` wrote."""

    @property
    def trainable(self) -> bool:
        return type(self).fit is not Component.fit

    @property
    def label(self) -> str:
        """How a message starts that is about it: "Scorer 'ppmi'"."""
        return f"{self.role.capitalize()} {self.spec!r}"
