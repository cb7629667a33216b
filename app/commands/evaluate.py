from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

import typer

from storyplanner.commands.options import (
    ExtractorSpec,
    Force,
    InputPaths,
    Jobs,
    OutputFile,
    PluginFiles,
    ProposerSpecs,
    RandomSeed,
    ScorerSpecs,
    SkipBad,
    TextColumn,
    claim,
    emit,
)


def command(
    task: Annotated[str, typer.Argument(help="mcnc, ordering, prediction, cloze, story-cloze, extraction or plots.")],
    inputs: InputPaths,
    pack: Annotated[str, typer.Option(metavar="NAME|DIR", help="A starter pack, or a pack folder.")] = "films",
    scorer: ScorerSpecs = None,
    proposer: ProposerSpecs = None,
    protocol: Annotated[Literal["strict", "paper"] | None, typer.Option(help="[default: strict]")] = None,
    encoding: Annotated[str | None, typer.Option(help="A sentence encoding, or all. [default: verb-patient]")] = None,
    context: Annotated[int, typer.Option(min=1, help="Events before each mcnc or cloze answer.")] = 8,
    count: Annotated[int | None, typer.Option("--questions", min=1, help="The most questions to ask.")] = None,
    half: Annotated[Literal["all", "dev", "test"], typer.Option(help="Which rows of story-cloze.")] = "all",
    save: Annotated[
        Path | None, typer.Option("--save-questions", metavar="FILE", help="Give it as INPUT later.")
    ] = None,
    allow_seen: Annotated[bool, typer.Option("--allow-seen", help="Accept stories that the pack trained on.")] = False,
    format: Annotated[
        Literal["text", "json", "markdown", "svg", "png"], typer.Option(help="svg, png: a chart.")
    ] = "text",
    output: OutputFile = None,
    force: Force = False,
    random_seed: RandomSeed = 0,
    extractor: ExtractorSpec = "parser",
    text_column: TextColumn = None,
    skip_bad: SkipBad = False,
    jobs: Jobs = None,
    plugin: PluginFiles = None,
) -> None:
    """Measure scorers on a task, beside its controls."""
    from storyplanner.evaluation import evaluate, evaluate_extraction, questions
    from storyplanner.packs import open_pack
    from storyplanner.planner import SENTENCE_ENCODINGS, Registry, StoryplannerError
    from storyplanner.reading import Reading, corpora

    claim(output, force)
    claim(save, force)
    several = encoding == "all" and task in ("ordering", "prediction")
    if several and (save or format in ("svg", "png")):
        raise StoryplannerError("A chart or a saved question set holds one encoding. Name one with --encoding.")
    if proposer and task != "plots":
        raise StoryplannerError("--proposer is for `eval plots`. The other tasks measure scorers alone.")
    registry = Registry(plugin or ())
    reading = Reading(extractor=extractor, text_column=text_column, skip_bad=skip_bad, jobs=jobs)
    if task == "extraction":
        emit(evaluate_extraction(inputs, extractor, plugins=registry).render(format), output)
        return
    opened = open_pack(pack, registry)
    for spec in scorer or ():  # a mistake shouldn't wait for the extraction
        opened[spec]
    if task == "plots":
        from storyplanner.judging import evaluate_plots

        report = evaluate_plots(
            inputs,
            opened,
            scorer or (),
            proposers=proposer or (),
            count=count or 200,
            random_seed=random_seed,
            allow_seen=allow_seen,
            reading=reading,
        )
        emit(report.render(format), output)
        return
    rendered = []
    with corpora(inputs, reading, registry) if several else nullcontext(inputs) as sources:
        for name in SENTENCE_ENCODINGS if several else [encoding]:
            asked = questions(
                task,
                sources,
                opened,
                protocol=protocol,
                encoding=name,
                context=context,
                count=count,
                half=half,
                random_seed=random_seed,
                reading=reading,
                plugins=registry,
            )
            rendered.append(
                evaluate(asked, opened, scorer or (), allow_seen=allow_seen, plugins=registry).render(format)
            )
    if save is not None:
        asked.save(save)
    emit("\n".join(map(str, rendered)) if several else rendered[0], output)
