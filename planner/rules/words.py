"""Finds listed words and phrases in a step, in any of their forms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from importlib.resources import files

from storyplanner.planner.language.inflection import base_form, lemmas
from storyplanner.planner.story.records import Event
from storyplanner.planner.story.steps import Step

Words = Sequence[frozenset[str]]  # each word of a text, with the lemmas that it may be a form of

_WORD = re.compile(r"[^\W_]+")
_PASSED_OVER = frozenset(["a", "an", "the", "s", "my", "your", "his", "its", "our", "their", "her"])


def _split(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.casefold()) if word not in _PASSED_OVER]


@lru_cache(20_000)
def words_in(text: str) -> Words:
    """Return a text's words, less articles and possessives."""
    return tuple(frozenset((word, *lemmas(word))) for word in _split(text))


def _event_words(event: Event) -> Iterator[str]:
    yield from (event.verb, event.adjective)
    if event.object is not None:
        yield from (event.object.modifier, event.object.word)
    for oblique in event.obliques:
        yield from (oblique.preposition, oblique.argument.modifier, oblique.argument.word)
    if event.subject is not None:
        yield event.subject.word


def step_words(step: Step) -> Words:
    """Return the words of a step's text, of its events, and of the nouns for those who enter in it."""
    parts = [" ".join(_event_words(event)) for event in step.events]
    parts += [step.text, *(member.noun for member in step.cast)]
    gap: frozenset[str] = frozenset()  # no phrase runs from one part into the next
    return [word for part in parts for word in (*words_in(part), gap)]


class WordList:
    """Words and phrases to look for."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._by_first: defaultdict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for entry in sorted(entries):
            if words := _split(entry):
                self._by_first[words[0]].append((words[1:], entry))

    def found_in(self, words: Words) -> str | None:
        """Return the first entry that is among some words."""
        for start, forms in enumerate(words, 1):
            for first in sorted(forms & self._by_first.keys()):
                for rest, entry in self._by_first[first]:
                    following = words[start : start + len(rest)]
                    if len(following) == len(rest) and all(map(frozenset.__contains__, following, rest)):
                        return entry
        return None


def block_list(text: str) -> tuple[str, ...]:
    """Return the entries of a block list, which lines, commas or semicolons part. "#" starts a comment."""
    lines = (line.partition("#")[0] for line in text.splitlines())
    entries = (_WORD.findall(entry.casefold()) for line in lines for entry in re.split(r"[,;|\t]", line))
    return tuple(dict.fromkeys(" ".join(map(base_form, words)) for words in entries if words))


def default_block_list() -> list[str]:
    lines = (files(__package__) / "data" / "blocked.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
