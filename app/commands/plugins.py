from pathlib import Path
from typing import Annotated

import typer

from storyplanner.commands.options import PluginFiles, emit

app = typer.Typer(help="List the plugins, start a new one, or check one.")


@app.callback(invoke_without_command=True)
def listing(context: typer.Context, plugin: PluginFiles = None) -> None:
    if context.invoked_subcommand is not None:
        return
    from msgspec import structs

    from storyplanner.planner import Registry

    lines = []
    for kind, table in Registry(plugin or ()).tables.items():
        lines.append(f"{kind}s")
        for name, thing in table.items():
            own = vars(thing).get("__doc__") if callable(thing) else getattr(thing, "suffix", "")
            origin = "" if table.origins[name].startswith("storyplanner.") else f" [{table.origins[name]}]"
            lines.append(f"  {name:17} {(own or '').strip().partition(chr(10))[0]}{origin}".rstrip())
            if hasattr(thing, "options") and (defaults := structs.asdict(thing.options)):
                lines.append(f"{'':20}options: {', '.join(f'{key}={value}' for key, value in defaults.items())}")
    emit("\n".join(lines), None)


@app.command()
def new(name: Annotated[str, typer.Argument(help="The scorer's name, such as my-scorer.")]) -> None:
    """Write an installable package with a scorer and a passing test, in a new folder."""
    from storyplanner.planner import log
    from storyplanner.scaffold import new_plugin

    folder = new_plugin(name)
    log.info("Wrote %s. Next: pip install -e %s && pytest %s", folder, *[f"./{folder}"] * 2)


@app.command()
def check(
    target: Annotated[str, typer.Argument(metavar="FILE", help="A plugin file, or an installed scorer's spec.")],
    plugin: PluginFiles = None,
) -> None:
    """Check that a plugin's scorers keep the contract."""
    from storyplanner.conformance import check_scorer
    from storyplanner.planner import Registry, StoryplannerError

    is_file = target.endswith(".py")
    registry = Registry([*(plugin or ()), *[Path(target)] * is_file])
    own = str(Path(target).resolve())
    specs = [name for name, origin in registry.scorers.origins.items() if origin == own] if is_file else [target]
    if not specs or any(own in problem for problem in registry.problems):
        raise StoryplannerError(f"{target} doesn't register a scorer cleanly. See docs/plugins.md for an example.")
    failed = 0
    for spec in specs:
        for name, fault in check_scorer(registry.scorer(spec).spec, registry).items():
            emit(f"{'FAIL' if fault else 'ok  '} {spec}: {name}{f': {fault}' if fault else ''}", None)
            failed += fault is not None
    if failed:
        raise StoryplannerError(f"{failed} of the checks failed.")
