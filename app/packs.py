"""Finds packs: the starter packs by name, and any other by its folder."""

from os import PathLike
from pathlib import Path

from storyplanner.planner import Pack, Registry, StoryplannerError
from storyplanner.stories import PACKS


def starter_packs() -> list[str]:
    """Return the names of the packs that ship with storyplanner."""
    return sorted(manifest.parent.name for manifest in PACKS.glob("*/manifest.json"))


def open_pack(pack: str | PathLike[str] | Pack = "films", registry: Registry | None = None) -> Pack:
    """Open a starter pack by its bare name, or a pack folder: "./films" and `Path("films")` are the folder.

    Raises `StoryplannerError` if there is none, or it is damaged.
    """
    if isinstance(pack, Pack):
        return pack
    folder = PACKS / pack if pack in starter_packs() else Path(pack)
    if not folder.exists():
        raise StoryplannerError(
            f"No pack {str(pack)!r}. Name a folder that `storyplanner train` wrote, or a starter pack: "
            f"{', '.join(starter_packs())}."
        )
    return Pack(folder, registry or Registry())


def pack_name(pack: Pack) -> str:
    """Return what `open_pack` takes for a pack."""
    if pack.folder.parent == PACKS:
        return pack.folder.name
    return f"./{pack.folder}" if str(pack.folder) in starter_packs() else str(pack.folder)
