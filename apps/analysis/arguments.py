"""The arguments that `analyse` shares with the commands that build on it."""

from math import isfinite
from pathlib import Path
from typing import Annotated

import typer

from crownhead import CrownheadError

MAX_PROVE_SECONDS = 1e9


def _check_seconds(seconds: float) -> float:
    if not (isfinite(seconds) and 0 <= seconds <= MAX_PROVE_SECONDS):
        raise CrownheadError(f"--prove takes seconds, from 0 to a billion, not {seconds}")
    return seconds


Files = Annotated[
    list[str] | None,
    typer.Argument(metavar="FILE", help="PDN, or one FEN a line; - is standard input."),
]
Fens = Annotated[
    list[str] | None,
    typer.Option("--fen", help="A position, or startpos. Repeatable.", rich_help_panel="Input"),
]
Records = Annotated[
    str | None, typer.Option(help="Only these, such as 3,10-20.", rich_help_panel="Input")
]
Prove = Annotated[
    float,
    typer.Option(
        metavar="SECONDS",
        callback=_check_seconds,
        help="The prover's time for each position beyond the databases.",
        rich_help_panel="Search",
    ),
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", help="An engine option, as Hash=64.", rich_help_panel="Search"),
]
OutputFile = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Write to this file.", rich_help_panel="Output"),
]
Jobs = Annotated[
    int | None, typer.Option(help="Processes; one a core by default.", rich_help_panel="Running")
]
Cluster = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on a Dask scheduler.", rich_help_panel="Running"),
]
