"""`crownhead play`."""

import io
import os
import sys
import threading
import webbrowser
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crownhead import CrownheadError
from crownhead.apps.arguments import split_option
from crownhead.apps.play.opponent import make_engine
from crownhead.apps.play.starts import start_names
from crownhead.games import DEFAULT_GAME, GAME_NAMES, get_game, sized_games
from crownhead.games.presentation import either
from crownhead.options import LEVEL_NAMES, parse_options

if TYPE_CHECKING:
    from crownhead.apps.play.web.api import Settings

MAX_MOVETIME = 30_000

_ONLY_SHARED = ("clock", "new_link", "listen", "share_port", "share_url")

app = typer.Typer()


def _game_option(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="With --terminal or --share", show_default=False)


def _share_option(*names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel="With --share", show_default=False, **details)


@app.command()
def play(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="Where to serve the page; 0 for any free port."),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the page's address.")
    ] = False,
    terminal: Annotated[
        bool, typer.Option("--terminal", help="Play here, by typing, and serve no page.")
    ] = False,
    share: Annotated[
        bool, typer.Option("--share", help="Play a friend on another computer: prints their link.")
    ] = False,
    movetime: Annotated[
        int, typer.Option(min=1, max=MAX_MOVETIME, help="The most ms for a move or a hint.")
    ] = 1000,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**63 - 1, help="Fixes every random choice.")
    ] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="An engine option, such as EgdbPath. Repeatable."),
    ] = None,
    game: Annotated[str | None, _game_option(f"{', '.join(GAME_NAMES)}.")] = None,
    level: Annotated[
        str | None, _game_option(f"In the terminal: {', '.join(LEVEL_NAMES)}. By default medium.")
    ] = None,
    side: Annotated[
        str | None,
        _game_option("Yours: black (who starts) or white; or both (terminal), random (share)."),
    ] = None,
    start: Annotated[str | None, _game_option(f"{', '.join(start_names())}.")] = None,
    fen: Annotated[str | None, _game_option("A position to start from.")] = None,
    width: Annotated[int | None, _game_option("Columns of a Connect-4 board.")] = None,
    height: Annotated[int | None, _game_option("Rows of a Connect-4 board.")] = None,
    clock: Annotated[
        str | None, _share_option(metavar="5+3", help="Minutes each, and seconds added a move.")
    ] = None,
    new_link: Annotated[
        bool, _share_option("--new-link", help="Put an unfinished game away, and end its link.")
    ] = False,
    listen: Annotated[
        str | None, _share_option(metavar="ADDRESS", help="Let the friend in here only.")
    ] = None,
    share_port: Annotated[
        int | None,
        _share_option(min=0, max=65535, help="The friend's port: as last time, at first 8433."),
    ] = None,
    share_url: Annotated[
        str | None, _share_option(metavar="URL", help="For the link: where a tunnel starts.")
    ] = None,
) -> None:
    """Play and analyse on a board in your browser, or in the terminal.

    Example: crownhead play

    Example: crownhead play --share --clock 10+5

    Example: crownhead play --terminal --game othello --level hard
    """
    words = _given(game=game, level=level, side=side, start=start)
    choices = {name: word.lower() for name, word in words.items()}
    choices |= _given(fen=fen, width=width, height=height, clock=clock)
    network = _given(
        listen=listen, share_port=share_port, share_url=share_url, new_link=new_link or None
    )
    _check_choices(choices | network, terminal, share)
    options = parse_options(dict(map(split_option, option or ())))
    if terminal:
        _play_in_terminal(choices, movetime / 1000, seed, options)
        return
    from crownhead.apps.play.web.api import Settings

    if options:
        # A file that is not there is named now, and not at the page's first search.
        make_engine(seed, options).close()
    settings = Settings(move_seconds=movetime / 1000, seed=seed, options=options, is_shared=share)
    with suppress(KeyboardInterrupt):
        if share:
            _share(port, settings, not no_browser, choices, network)
        else:
            _serve_page(port, settings, not no_browser)


def _given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _check_choices(choices: dict[str, Any], terminal: bool, share: bool) -> None:
    if terminal and share:
        raise CrownheadError("give --terminal or --share, not both")
    for name in choices:
        if name in _ONLY_SHARED and not share:
            raise CrownheadError(f"--{name.replace('_', '-')} needs --share")
        if name == "level" and not terminal:
            raise CrownheadError("--level needs --terminal; the page asks for itself")
        if not (terminal or share):
            raise CrownheadError(f"--{name} needs --terminal or --share; the page asks for itself")
    if {"start", "fen"} <= choices.keys():
        raise CrownheadError("give --start or --fen, not both")
    is_sized = get_game(choices.get("game", DEFAULT_GAME)).is_sized
    if choices.keys() & {"width", "height"} and not is_sized:
        raise CrownheadError(f"--width and --height need --game {either(sized_games())}")


def _play_in_terminal(
    choices: dict[str, Any], move_seconds: float, seed: int | None, options: Mapping[str, object]
) -> None:
    from crownhead.apps.play.terminal.session import Choices, Session

    if not isinstance(sys.stdin, io.TextIOWrapper):
        raise CrownheadError("standard input is closed")
    sys.stdin.reconfigure(errors="replace")
    Session(Choices(**choices), move_seconds, seed, options).run()


def _serve_page(port: int | None, settings: "Settings", open_browser: bool) -> None:
    from crownhead.apps.play.web.server import BoardServer

    server = BoardServer(port, settings)
    print(f"Crownhead is at {server.address}")
    print("Choose Quit there, or press Ctrl-C here, to stop it.", flush=True)
    if open_browser:
        _open_browser(server.address)
    server.serve_until_stopped()


def _share(
    port: int | None,
    settings: "Settings",
    open_browser: bool,
    choices: dict[str, Any],
    network: dict[str, Any],
) -> None:
    from crownhead.apps.play.share.server import Sharing, SharingServer

    server = SharingServer(port, settings, Sharing(choices, **network))
    print(*server.introduction(), "Press Ctrl-C to stop it.", sep="\n", flush=True)
    if open_browser:
        _open_browser(server.table_address)
    server.serve_until_stopped()


def _open_browser(address: str) -> None:
    if _has_screen():
        # Some browsers do not return until their window closes.
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser, which cannot run the page."""
    names = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))
