"""The arguments that `prove` and `proof` share."""

from __future__ import annotations

import math
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

from crownhead import Board, CrownheadError, Engine, Limit
from crownhead.apps.arguments import split_option
from crownhead.apps.jobs.executor import MAX_JOBS
from crownhead.apps.jobs.output import tell
from crownhead.files.text import read_text
from crownhead.options import parse_options
from crownhead.pdn.given import given_board
from crownhead.search.memory import usable_memory
from crownhead.search.threads import available_cores

# The Hash where none is given: so many MiB a thread, up to this share of the free memory.
HASH_PER_THREAD, MEMORY_SHARE = 1024, 0.25

EngineOptions = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="An engine option, such as EgdbPath=db."),
]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=MAX_JOBS, help="Threads; one a core by default.", show_default=False),
]


def given_options(options: list[str] | None) -> dict[str, Any]:
    return parse_options(dict(map(split_option, options or ())))


def proving_engine(given: dict[str, Any], jobs: int | None) -> Engine:
    """With the threads and the table that proofs want, unless told otherwise."""
    threads = min(jobs or given.get("Threads") or available_cores(), available_cores(), 512)
    hash_mib = min(HASH_PER_THREAD * threads, int(MEMORY_SHARE * usable_memory()) >> 20)
    return Engine({"Hash": max(hash_mib, 1), **given, "Threads": threads}, tell)


def limit_of(seconds: float | None, nodes: int | None) -> Limit:
    if seconds is not None and not 0 < seconds < math.inf:
        raise CrownheadError(f"--seconds must be more than 0, not {seconds}")
    return Limit(time=seconds, nodes=nodes)


def played(fen: str | None, moves: str, game: str) -> Board:
    """A new board after the moves. Either may be `-`, for standard input."""
    if fen == moves == "-":
        raise CrownheadError("only one of --fen and --moves can be read from standard input")
    fen = read_text("-").strip() if fen == "-" else fen
    board = given_board(fen, read_text("-") if moves == "-" else moves, game)
    return Board(board.game, board.fen())


def status_line() -> Progress:
    """For work of unknown length: on standard error, and only when that is a terminal."""
    console = Console(stderr=True)
    columns = SpinnerColumn(), TimeElapsedColumn(), "{task.description}"
    return Progress(*columns, console=console, disable=not console.is_terminal, transient=True)
