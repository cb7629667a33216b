"""Options that several commands take, and where their results go."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer
from typer.core import TyperCommand, TyperOption

PluginFiles = Annotated[
    list[Path] | None, typer.Option("--plugin", metavar="FILE.py", help="Load a plugin that isn't installed.")
]
ScorerSpecs = Annotated[
    list[str] | None, typer.Option("--scorer", metavar="SPEC", help="A scorer, as NAME or NAME:key=value. Repeatable.")
]
ProposerSpecs = Annotated[
    list[str] | None, typer.Option("--proposer", metavar="SPEC", help="precedents, frames, or a plugin's. Repeatable.")
]
RandomSeed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same number gives the same result.")]
OutputFile = Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write the result here.")]
Force = Annotated[bool, typer.Option("--force", help="Let -o replace a file that exists.")]
InputPaths = Annotated[
    list[Path],
    typer.Argument(metavar="INPUT...", help="Text files, documents, JSON Lines or tables; folders; corpora; or -."),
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

_results: list[BinaryIO] = []  # the real standard output, while `results_only` holds it


@contextmanager
def results_only() -> Iterator[None]:
    """Keep standard output for `emit`. Whatever else writes to it, a plugin or a C library, goes to standard error."""
    sys.stdout.flush()
    out, err = sys.stdout.fileno(), sys.stderr.fileno()
    _results.append(os.fdopen(os.dup(out), "wb"))
    os.dup2(err, out)
    try:
        yield
    finally:
        sys.stdout.flush()
        with suppress(BrokenPipeError), _results.pop() as results:
            os.dup2(results.fileno(), out)


class Command(TyperCommand):
    """A command that takes each single option once, and keeps standard output for its results."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for option in given:
            takes_a_value = isinstance(option, TyperOption) and not option.is_flag
            if takes_a_value and not option.multiple and given.count(option) > 1:
                ctx.fail(f"{option.opts[-1]} was given more than once, and only one can be used.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with results_only():
            return super().invoke(ctx)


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
        results = _results[-1] if _results else sys.stdout.buffer
        results.write(data)
        results.flush()
    elif output.exists() and not output.is_file():  # a device or a pipe
        output.write_bytes(data)
    else:
        with replacing(output) as partial:
            partial.write_bytes(data)
