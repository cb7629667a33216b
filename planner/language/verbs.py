"""Stands a known verb in for one that a pack has never seen."""

import difflib
from collections.abc import Collection
from functools import cache
from importlib.resources import files


@cache
def _neighbours() -> dict[str, list[str]]:
    lines = (files(__package__) / "data" / "neighbours.txt").read_text(encoding="utf-8").splitlines()
    return {verb: near for verb, *near in (line.split() for line in lines if line[:1] not in "#")}


def nearest_verbs(verb: str, known: Collection[str]) -> list[str]:
    """Return known verbs to use for `verb`, best first: itself without its particle, or near in meaning or spelling."""
    head = verb.partition(" ")[0]
    stems = [head.removeprefix(prefix) for prefix in ("re-", "re", "out", "over", "co-") if len(head) > len(prefix) + 3]
    near = [other for other in (verb, head, *_neighbours().get(head, ()), *stems) if other in known]
    return list(dict.fromkeys(near)) or difflib.get_close_matches(head, sorted(known), n=3, cutoff=0.6)
