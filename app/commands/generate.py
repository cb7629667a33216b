from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from storyplanner.commands.options import (
    BlockList,
    Force,
    OutputFile,
    PluginFiles,
    ProposerSpecs,
    RuleFiles,
    ScorerSpecs,
    claim,
    emit,
)

if TYPE_CHECKING:
    from storyplanner.extractors.extractor import Document
    from storyplanner.planner import PlotGraph

_LINE_FORMATS = ("text", "markdown", "json", "graph")  # these can follow one another in a file
_EVENTS_SHOWN = 20


def command(
    seed: Annotated[
        str | None, typer.Argument(help='How the story starts: prose, or events such as "rob(Ada, bank)".')
    ] = None,
    seeds: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Seeds, one a line, or a JSON Lines or CSV file.")
    ] = None,
    saved: Annotated[
        Path | None, typer.Option("--from", metavar="GRAPH", help="Go on from a graph saved with --format graph.")
    ] = None,
    step: Annotated[
        int | None,
        typer.Option(
            metavar="NODE", help="The step of that graph to go on from. Without it, the graph is only exported."
        ),
    ] = None,
    pack: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="A starter pack, or a pack folder. [default: films]")
    ] = None,
    scorer: ScorerSpecs = None,
    proposer: ProposerSpecs = None,
    plots: Annotated[int, typer.Option(help="How many different plots.")] = 3,
    length: Annotated[int | None, typer.Option(help="Steps to plan. [default: 8]")] = None,
    goal: Annotated[
        str | None, typer.Option(metavar="EVENT", help="The last step: a sentence, or a bare verb.")
    ] = None,
    via: Annotated[list[str] | None, typer.Option(metavar="EVENT", help="A waypoint. Repeatable, in order.")] = None,
    avoid: Annotated[
        list[str] | None, typer.Option(metavar="EVENT", help="A verb, noun or sentence. Repeatable.")
    ] = None,
    genre: Annotated[str | None, typer.Option(metavar="NAME", help="Such as comedy, crime, romance or scifi.")] = None,
    ending: Annotated[str | None, typer.Option(metavar="KIND", help="happy, sad, bittersweet or twist.")] = None,
    audience: Annotated[
        str | None, typer.Option(metavar="NAME", help="children, general or mature. [default: general]")
    ] = None,
    cast: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help='Who someone is: "Ines: woman, 34". Repeatable.')
    ] = None,
    surprise: Annotated[float | None, typer.Option(help="From 0, expected, to 1, surprising. [default: 0.3]")] = None,
    random_seed: Annotated[int | None, typer.Option(help="The same number gives the same plots. [default: 0]")] = None,
    rules: RuleFiles = None,
    block_list: BlockList = None,
    no_block: Annotated[bool, typer.Option("--no-block", help="Lift the block list.")] = False,
    format: Annotated[
        str, typer.Option(help="text, json, graph, markdown, html, svg, dot, mermaid, graphml, twee or ink.")
    ] = "text",
    output: OutputFile = None,
    force: Force = False,
    plugin: PluginFiles = None,
) -> None:
    """Plan plots from a seed."""
    from storyplanner.briefs import revised
    from storyplanner.extractors.extractor import Document
    from storyplanner.extractors.typed.reader import check_text
    from storyplanner.planner import Brief, PlotGraph, Registry, StoryplannerError, log
    from storyplanner.planning import Planner

    if sum(given is not None for given in (seed, seeds, saved)) != 1 or (step is not None and saved is None):
        raise StoryplannerError("Give one of a SEED, --seeds FILE, or --from GRAPH with its --step.")
    steering = (pack, scorer, proposer, length, goal, via, avoid, genre, ending, audience, rules, block_list, surprise)
    if saved is not None and step is None and (no_block or any(given is not None for given in steering)):
        raise StoryplannerError("Without --step, --from only exports the graph. Add --step 0 to plan from its seed.")
    if saved is not None and cast:
        raise StoryplannerError("--cast describes a new seed. A saved graph keeps the cast that it has.")
    if seeds is not None and format not in _LINE_FORMATS:
        raise StoryplannerError(
            f"--format {format} holds one seed's graph. With --seeds, use {' or '.join(_LINE_FORMATS)}."
        )
    claim(output, force or (saved is not None and output == saved and format == "graph"))
    registry = Registry(plugin or ())
    exporter = registry.exporters[format]
    asked = {"goal": goal, "via": via, "avoid": avoid, "surprise": surprise, "random_seed": random_seed}
    asked |= {"genre": genre, "ending": ending, "audience": audience, "cast": cast}
    brief: dict[str, Any] = {name: value for name, value in asked.items() if value is not None}
    brief |= {"block": False} if no_block else {}
    revised(Brief(), **brief, length=8 if length is None else length)

    def planner(base: Brief) -> Planner:
        scorers, proposers = scorer or (() if pack else base.scorers), proposer or (() if pack else base.proposers)
        return Planner(
            pack or base.pack, scorers, proposers=proposers, plugins=registry, rules=rules or (), block_list=block_list
        )

    skipped: list[int] = []
    if saved is not None:
        graph = PlotGraph.load(saved)
        if step is not None:
            graph.step(step)
            going_on = planner(graph.brief)
            graph.brief = revised(graph.brief, **brief, pack=going_on.brief.pack)
            ends = going_on.finish(graph, step, plots=plots, length=length)
            graph.plots = graph.plots if format == "graph" else ends
        graphs: Iterator[PlotGraph] = iter([graph])
    else:
        given = _seeds(seeds) if seeds is not None else [Document("", check_text(seed or "", "seed"))]

        def skip(index: int, error: StoryplannerError) -> None:
            log.error("Skipped the seed %s: %s", given[index].id, error)
            skipped.append(index)

        brief |= {"plots": plots, "length": length or Brief().length, "on_error": skip if seeds is not None else None}
        graphs = planner(Brief()).generate_each([document.text for document in given], **brief)
    results = []
    for graph in graphs:
        if seed is not None:
            log.info("%s\n", _understood(graph))
        for note in graph.notes:
            log.warning("%s", note)
        results.append(exporter.write(graph))
        if output is None:
            emit(results.pop(), None)
    if output is not None and results:
        emit("".join(results), output)
    if skipped:
        raise StoryplannerError(f"{len(skipped)} of the seeds gave no plot.")


def _understood(graph: "PlotGraph") -> str:
    from storyplanner.extractors.typed.summary import summary

    seed = graph.step(0)
    shown = f" These are its last {_EVENTS_SHOWN} events." if len(seed.events) > _EVENTS_SHOWN else ""
    return f"The seed is in the {graph.tense} tense.{shown}\n{summary(seed.cast, seed.events[-_EVENTS_SHOWN:])}"


def _seeds(file: Path) -> list["Document"]:
    from storyplanner.extractors.readers import read_documents
    from storyplanner.planner import StoryplannerError

    if not (documents := list(read_documents([file], by_line=True))):
        raise StoryplannerError(f"{file} holds no seeds. Write one on each line.")
    return documents
