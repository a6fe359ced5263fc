"""Finds the subcommands, and turns their errors into one line and an exit code."""

import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from crownhead import CrownheadError, __version__
from crownhead.apps import commands
from crownhead.apps.arguments import split_option
from crownhead.files.writing import NO_ROOM
from crownhead.protocol.dialects import DIALECTS
from crownhead.protocol.server import serving

HELP = """A fast, scriptable engine for English checkers.

With no arguments it speaks UCI and UGI on standard input; type `help` there.

Example: printf 'position startpos\\ngo movetime 1000\\n' | crownhead
"""


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"crownhead {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def _add_dialect(app: typer.Typer, name: str) -> None:
    @app.command(
        name,
        help=f"{DIALECTS[name].summary}\n\nExample: crownhead {name}",
        rich_help_panel="Protocols",
    )
    def speak(
        option: Annotated[
            list[str] | None,
            typer.Option(metavar="NAME=VALUE", help="An engine option, such as Level=easy."),
        ] = None,
    ) -> None:
        # Some GUIs can set no option, but every one lets its user write the command.
        raise typer.Exit(serving.serve(name, dict(map(split_option, option or ()))))


def build_app(wanted: str) -> typer.Typer:
    """The command line. Only the `wanted` subcommand is imported, if there is such a one."""
    app = typer.Typer(
        help=HELP,
        callback=_root,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [wanted] if wanted in names else names:
        command: typer.Typer = import_module(f"{commands.__name__}.{name}").app
        if len(command.registered_commands) == 1 and not command.registered_callback:
            command.registered_commands[0].name = name
            app.add_typer(command)
        else:
            app.add_typer(command, name=name)
    for name in DIALECTS:
        _add_dialect(app, name)
    return app


def _end_output() -> None:
    """Drop what standard output will not take, or Python would complain of it again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(cause: str, code: int = 1) -> NoReturn:
    from crownhead.apps.jobs.output import printable

    _end_output()
    print(f"crownhead: error: {' '.join(printable(cause).split())}", file=sys.stderr)
    sys.exit(code)


def run(arguments: list[str]) -> NoReturn:
    try:
        code = build_app(arguments[0])(arguments, prog_name="crownhead", standalone_mode=False)
        sys.stdout.flush()
    except CrownheadError as error:
        _fail(str(error))
    except BrokenPipeError:
        # The reader has gone, as `head` does.
        _end_output()
        sys.exit(0)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        advice = "; make room, then give the same command again" if error.errno in NO_ROOM else ""
        _fail(cause + advice)
    except MemoryError:
        _fail("out of memory")
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(serving.INTERRUPTED)
    except Exception as error:
        # Typer keeps the class of its usage errors private, so they are known by their shape.
        if not (hasattr(error, "format_message") and hasattr(error, "exit_code")):
            raise
        _fail(error.format_message(), error.exit_code)
    sys.exit(code if isinstance(code, int) else 0)
