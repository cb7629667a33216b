from pathlib import Path
from typing import Annotated

import typer

from storyplanner.commands.options import ExtractorSpec, InputPaths, Jobs, PluginFiles, SkipBad, TextColumn


def command(
    inputs: InputPaths,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="CORPUS", help="The corpus folder to write.")],
    extractor: ExtractorSpec = "parser",
    text_column: TextColumn = None,
    skip_bad: SkipBad = False,
    jobs: Jobs = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a corpus of other stories.")] = False,
    plugin: PluginFiles = None,
) -> None:
    """Extract stories into a corpus. Run it again to resume."""
    from storyplanner.planner import log
    from storyplanner.reading import Reading, extract

    reading = Reading(extractor=extractor, text_column=text_column, skip_bad=skip_bad, jobs=jobs, scheduler=scheduler)
    corpus = extract(inputs, output, reading, force=force, plugins=plugin or ())
    log.info("Wrote %s stories to %s.", f"{len(corpus):,}", output)
