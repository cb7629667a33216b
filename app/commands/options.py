"""Options that several commands take, and where their results go."""

import sys
from pathlib import Path
from typing import Annotated

import typer

PluginFiles = Annotated[
    list[Path] | None, typer.Option("--plugin", metavar="FILE.py", help="Load a plugin that isn't installed.")
]
PackName = Annotated[str, typer.Option("--pack", metavar="NAME|DIR", help="A starter pack, or a pack folder.")]
ScorerSpecs = Annotated[
    list[str] | None, typer.Option("--scorer", metavar="SPEC", help="A scorer, as NAME or NAME:key=value. Repeatable.")
]
RandomSeed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same number gives the same result.")]
OutputFile = Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write the result here.")]
Force = Annotated[bool, typer.Option("--force", help="Let -o replace a file that exists.")]
InputPaths = Annotated[
    list[Path],
    typer.Argument(metavar="INPUT...", help="Text, Markdown, JSON Lines, CSV or TSV files, folders, corpora, or -."),
]
ExtractorSpec = Annotated[
    str, typer.Option("--extractor", metavar="SPEC", help="parser, svm, or parser:model=NAME,resolver=NAME.")
]
TextColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column or field that holds the text.")]
SkipBad = Annotated[bool, typer.Option("--skip-bad", help="Report a bad record and go on, in place of stopping.")]
Jobs = Annotated[int | None, typer.Option(min=1, max=256, help="Processes to extract with. [default: the cores]")]
RuleFiles = Annotated[
    list[Path] | None, typer.Option("--rules", metavar="FILE.toml", help="More story rules. Repeatable.")
]
BlockList = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Words to keep out, in place of the default list.")
]


def claim(output: Path | None, force: bool) -> None:
    """Refuse, before any work is done, an output file that can't be written or would replace one unasked."""
    from storyplanner.planner import StoryplannerError

    if output is None:
        return
    if output.is_dir() or not output.resolve().parent.is_dir():
        raise StoryplannerError(f"Can't write {output}. Name a file in a folder that exists.")
    if output.is_file() and output.stat().st_size and not force:
        raise StoryplannerError(f"{output} exists, so it was left alone. Choose another name, or add --force.")


def emit(result: str | bytes, output: Path | None) -> None:
    """Write a result to standard output, or atomically to a file that `claim` accepted."""
    from storyplanner.planner import replacing

    data = result if isinstance(result, bytes) else (result.rstrip("\n") + "\n").encode()
    if output is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    elif output.exists() and not output.is_file():  # a device or a pipe
        output.write_bytes(data)
    else:
        with replacing(output.resolve()) as partial:
            partial.write_bytes(data)
