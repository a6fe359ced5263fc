"""The whole command line, and a way to run it on a full disk."""

import subprocess
import sys

import typer

from crownhead.apps.cli import build_app

# Past a limit on the size of files a write fails, or with SIGXFSZ left alone kills the writer.
LAUNCHER = """
import os, resource, signal, sys
# Python would not notice that its cached code is cut short.
sys.dont_write_bytecode = os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
from crownhead.apps.main import main
size, kills = int(sys.argv.pop(1)), sys.argv.pop(1) == "killed"
if size:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if kills else signal.SIG_IGN)
main()
"""


def run_in(folder, arguments, size=0, fate=""):
    """With a `size`, no file may grow beyond it."""
    folder.mkdir(exist_ok=True)
    return subprocess.run(
        [sys.executable, "-c", LAUNCHER, str(size), fate, *map(str, arguments)],
        cwd=folder,
        capture_output=True,
        text=True,
    )


def _walk(command, *names):
    for name, below in getattr(command, "commands", {}).items():
        yield from _walk(below, *names, name)
    if not hasattr(command, "commands"):
        yield " ".join(names), [flag for parameter in command.params for flag in parameter.opts]


#: The options of each subcommand, by its full name.
COMMANDS = dict(_walk(typer.main.get_command(build_app(""))))
