"""`crownhead diagram`: a position as a picture."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from crownhead import Board, CrownheadError
from crownhead.apps.arguments import Overwrite
from crownhead.apps.jobs.output import check_files, is_plain_file, open_binary
from crownhead.board import DiagramOptions
from crownhead.errors import quote
from crownhead.files.text import source_name
from crownhead.games.diagram import COLORS, PNG_SIZE
from crownhead.games.presentation import player_name
from crownhead.pdn import read_games
from crownhead.pdn.given import given_board

app = typer.Typer()


class Format(StrEnum):
    SVG = "svg"
    PNG = "png"


@app.command()
def diagram(
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="Games or positions; - is standard input."),
    ] = None,
    fen: Annotated[str | None, typer.Option(help="The position, in place of a file.")] = None,
    moves: Annotated[str, typer.Option(help="Moves from --fen, or from the start.")] = "",
    record: Annotated[
        int | None, typer.Option(min=1, help="Which record, if the file has several.")
    ] = None,
    ply: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="After so many of its moves.",
            show_default="the end of a game, the start of a problem",
        ),
    ] = None,
    flip: Annotated[bool, typer.Option("--flip", help="Put Black at the bottom.")] = False,
    numbers: Annotated[bool, typer.Option(help="Number the squares.")] = True,
    arrow: Annotated[
        list[str] | None,
        typer.Option(metavar="MOVE[=COLOR]", help=f"Draw a move, in {', '.join(COLORS)}."),
    ] = None,
    highlight: Annotated[
        list[str] | None, typer.Option(metavar="SQUARE[=COLOR]", help="Mark squares, as 14,18=red.")
    ] = None,
    last_move: Annotated[bool, typer.Option(help="Mark the squares of the last move.")] = True,
    caption: Annotated[
        list[str] | None,
        typer.Option(
            help="A line below the board; the first of several is bold.",
            show_default="who is to move",
        ),
    ] = None,
    for_print: Annotated[bool, typer.Option("--print", help="In black and white.")] = False,
    size: Annotated[
        int | None, typer.Option(help="The width in pixels.", show_default=f"{PNG_SIZE} for a PNG")
    ] = None,
    output_format: Annotated[
        Format | None, typer.Option("--format", show_default="by the file's name, else svg")
    ] = None,
    output_path: Annotated[
        Path, typer.Option("--output", "-o", help="An .svg or .png file.", show_default=False)
    ] = Path("-"),
    overwrite: Overwrite = False,
) -> None:
    """Draw a position as SVG or PNG, for a page or for print.

    Example: crownhead diagram --fen W:WK19,K23:B12,K28 --caption "First Position" -o first.png
    """
    file, fen = ("-", None) if fen == "-" and not file else (file, fen)
    if bool(file) == bool(fen or moves):
        raise CrownheadError("give a file, or else --fen or --moves")
    if not file and (record or ply is not None):
        raise CrownheadError("--record and --ply choose a position in a file")
    output_format = output_format or _format_of(output_path)
    check_files([file] if file else [], output_path, overwrite=overwrite)
    board = _from_file(file, record, ply) if file else given_board(fen, moves)
    options = DiagramOptions(
        flipped=flip,
        numbers=numbers,
        arrows=_marks(arrow, "blue"),
        highlights=_marks(highlight, "yellow"),
        caption=_state(board) if caption is None else "\n".join(caption),
        last_move=last_move,
        style="print" if for_print else "color",
        size=size,
    )
    is_png = output_format is Format.PNG
    picture = board.png(**options) if is_png else f"{board.svg(**options)}\n".encode()
    with open_binary(output_path, overwrite=overwrite) as output:
        if is_png and output.isatty():
            raise CrownheadError("a PNG is not for the terminal; add --output")
        output.write(picture)


def _format_of(path: Path) -> Format:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in list(Format) and is_plain_file(path):
        raise CrownheadError(f"{path}: a diagram's name ends in .svg or .png")
    return Format(suffix) if suffix in list(Format) else Format.SVG


def _from_file(file: str, number: int | None, ply: int | None) -> Board:
    name, chosen, count = source_name(file), None, 0
    for count, record in enumerate(read_games(file), 1):
        if count > 1 and number is None:
            raise CrownheadError(f"{name} has several records; choose one with --record")
        if count == (number or 1):
            chosen = record
            if number:
                break
    if chosen is None:
        raise CrownheadError(f"{name} has no record {number or 1}: it holds {count}")
    if chosen.error and (ply is None or ply > len(chosen.nodes) or chosen.fen is None):
        raise CrownheadError(f"{name}: {chosen.error}")
    if ply is None:
        start = chosen.start()
        ply = len(chosen.nodes) if start == Board(start.game) else 0
    if ply > len(chosen.nodes):
        raise CrownheadError(f"record {count} ends at ply {len(chosen.nodes)}, before {ply}")
    return chosen.board(ply)


def _marks(given: list[str] | None, usual: str) -> dict[str, str]:
    marks: dict[str, str] = {}
    for text in given or ():
        listed, _, color = text.partition("=")
        if not (names := listed.replace(",", " ").split()):
            raise CrownheadError(f"{quote(text)} names nothing to mark")
        marks |= dict.fromkeys(names, color.strip().lower() or usual)
    return marks


def _state(board: Board) -> str:
    if outcome := board.outcome():
        return f"{player_name(board, outcome.winner)} has won" if outcome.winner else "Drawn"
    return f"{player_name(board, board.turn)} to move"
