import socket
import threading
from typing import Annotated

import typer

from storyplanner.commands.options import BlockList, PluginFiles, RuleFiles


def command(
    pack: Annotated[list[str] | None, typer.Option(metavar="DIR", help="Offer this pack too. Repeatable.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8765,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    rules: RuleFiles = None,
    block_list: BlockList = None,
    plugin: PluginFiles = None,
) -> None:
    """Explore and edit plots in a local page."""
    import webbrowser

    from storyplanner.packs import open_pack, starter_packs
    from storyplanner.planner import Registry, StoryplannerError, log
    from storyplanner.planning import Planner

    try:
        import uvicorn

        from storyplanner.explorer.actions import Actions
        from storyplanner.explorer.server import create_app
    except ImportError:
        raise StoryplannerError("The explorer needs FastAPI. Install storyplanner with its [explorer] extra.") from None

    registry = Registry(plugin or ())
    packs = {name: open_pack(name, registry) for name in (*(pack or ()), *starter_packs())}
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise StoryplannerError(f"Port {port} can't be used ({error.strerror}). Choose another with --port.") from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        actions = Actions(
            packs, lambda opened, scorers: Planner(opened, scorers, rules=rules or (), block_list=block_list)
        )
        actions.planner(next(iter(packs))).warm_up()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        log.info("The explorer is at %s (Ctrl-C stops it).", address)
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        uvicorn.Server(uvicorn.Config(create_app(actions), log_level="warning")).run([listener])
