from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from storyplanner.commands.options import Command, PluginFiles, emit

app = typer.Typer(help="List the plugins, start a new one, or check one.")


@app.callback(invoke_without_command=True)
def listing(context: typer.Context, plugin: PluginFiles = None) -> None:
    if context.invoked_subcommand is not None:
        return
    from msgspec import structs

    from storyplanner.planner import Registry, is_built_in

    lines = []
    for kind, table in Registry(plugin or ()).tables.items():
        lines.append(f"{kind}s")
        for name, thing in table.items():
            own = vars(thing).get("__doc__") if callable(thing) else getattr(thing, "suffix", "")
            origin = "" if is_built_in(table.origins[name]) else f" [{table.origins[name]}]"
            lines.append(f"  {name:17} {(own or '').strip().partition(chr(10))[0]}{origin}".rstrip())
            if hasattr(thing, "options") and (defaults := structs.asdict(thing.options)):
                lines.append(f"{'':20}options: {', '.join(f'{key}={value}' for key, value in defaults.items())}")
    emit("\n".join(lines), None)


@app.command(cls=Command)
def new(
    name: Annotated[str, typer.Argument(help="The plugin's name, such as my-scorer.")],
    proposer: Annotated[bool, typer.Option("--proposer", help="Write a proposer in place of a scorer.")] = False,
) -> None:
    """Write an installable package with a scorer or a proposer and a passing test, in a new folder."""
    from storyplanner.planner import log
    from storyplanner.scaffold import new_plugin

    folder = new_plugin(name, role="proposer" if proposer else "scorer")
    log.info("Wrote %s. Next: pip install -e %s && pytest %s", folder, *[f"./{folder}"] * 2)


@app.command(cls=Command)
def check(
    target: Annotated[str, typer.Argument(metavar="FILE", help="A plugin file, or the spec of an installed one.")],
    plugin: PluginFiles = None,
) -> None:
    """Check that a plugin's scorers and proposers keep their contracts."""
    from storyplanner.conformance.proposers import check_proposer
    from storyplanner.conformance.scorers import check_scorer
    from storyplanner.planner import Registry, StoryplannerError, spec_name

    own = [Path(target).resolve()] if target.endswith(".py") else []
    registry = Registry([*(plugin or ()), *own])
    work: list[tuple[str, Callable[[str, Registry], dict[str, str | None]]]]
    checks = [(registry.scorers, check_scorer), (registry.proposers, check_proposer)]
    if own:
        work = [(name, run) for table, run in checks for name, origin in table.origins.items() if origin == str(own[0])]
        if not work or any(str(own[0]) in problem for problem in registry.problems):
            raise StoryplannerError(f"{target} doesn't register a scorer or a proposer cleanly. See docs/plugins.md.")
    elif spec_name(target) in registry.proposers:
        work = [(registry.proposer(target).spec, check_proposer)]
    else:
        work = [(registry.scorer(target).spec, check_scorer)]
    failed = 0
    for spec, run in work:
        for name, fault in run(spec, registry).items():
            emit(f"FAIL {spec}: {name}: {fault}" if fault else f"ok   {spec}: {name}", None)
            failed += fault is not None
    if failed:
        raise StoryplannerError(f"{failed} of the checks failed.")
