from pathlib import Path
from typing import Annotated

import typer

from storyplanner.commands.options import (
    ExtractorSpec,
    InputPaths,
    Jobs,
    PluginFiles,
    ProposerSpecs,
    RandomSeed,
    ScorerSpecs,
    SkipBad,
    TextColumn,
)


def command(
    inputs: InputPaths,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="PACK", help="The pack folder to write.")],
    scorer: ScorerSpecs = None,
    proposer: ProposerSpecs = None,
    start: Annotated[str | None, typer.Option("--from", metavar="PACK", help="Go on from this pack.")] = None,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda, or another torch device.")] = "auto",
    random_seed: RandomSeed = 0,
    licence: Annotated[str, typer.Option(help="The terms to record in the pack's manifest.")] = "",
    force: Annotated[bool, typer.Option("--force", help="Replace a pack of other stories.")] = False,
    extractor: ExtractorSpec = "parser",
    text_column: TextColumn = None,
    skip_bad: SkipBad = False,
    jobs: Jobs = None,
    plugin: PluginFiles = None,
) -> None:
    """Train scorers and proposers on stories or a corpus. Run it again to resume, or to add a scorer."""
    from storyplanner.planner import log
    from storyplanner.reading import Reading
    from storyplanner.training import train

    pack = train(
        inputs,
        output,
        scorer or (),
        proposers=proposer or (),
        start=start,
        force=force,
        device=device,
        random_seed=random_seed,
        licence=licence,
        reading=Reading(extractor=extractor, text_column=text_column, skip_bad=skip_bad, jobs=jobs),
        plugins=plugin or (),
    )
    log.info("Wrote %s, which holds: %s.", output, ", ".join([*pack, *pack.manifest.proposers]))
