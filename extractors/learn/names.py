"""Learns what names usually stand for, from how stories use them."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from storyplanner.extractors.lexicon import NAME_CLASSES
from storyplanner.extractors.mentions import find_names, name_use
from storyplanner.extractors.pronouns import gender_hint
from storyplanner.extractors.tokens import Parse

_HEADER = """\
# What names usually stand for. Written by `python -m storyplanner.extractors.learn names` from counts over film plots
# (Wikipedia contributors, CC BY-SA) and public-domain folk tales.
"""
_FEWEST_STORIES = 2


def _classify(uses: Counter[str]) -> str | None:
    person, place, thing = uses["person"], uses["place"], uses["thing"]
    if uses["stories"] < _FEWEST_STORIES or person + place + thing < 2:
        return None
    if max(place, thing) >= person * 0.6:
        return ("place" if place >= thing else "thing") if uses["stories"] > _FEWEST_STORIES else None
    for gender, other in (("female", "male"), ("male", "female")):
        if uses[gender] >= 2 + 2 * uses[other]:
            return gender
    return "person" if uses["stories"] > 4 else None


def learn_names(parses: Iterable[Parse], file: Path) -> None:
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for parse in parses:
        names = find_names(parse)
        seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for name in names.values():
            if not name.titles and all(word.isalpha() for word in name.words):
                use = name_use(name.head)
                key = name.words[0] if use == "person" else " ".join(name.words)
                seen[key].update(filter(None, (use, gender_hint(parse, name, names))))
        for key, counts in seen.items():  # one long story mustn't outvote the rest
            uses[key].update({use: min(count, 3) for use, count in counts.items()}, stories=1)
    classes = {name: _classify(counts) for name, counts in sorted(uses.items())}
    lists = {key: " ".join(n.replace(" ", "_") for n, its in classes.items() if its == key) for key in NAME_CLASSES}
    body = "".join(f'\n{key} = """\n{textwrap.fill(names, 120)}\n"""\n' for key, names in lists.items())
    file.write_text(_HEADER + body, encoding="utf-8")
