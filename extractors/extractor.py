"""The extractor contract, and the default extractor: spaCy's parse, a resolver's cast, and events by rule."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from typing import TYPE_CHECKING, Any, NamedTuple

from storyplanner.extractors.model import DEFAULT_MODEL
from storyplanner.planner import (
    Options,
    Registry,
    Story,
    canonical_spec,
    pipeline_version,
    spec_name,
    spec_options,
    text_digest,
)

if TYPE_CHECKING:
    from storyplanner.extractors.entities import Resolver
    from storyplanner.extractors.parser import Parser
    from storyplanner.extractors.tokens import Parse


class Document(NamedTuple):
    """One story's text, as the user gave it."""

    id: str
    text: str


def storable(text: str) -> str:
    """Replace any half of a surrogate pair, which a JSON escape or an argument can hold but UTF-8 can't."""
    return text.encode(errors="replace").decode()


class Extractor:
    """Turns documents into stories, one for one and in order. A plugin writes `extract`."""

    version = 1  # raise it when the same text would give another story, so that old shards aren't reused
    options: Any = Options()
    spec = ""
    registry: Registry

    def extract(self, documents: Iterable[Document]) -> Iterator[Story]:
        raise NotImplementedError

    def describe(self) -> str:
        """Return all that decides the result, for manifests. Shards are reused only while it stays the same."""
        return f"{self.spec} v{self.version}"


def make_extractor(spec: str, registry: Registry) -> Extractor:
    """Return the extractor that a spec such as `parser:model=en_core_web_md` names."""
    extractor: Extractor = registry.extractors[spec_name(spec)]()
    defaults = extractor.options
    extractor.options, extractor.registry = spec_options(spec, defaults), registry
    extractor.spec = canonical_spec(spec_name(spec), extractor.options, defaults)
    return extractor


class SpacyOptions(Options, frozen=True):
    model: str = DEFAULT_MODEL  # a spaCy pipeline's name or folder


class SpacyExtractor(Extractor):
    """An extractor that works on spaCy's analysis. It writes `story`."""

    options: Any = SpacyOptions()
    syntax = True

    @cached_property
    def parser(self) -> "Parser":
        from storyplanner.extractors.parser import Parser

        return Parser(self.options.model, self.syntax)

    def story(self, parse: "Parse") -> Story:
        raise NotImplementedError

    def describe(self) -> str:
        return f"{super().describe()} ({pipeline_version(self.options.model)})"

    def extract(self, documents: Iterable[Document]) -> Iterator[Story]:
        documents, texts = tee(documents)
        for document, parse in zip(documents, self.parser.parse(text for _, text in texts), strict=True):
            digest, clean_digest = text_digest(document.text), text_digest(parse.clean.text)
            yield self.story(parse).replace(id=document.id, digest=digest, clean_digest=clean_digest)


class ParserOptions(SpacyOptions, frozen=True):
    resolver: str = "cast"


class ParserExtractor(SpacyExtractor):
    """Events, cast and sentence table from a dependency parse."""

    options = ParserOptions()
    version = 2

    @cached_property
    def resolver(self) -> "Resolver":
        resolver: Resolver = self.registry.resolvers[self.options.resolver]()
        return resolver

    def story(self, parse: "Parse") -> Story:
        from storyplanner.extractors.ages import with_ages
        from storyplanner.extractors.deaths import with_deaths
        from storyplanner.extractors.events import read_events
        from storyplanner.extractors.sentences import read_sentences

        resolution = self.resolver.resolve(parse)
        cast = with_deaths(parse, resolution.entities, with_ages(parse, resolution.entities, resolution.cast))
        return Story("", 0, cast, read_events(parse, resolution), read_sentences(parse))
