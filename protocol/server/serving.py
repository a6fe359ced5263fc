"""The dialects by name, and the loop that serves one on standard input and output."""

import os
import signal
from collections.abc import Mapping
from importlib import import_module
from typing import NamedTuple

from crownhead import __version__
from crownhead.options import find_option
from crownhead.protocol.dialects.checkers_options import find_checkers_option
from crownhead.protocol.server.controller import Controller
from crownhead.protocol.server.dialect import Dialect
from crownhead.protocol.server.streams import STDIN, STDOUT, Output, read_lines

INTERRUPTED = 130


class Entry(NamedTuple):
    """A dialect's class, imported only when it is spoken, and the words that give it away."""

    module: str
    class_name: str
    summary: str
    first_words: tuple[str, ...] = ()
    is_for_checkers: bool = False


_GTP_WORDS = (
    *("protocol_version", "name", "version", "list_commands", "known_command", "list_games"),
    *("set_game", "boardsize", "clear_board", "komi", "time_settings", "time_left", "showboard"),
    *("play", "genmove", "reg_genmove", "final_score", "crownhead-set"),
)

DIALECTS = {
    "uci": Entry("uci", "Uci", "Speak UCI and UGI, as with no arguments."),
    "hub": Entry("hub", "Hub", "Speak Hub, for pydraughts.", ("hub",), is_for_checkers=True),
    "checkers-player": Entry(
        "checkers_player", "CheckersPlayer", "Speak to Checkers Player.", is_for_checkers=True
    ),
    "gtp": Entry("gtp", "Gtp", "Play Othello by GTP, as in Quarry.", _GTP_WORDS),
    "nboard": Entry("nboard", "NBoard", "Play Othello in NBoard.", ("nboard",)),
}


def detect(first_line: str) -> str:
    """The name of the dialect that opens with this line."""
    # GTP may put a number before its command.
    word = next((word for word in first_line.split() if not word.isdigit()), "")
    return next((name for name, entry in DIALECTS.items() if word in entry.first_words), "uci")


def create(name: str, controller: Controller, output: Output) -> Dialect:
    entry = DIALECTS[name]
    module = import_module(f"crownhead.protocol.dialects.{entry.module}")
    dialect: Dialect = getattr(module, entry.class_name)(controller, output)
    dialect.greet()
    return dialect


def serve(name: str | None = None, options: Mapping[str, str] | None = None) -> int:
    """Speak the named dialect, or the one that the first line shows. Returns the exit code.

    Raises OptionError for one of the first `options`.
    """
    controller, output = Controller(), Output()
    find = find_checkers_option if name and DIALECTS[name].is_for_checkers else find_option
    for option, value in (options or {}).items():
        controller.set_option(find(option).name, value)
    scheduler = controller.scheduler
    at_terminal = os.isatty(STDIN) and os.isatty(STDOUT)

    def on_ctrl_c(*_: object) -> None:
        # At a prompt it ends the search and not the conversation.
        if not (at_terminal and scheduler.is_searching):
            os._exit(INTERRUPTED)
        scheduler.stop()

    signal.signal(signal.SIGINT, on_ctrl_c)
    dialect = create(name, controller, output) if name else None
    if at_terminal and not name:
        output.send(f"Crownhead {__version__}. Type help for the commands, or quit.")
    for line in read_lines():
        dialect = dialect or create(detect(line.text), controller, output)
        dialect.receive(line)
        if scheduler.is_quitting:
            break
    scheduler.finish()
    return 0
