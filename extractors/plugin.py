"""Registers the built-in extractors and resolver. Nothing here imports spaCy."""

from typing import TYPE_CHECKING

from storyplanner.extractors.extractor import ParserExtractor, SpacyExtractor
from storyplanner.planner import Register, Story, hookimpl

if TYPE_CHECKING:
    from storyplanner.extractors.entities import Resolution
    from storyplanner.extractors.tokens import Parse


class SvmExtractor(SpacyExtractor):
    """Main verbs and patients from part-of-speech tags alone, after Manshadi et al. (2008). It finds no cast."""

    syntax = False
    version = 2

    def story(self, parse: "Parse") -> Story:
        from storyplanner.extractors.svm import read_story

        return read_story(parse)


class CastResolver:
    """Rules for names, noun phrases and speakers, and a small learned model for pronouns."""

    def resolve(self, parse: "Parse") -> "Resolution":
        from storyplanner.extractors.coreference import Reading

        return Reading(parse).resolution()


@hookimpl
def register_extractors(register: Register) -> None:
    register("parser", ParserExtractor)
    register("svm", SvmExtractor)


@hookimpl
def register_resolvers(register: Register) -> None:
    register("cast", CastResolver)
