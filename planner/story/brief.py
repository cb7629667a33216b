"""What a writer asks of a plot."""

from typing import Annotated, Literal

from msgspec import Meta

from storyplanner.planner.story.records import Record

MAX_LENGTH = 200
USUAL_SURPRISE = 0.3

Audience = Literal["children", "general", "mature"]
Ending = Literal["happy", "sad", "bittersweet", "twist"]


class Brief(Record, frozen=True, kw_only=True, omit_defaults=False):
    """What the writer asked for, kept so that the graph can be continued the same way."""

    pack: str = "films"
    scorers: tuple[str, ...] = ()
    proposers: tuple[str, ...] = ()
    length: Annotated[int, Meta(ge=1, le=MAX_LENGTH)] = 8
    goal: str | None = None
    via: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    genre: str | None = None
    ending: Ending | None = None
    audience: Audience = "general"
    cast: tuple[str, ...] = ()  # what the writer says of the seed's people: "Ines: woman, 34"
    surprise: Annotated[float, Meta(ge=0, le=1)] = USUAL_SURPRISE
    random_seed: Annotated[int, Meta(ge=0, le=2**32 - 1)] = 0
    block: bool = True  # keep the words of the block list out
    block_list: tuple[str, ...] | None = None  # the writer's own words, in place of the default list
    rules: tuple[str, ...] = ()  # the text of each of the writer's rules files
