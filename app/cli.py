"""The command line: gathers the commands, and turns a user's mistake into one message."""

import atexit
import gc
import logging
import os
import sys

import typer

from storyplanner.commands import evaluate, events, extract, generate, plugins, serve, train
from storyplanner.commands.options import Command
from storyplanner.planner import StoryplannerError, log

app = typer.Typer(
    help="Learn from text what tends to happen next, and plan plots from a seed.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_COMMANDS = {
    "generate": generate,
    "events": events,
    "extract": extract,
    "train": train,
    "eval": evaluate,
    "serve": serve,
}
for name, module in _COMMANDS.items():
    app.command(name, cls=Command)(module.command)
app.add_typer(plugins.app, name="plugins")


def main() -> None:
    """Run a command. Set STORYPLANNER_DEBUG=1 to see the traceback behind an error."""
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    # Importing torch and spaCy makes a million objects that live to the end. Searching them for cycles, on the way in
    # and again on the way out, would take a quarter of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="storyplanner")
    except (StoryplannerError, OSError) as error:
        if os.environ.get("STORYPLANNER_DEBUG"):
            raise
        if isinstance(error, OSError) and error.strerror:
            sys.exit(f"Error: {error.strerror}{f': {error.filename}' if error.filename else ''}.")
        sys.exit(f"Error: {error}")
