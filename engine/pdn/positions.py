"""Reads a file that may hold games, or may be a list of positions."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from crownhead.board import Board
from crownhead.errors import InvalidFenError, quote
from crownhead.files.text import Source, read_blocks, source_name, split_lines
from crownhead.games import GAME_NAMES
from crownhead.games.checkers.moves import DASHES
from crownhead.pdn.notation import HYPHENS
from crownhead.pdn.reader import read_records
from crownhead.pdn.record import Record, whole_fen

_SNIFFED_LENGTH = 1 << 16
_TAG_OR_SETUP = re.compile(r'(?:\[\s*+\w++|/ ?FEN)\s*+["\u201c\u201d\u201e]')
_NUMBERED_MOVE = re.compile(rf"\s*+(?:[0-9]++\.[\s.]*+)?[0-9]++[{DASHES}xX][0-9]++(?![{DASHES}])")
_CHECKERS_FEN = re.compile(r"(?<![^\s,])[BW?]\s*+:\s*+[BW](?![a-jl-z])", re.IGNORECASE)
# A column of a table, or what stands before a remark. A semicolon between squares is a slip.
_CELL = re.compile(r'(?:[^\t;|"\u201c\u201d#%]|(?<=[0-9]);(?=K?[0-9]))++')
_AROUND_A_NAME = ' \t;|"\u201c\u201d#%,:.-'
_NOTHING = re.compile(r'\s*+[#%].*|[\s,;:|"=_*~`-]*+')
_WORD = re.compile(r"\b(?:[A-Za-z][a-z]{3,}|fen|FEN)\b")
_SQUARES = re.compile(r"[0-9],\s*K?[0-9]+,|:[BW]K?[0-9]")
_NAME_COLUMNS = ("name", "title", "event")
_COMMENT = re.compile(r"\{[^}]*+\}?")


def read_games(source: Source, game: str | Board | None = "checkers") -> Iterator[Record]:
    """The records in a file that holds either PDN, or positions of `game`, one a line.

    A position becomes a record with no moves, and a name beside it becomes the Event tag.
    With `game` None, the first position tells which game it is. Raises as `read` does.
    """
    games = GAME_NAMES if game is None else [game.game.name if isinstance(game, Board) else game]
    blocks = read_blocks(source)
    head, listed = "", None
    for block in blocks:
        head += block
        listed = _game_listed(head.rpartition("\n")[0], games)
        if listed is not None or len(head) >= _SNIFFED_LENGTH:
            break
    else:
        listed = _game_listed(head, games)
    if listed is None and "checkers" not in games:
        listed = games[0]
    blocks = chain([head], blocks)
    if not listed:
        return read_records(blocks)
    return _read_positions(split_lines(blocks, source_name(source)), listed)


def game_of(fen: str) -> str | None:
    """The name of the game that this is a position of, if any."""
    return _game_listed(fen, GAME_NAMES) or None


def _game_listed(text: str, games: Sequence[str]) -> str | None:
    """The game whose positions `text` lists; empty if it is PDN, and None if no line tells."""
    for line in _COMMENT.sub("", text.translate(HYPHENS)).split("\n"):
        if _NOTHING.fullmatch(line):
            continue
        if _TAG_OR_SETUP.search(line):
            return ""
        for game in games:
            if any(game == "checkers" or _is_position(c, game) for c in _cells(line, game)):
                return game
        if "checkers" in games and _NUMBERED_MOVE.match(line):
            return ""
    return None


def _cells(line: str, game: str) -> list[str]:
    """The parts of a line that may be a position."""
    cells = _CELL.findall(line)
    if game != "checkers":
        return [line, *cells, *line.split(",")]
    return [cell[start.start() :] for cell in cells if (start := _CHECKERS_FEN.search(cell))]


def _position_in(line: str, game: str) -> str | None:
    """The part of a line that is meant as a position, though it may be a faulty one."""
    cells = _cells(line, game)
    if sound := next((cell for cell in cells if _is_position(cell, game)), None):
        return sound
    faulty = (cell for cell in cells if game == "checkers" or not _WORD.search(cell))
    return max(faulty, key=len, default=None)


def _is_position(text: str, game: str) -> bool:
    try:
        Board(game, text)
    except InvalidFenError:
        return False
    return True


class _Table(NamedTuple):
    """The layout that a row of column names gives to the rows below it."""

    delimiter: str
    names: list[str]

    @classmethod
    def headed_by(cls, line: str) -> _Table | None:
        for delimiter in "\t;,|":
            names = [name.strip(' "').lower() for name in line.split(delimiter)]
            if len(names) > 1 and "fen" in names:
                return cls(delimiter, names)
        return None

    def read(self, line: str) -> tuple[str, str]:
        """The position in a row, and its name."""
        try:
            [cells] = csv.reader([line], delimiter=self.delimiter, skipinitialspace=True)
        except csv.Error as error:
            raise InvalidFenError(f"the row cannot be read: {error}") from None
        # A table that was typed has no quotes to keep the commas of a FEN together.
        start = self.names.index("fen")
        end = start + max(len(cells) - len(self.names), 0) + 1
        cells[start:end] = [self.delimiter.join(cells[start:end])]
        if self.delimiter == "," and '"' not in line and len(cells) > start + 1:
            _check_not_a_piece(cells[start], cells[start + 1], self.names[start + 1])
        row = dict(zip(self.names, cells, strict=False))
        name = next((row[column] for column in _NAME_COLUMNS if column in row), "")
        return row.get("fen", "").translate(HYPHENS), " ".join(name.split())


def _check_not_a_piece(fen: str, cell: str, column: str) -> None:
    """In a row that lacks a cell, the last piece would pass for it."""
    may_be_piece = re.fullmatch(r"K?[0-9]+" if column in _NAME_COLUMNS else "K[0-9]+", cell.strip())
    if may_be_piece and _is_position(f"{fen},{cell}", "checkers"):
        raise InvalidFenError(
            f"{quote(cell)} may be a piece or the {quote(column)}; put the FEN in quotes"
        )


def _read_positions(lines: Iterator[str], game: str) -> Iterator[Record]:
    index, table = 0, None
    for number, line in enumerate(lines, 1):
        if _NOTHING.fullmatch(line.translate(HYPHENS)):
            continue
        if index == 0 and _is_heading(line.translate(HYPHENS), game):
            table = _Table.headed_by(line) or table
            continue
        index += 1
        record = Record(fen=None, game=game, index=index)
        try:
            fen, name = table.read(line) if table else _read_line(line, game)
            record.tags = {"Event": name} if name else {}
            record.fen = whole_fen(Board(game, fen))
        except InvalidFenError as error:
            record.error = f"record {index}, line {number}: {error}"
        yield record


def _is_heading(line: str, game: str) -> bool:
    return not (_position_in(line, game) or _SQUARES.search(line))


def _read_line(line: str, game: str) -> tuple[str, str]:
    """The position on a line, and the first words beside it."""
    plain = line.translate(HYPHENS)
    fen = _position_in(plain, game) or plain
    start = plain.index(fen)
    names = (part.strip(_AROUND_A_NAME) for part in (line[:start], line[start + len(fen) :]))
    return fen, next((" ".join(name.split()) for name in names if any(map(str.isalpha, name))), "")
