"""`crownhead play`."""

import io
import os
import sys
import threading
import webbrowser
from contextlib import suppress
from typing import Annotated, Any

import typer

from crownhead import CrownheadError
from crownhead.apps.play.starts import start_names
from crownhead.games import DEFAULT_GAME, GAME_NAMES, get_game, sized_games
from crownhead.games.presentation import either
from crownhead.options import LEVEL_NAMES

MAX_MOVETIME = 30_000

app = typer.Typer()


def _terminal_option(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="With --terminal", show_default=False)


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
    movetime: Annotated[
        int, typer.Option(min=1, max=MAX_MOVETIME, help="The most ms for a move or a hint.")
    ] = 1000,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**63 - 1, help="Fixes every random choice.")
    ] = None,
    game: Annotated[str | None, _terminal_option(f"{', '.join(GAME_NAMES)}.")] = None,
    level: Annotated[
        str | None, _terminal_option(f"{', '.join(LEVEL_NAMES)}. By default medium.")
    ] = None,
    side: Annotated[
        str | None, _terminal_option("Yours: black (who starts), white, or both for two people.")
    ] = None,
    start: Annotated[str | None, _terminal_option(f"{', '.join(start_names())}.")] = None,
    fen: Annotated[str | None, _terminal_option("A position to start from.")] = None,
    width: Annotated[int | None, _terminal_option("Columns of a Connect-4 board.")] = None,
    height: Annotated[int | None, _terminal_option("Rows of a Connect-4 board.")] = None,
) -> None:
    """Play and analyse on a board in your browser, or in the terminal.

    Example: crownhead play

    Example: crownhead play --terminal --game othello --level hard
    """
    words = {"game": game, "level": level, "side": side, "start": start}
    choices: dict[str, Any] = {name: word and word.lower() for name, word in words.items()}
    choices |= {"fen": fen, "width": width, "height": height}
    choices = {name: value for name, value in choices.items() if value is not None}
    if terminal:
        _play_in_terminal(choices, movetime / 1000, seed)
    elif choices:
        raise CrownheadError(f"--{next(iter(choices))} needs --terminal; the page asks for itself")
    else:
        _serve_page(port, not no_browser, movetime / 1000, seed)


def _play_in_terminal(choices: dict[str, Any], move_seconds: float, seed: int | None) -> None:
    from crownhead.apps.play.terminal.session import Choices, Session

    if {"start", "fen"} <= choices.keys():
        raise CrownheadError("give --start or --fen, not both")
    is_sized = get_game(choices.get("game", DEFAULT_GAME)).is_sized
    if choices.keys() & {"width", "height"} and not is_sized:
        raise CrownheadError(f"--width and --height need --game {either(sized_games())}")
    if not isinstance(sys.stdin, io.TextIOWrapper):
        raise CrownheadError("standard input is closed")
    sys.stdin.reconfigure(errors="replace")
    Session(Choices(**choices), move_seconds, seed).run()


def _serve_page(port: int | None, open_browser: bool, seconds: float, seed: int | None) -> None:
    from crownhead.apps.play.web.api import Settings
    from crownhead.apps.play.web.server import BoardServer

    server = BoardServer(port, Settings(move_seconds=seconds, seed=seed))
    with suppress(KeyboardInterrupt):
        print(f"Crownhead is at {server.address}")
        print("Choose Quit there, or press Ctrl-C here, to stop it.", flush=True)
        if open_browser and _has_screen():
            # Some browsers do not return until their window closes.
            threading.Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
        server.serve_until_stopped()


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser, which cannot run the page."""
    names = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))
