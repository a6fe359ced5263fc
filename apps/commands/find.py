"""`crownhead find`: the games that reach a position, or have a material, a player or an opening."""

import json
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from crownhead import Board, CrownheadError
from crownhead.apps.arguments import Overwrite
from crownhead.apps.finding import Found, game_table, statistics, statistics_table
from crownhead.apps.jobs.output import Output, check_files, open_output, tell
from crownhead.apps.suffixes import choose_format
from crownhead.errors import quote
from crownhead.files.text import read_text, source_name
from crownhead.games import DEFAULT_GAME, GAME_NAMES
from crownhead.options import OPTIONS
from crownhead.pdn import Collection, Hit, dumps
from crownhead.pdn.given import given_board
from crownhead.pdn.writer import json_fields

app = typer.Typer()

MAX_NAMED_ERRORS = 5


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"
    PDN = "pdn"


@app.command()
def find(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="PDN files; - is standard input.")
    ],
    fen: Annotated[str | None, typer.Option(help="A position, by any order of moves.")] = None,
    moves: Annotated[str, typer.Option(help="The position after these moves.")] = "",
    material: Annotated[
        str, typer.Option(help="Black's and White's: 3-2 pieces, or 2m1k-2k men and kings.")
    ] = "",
    opening: Annotated[str, typer.Option(help="A name, a ballot's number, or moves.")] = "",
    reverse: Annotated[
        bool, typer.Option("--reverse", help="Also those with the colours reversed.")
    ] = False,
    player: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="With either colour; twice for a pair.")
    ] = None,
    black: Annotated[str, typer.Option(metavar="NAME", help="Who had Black.")] = "",
    white: Annotated[str, typer.Option(metavar="NAME", help="Who had White.")] = "",
    result: Annotated[
        str, typer.Option(help="1-0 (Black won), 0-1, draw, *; or the player's win or loss.")
    ] = "",
    tag: Annotated[
        list[str] | None, typer.Option(metavar="NAME=WORDS", help="Words in a tag, as Event=1946.")
    ] = None,
    text: Annotated[str, typer.Option(metavar="WORDS", help="Words in any tag.")] = "",
    stats: Annotated[
        bool, typer.Option("--stats", help="Only the totals and the next moves.")
    ] = False,
    output_format: Annotated[
        Format | None, typer.Option("--format", show_default="by the file's name, else table")
    ] = None,
    output_path: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write to this file.")
    ] = None,
    overwrite: Overwrite = False,
    index: Annotated[bool, typer.Option(help="Keep and use an index of each large file.")] = True,
    game: Annotated[
        str, typer.Option(help=f"For what does not tell its own: {', '.join(GAME_NAMES)}.")
    ] = DEFAULT_GAME,
) -> None:
    """Find games by position, material, opening, player or result, and count the next moves.

    A bad record is searched up to its error. It is named on standard error, and the exit code is 1.

    Example: crownhead find tinsley.pdn --moves "11-15 23-19 8-11" --player Tinsley --result win
    """
    game = str(OPTIONS["Game"].parse(game))
    output_format = choose_format(Format, output_path, output_format)
    if stats and output_format is Format.PDN:
        raise CrownheadError("statistics cannot be PDN; leave out --stats, or choose a --format")
    question: dict[str, Any] = {
        "position": _position(fen, moves, game, files),
        "material": material,
        "opening": opening,
        "reverse": reverse,
        "player": player or (),
        "black": black,
        "white": white,
        "result": result,
        "tags": dict(map(_split_tag, tag or ())),
        "text": text,
    }
    # A question that makes no sense is refused before any file is read.
    Collection((), game).find(**question)
    check_files(files, output_path, overwrite=overwrite)
    writes_records = output_format in (Format.JSONL, Format.PDN) and not stats
    hits: list[Hit] = []
    found: list[Found] = []
    searched = errors = 0
    with open_output(output_path, overwrite=overwrite) as output:
        for file in files:
            games = _read(file, game, index, output)
            own_hits, name = games.find(**question), file if len(files) > 1 else None
            if writes_records:
                for piece in _records(games, own_hits, output_format, searched, name):
                    output.write(piece)
            elif not stats:
                found += (Found.of(games, hit, searched, name) for hit in own_hits)
            hits += own_hits
            searched += len(games)
            errors += len(games.errors)
        output.has_results = bool(hits)
        totals = statistics(hits, searched)
        if output_format is Format.TABLE:
            output.write(game_table(found) + statistics_table(totals))
        elif not writes_records:
            listed = {} if stats else {"games": [each.fields() for each in found]}
            output.write(json.dumps(totals | listed) + "\n")
        elif not hits:
            tell(f"none of the {searched:,} games fits")
    raise typer.Exit(1 if errors else 0)


def _position(fen: str | None, moves: str, game: str, files: list[str]) -> Board | None:
    if fen == "-":
        if "-" in files:
            raise CrownheadError("standard input cannot be both the position and the games")
        fen = read_text("-").strip()
    return given_board(fen, moves, game) if fen is not None or moves else None


def _split_tag(text: str) -> tuple[str, str]:
    name, equals, words = text.partition("=")
    if not (equals and name.strip()):
        raise CrownheadError(f"--tag takes NAME=WORDS, as Event=1946, not {quote(text)}")
    return name.strip(), words


def _read(file: str, game: str, keep_index: bool, output: Output) -> Collection:
    task = output.progress.add_task("Reading", total=None)
    games = Collection.read(
        file,
        game,
        keep_index=keep_index,
        on_progress=lambda count: output.progress.update(task, completed=count),
        on_problem=tell,
    )
    output.progress.remove_task(task)
    name, errors = source_name(file), games.errors
    for error in errors[:MAX_NAMED_ERRORS]:
        tell(f"error: {name}: {error}")
    if (more := len(errors) - MAX_NAMED_ERRORS) > 0:
        tell(f"error: {name}: {more:,} more records are bad; `crownhead pdn` names them all")
    if not games:
        tell(f"{name} holds no records")
    return games


def _records(
    games: Collection, hits: list[Hit], output_format: Format, earlier: int, file: str | None
) -> Iterator[str]:
    """As `crownhead pdn` writes them."""
    for hit in hits:
        record = games[hit.number]
        if output_format is Format.JSONL:
            yield json.dumps(json_fields(record, earlier + hit.number + 1, file)) + "\n"
        elif not record.error:
            yield dumps(record)
