import json
from typing import Annotated, Literal

import typer

from storyplanner.commands.options import ExtractorSpec, InputPaths, Jobs, PluginFiles, SkipBad, TextColumn, emit


def command(
    inputs: InputPaths,
    format: Annotated[Literal["text", "json"], typer.Option(help="json prints one object a line.")] = "text",
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Show the tokens of an encoding.")] = None,
    extractor: ExtractorSpec = "parser",
    text_column: TextColumn = None,
    skip_bad: SkipBad = False,
    jobs: Jobs = None,
    plugin: PluginFiles = None,
) -> None:
    """Show the cast and the events that are extracted from stories."""
    from storyplanner.planner import plain, show_story, token_sequences
    from storyplanner.reading import Reading, events

    reading = Reading(extractor=extractor, text_column=text_column, skip_bad=skip_bad, jobs=jobs)
    for story in events(inputs, reading, plugins=plugin or ()):
        tokens = token_sequences(story, encoding) if encoding else None
        if format == "json":
            record = {"id": story.id, "cast": plain(story.cast), "events": plain(story.events)}
            emit(json.dumps(record if tokens is None else {**record, "tokens": tokens}, ensure_ascii=False), None)
        else:
            body = show_story(story.cast, story.events) if tokens is None else "\n".join(map(" ".join, tokens))
            emit(f"# {story.id}\n{body}", None)
