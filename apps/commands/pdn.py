"""`crownhead pdn`: check PDN files, and convert them."""

import json
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from crownhead.apps.arguments import Overwrite
from crownhead.apps.jobs.output import check_files, open_output, tell
from crownhead.apps.suffixes import refuse_foreign
from crownhead.files.text import source_name
from crownhead.games import DEFAULT_GAME, GAME_NAMES
from crownhead.options import OPTIONS
from crownhead.pdn import Record, dumps, read_games
from crownhead.pdn.writer import json_fields

app = typer.Typer()


class Format(StrEnum):
    JSONL = "jsonl"
    PDN = "pdn"


@app.command()
def pdn(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="PDN files; - is standard input.")
    ],
    output_format: Annotated[
        Format | None,
        typer.Option(
            "--format", help="One JSON object a record, or clean PDN 3.0.", show_default="jsonl"
        ),
    ] = None,
    output_path: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write to this file.")
    ] = None,
    overwrite: Overwrite = False,
    game: Annotated[
        str, typer.Option(help=f"For records that do not tell theirs: {', '.join(GAME_NAMES)}.")
    ] = DEFAULT_GAME,
) -> None:
    """Check every move in PDN files, and convert them to JSON Lines or clean PDN.

    A bad record is named on standard error and makes the exit code 1; the others are still read.

    Example: crownhead pdn games.pdn --format pdn --output clean.pdn
    """
    game = str(OPTIONS["Game"].parse(game))
    refuse_foreign(output_path, "records are saved as JSON Lines or PDN")
    check_files(files, output_path, overwrite=overwrite)
    errors = index = 0
    records = ((file, record) for file in files for record in _read(file, game))
    with open_output(output_path, overwrite=overwrite) as output:
        task = output.progress.add_task("Reading", total=None)
        for index, (file, record) in enumerate(records, 1):
            if record.error:
                errors += 1
                tell(f"error: {source_name(file)}: {record.error}")
            if output_format is not Format.PDN:
                fields = json_fields(record, index, file if len(files) > 1 else None)
                output.write(json.dumps(fields) + "\n")
            elif not record.error:
                output.write(dumps(record))
            output.progress.advance(task)
        output.has_results = errors < index
    if output_format is None and output_path and output_path.suffix.lower() == ".pdn":
        tell(f"{output_path} holds JSON Lines; for PDN, add --format pdn")
    raise typer.Exit(1 if errors else 0)


def _read(file: str, game: str) -> Iterator[Record]:
    record = None
    for record in read_games(file, game):
        yield record
    if record is None:
        tell(f"{source_name(file)} holds no records")
