"""The loop that serves a dialect on standard input and output."""

import os
import signal
from collections.abc import Mapping
from importlib import import_module

from crownhead import __version__
from crownhead.protocol.dialects import DIALECTS, detect
from crownhead.protocol.server.controller import Controller
from crownhead.protocol.server.dialect import Dialect
from crownhead.protocol.server.streams import STDIN, STDOUT, Output, read_lines

INTERRUPTED = 130


def create(
    name: str, controller: Controller, output: Output, options: Mapping[str, str] | None = None
) -> Dialect:
    """The dialect, once it has said what it says first. Raises OptionError."""
    entry = DIALECTS[name]
    module = import_module(f"crownhead.protocol.dialects.{entry.module}")
    dialect: Dialect = getattr(module, entry.class_name)(controller, output)
    for option, value in (options or {}).items():
        dialect.set_option(option, value)
    output.send(*dialect.greeting)
    return dialect


def serve(name: str | None = None, options: Mapping[str, str] | None = None) -> int:
    """Speak the named dialect, or the one that the first line shows. Returns the exit code.

    Raises OptionError for one of the `options`, which a named dialect starts with.
    """
    controller, output = Controller(), Output()
    scheduler = controller.scheduler
    at_terminal = os.isatty(STDIN) and os.isatty(STDOUT)

    def on_ctrl_c(*_: object) -> None:
        # At a prompt it ends the search and not the conversation.
        if not (at_terminal and scheduler.is_searching):
            os._exit(INTERRUPTED)
        scheduler.stop()

    signal.signal(signal.SIGINT, on_ctrl_c)
    dialect = create(name, controller, output, options) if name else None
    if at_terminal and not name:
        output.send(f"Crownhead {__version__}. Type help for the commands, or quit.")
    lines = read_lines(cr_ends_line=lambda: not dialect or dialect.cr_ends_line)
    for line in lines:
        if not dialect and (name := detect(line.text)):
            dialect = create(name, controller, output)
        if dialect:
            dialect.receive(line)
        if scheduler.is_quitting:
            break
    scheduler.finish()
    return 0
