"""Reads a few sentences of prose on their own."""

from collections.abc import Iterable, Iterator, Sequence

from storyplanner.extractors.casing import recased
from storyplanner.extractors.entities import Resolver
from storyplanner.extractors.events import read_events
from storyplanner.extractors.parser import Parser
from storyplanner.extractors.tokens import Parse
from storyplanner.planner import Member, Passage, Token


class ProseReader:
    def __init__(self, resolver: Resolver) -> None:
        self.parser, self.resolver = Parser(), resolver

    def read(self, texts: Iterable[str], cast: Sequence[Member]) -> Iterator[Passage]:
        """Yield passages whose ids index their own casts. The words of `cast`'s names are always read as names."""
        names = frozenset(word for member in cast if member.named for word in member.name.split() if word[0].isupper())
        return map(self._passage, self.parser.parse(map(recased, texts), names))

    def _passage(self, parse: Parse) -> Passage:
        resolution = self.resolver.resolve(parse)
        tokens = tuple(
            Token(t.text, t.lemma, t.tag, t.dep, t.head.i, t.offset, t.sentence, resolution.entities.get(t.i))
            for t in parse.tokens
        )
        return Passage(parse.clean.text, tokens, read_events(parse, resolution), resolution.cast)
