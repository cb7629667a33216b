"""The one exception that means "the user can fix this"."""

import difflib
from collections.abc import Iterable


class StoryplannerError(Exception):
    """A mistake in what was asked for. The message names the cause and the remedy."""


def unknown(what: str, name: str, available: Iterable[str], heading: str = "Installed") -> StoryplannerError:
    """Return the error for a name that isn't one of `available`, with the nearest one that is."""
    names = sorted(available)
    hint = "".join(f" Did you mean {near!r}?" for near in difflib.get_close_matches(name, names, n=1))
    return StoryplannerError(f"No {what} {name!r}.{hint} {heading}: {', '.join(names) or 'none'}.")
