"""The arguments that `analyse` shares with the commands that build on it."""

from collections.abc import Mapping
from enum import StrEnum
from math import isfinite
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from crownhead import CrownheadError

#: Of pictures, documents and archives, which no text may pass for.
FOREIGN_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".svg", ".pdf", ".doc", ".docx"),
    *(".xls", ".xlsx", ".odt", ".ods", ".parquet", ".zip", ".gz", ".bz2", ".xz", ".zst"),
)
_FORMATS_BY_SUFFIX: Mapping[str, str] = {
    **dict.fromkeys((".text", ".txt", ".log", ".out", ".dat", ".tmp"), "text"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    ".csv": "csv",
    **dict.fromkeys((".pdn", ".pgn"), "pdn"),
    **dict.fromkeys((".html", ".htm"), "html"),
}
MAX_PROVE_SECONDS = 1e9

Kind = TypeVar("Kind", bound=StrEnum)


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


def choose_format(kinds: type[Kind], output: Path | None, given: Kind | None) -> Kind:
    """By default the first. Raises CrownheadError if the name leaves it open, or suits none."""
    suffix, names = output.suffix.lower() if output else "", [kind.value for kind in kinds]
    chosen = given or (_FORMATS_BY_SUFFIX.get(suffix) if suffix else names[0])
    if chosen not in names or suffix in FOREIGN_SUFFIXES:
        listed = f"{', '.join(names[:-1])} and {names[-1]}".replace("text", "text (.txt)")
        raise CrownheadError(f"{output} names no format; the formats are {listed}")
    return kinds(chosen)
