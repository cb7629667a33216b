"""What a writer asks of a plot."""

from typing import Annotated

from msgspec import Meta

from storyplanner.planner.story.records import Record

MAX_LENGTH = 200


class Brief(Record, frozen=True, kw_only=True, omit_defaults=False):
    """What the writer asked for, kept so that the graph can be continued the same way."""

    pack: str = "films"
    scorers: tuple[str, ...] = ()
    length: Annotated[int, Meta(ge=1, le=MAX_LENGTH)] = 8
    goal: str | None = None
    via: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    surprise: Annotated[float, Meta(ge=0, le=1)] = 0.3
    random_seed: Annotated[int, Meta(ge=0, le=2**32 - 1)] = 0
    block: bool = True  # keep the words of the block list out
