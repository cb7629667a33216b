"""Reads a few sentences of prose on their own."""

from collections.abc import Iterable, Iterator, Sequence

from storyplanner.extractors.ages import with_ages
from storyplanner.extractors.deaths import with_deaths
from storyplanner.extractors.entities import Resolver
from storyplanner.extractors.events import read_events, read_states
from storyplanner.extractors.lexicon import is_common_noun
from storyplanner.extractors.parser import Parser
from storyplanner.extractors.tokens import Parse
from storyplanner.extractors.typed.numbering import renumbered
from storyplanner.planner import Gender, Member, Passage, Token


def _name_words(cast: Sequence[Member]) -> dict[str, Gender]:
    """Return the words of a cast's names, but for titles, with the gender of whoever is called by that word alone."""
    words: dict[str, Gender] = {}
    for member in (member for member in cast if member.named):
        *leading, last = member.name.split() or [""]
        own = [word for word in leading if word[0].isupper() and not is_common_noun(word.lower())] + [last]
        for word in own:
            words.setdefault(word, "unknown")
        words[own[0]] = member.gender
    return words


class ProseReader:
    def __init__(self, resolver: Resolver) -> None:
        self.parser, self.resolver = Parser(tuned=True), resolver

    def read(self, texts: Iterable[str], cast: Sequence[Member]) -> Iterator[Passage]:
        """Yield passages whose ids index their own casts. The words of `cast`'s names are always read as names."""
        return map(self._passage, self.parser.parse(texts, _name_words(cast)))

    def _passage(self, parse: Parse) -> Passage:
        resolution = self.resolver.resolve(parse)
        entities = resolution.entities
        tokens = (
            Token(t.text, t.lemma, t.tag, t.dep, t.head.i, t.offset, t.sentence, entities.get(t.i))
            for t in parse.tokens
        )
        events = read_events(parse, resolution) or read_states(parse, resolution)
        cast = with_deaths(parse, entities, with_ages(parse, entities, resolution.cast))
        passage = Passage(parse.clean.text, tuple(tokens), events, cast)
        if not resolution.groups:
            return passage
        ids = {old: new for new, old in enumerate(m.id for m in cast if m.id not in resolution.groups)}
        return renumbered(passage, {m.id: [ids[id] for id in resolution.groups.get(m.id, (m.id,))] for m in cast})
