"""Reads a file that may hold games, or may be a list of positions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from crownhead.board import Board
from crownhead.errors import InvalidFenError
from crownhead.games import GAME_NAMES
from crownhead.pdn.notation import DASHES, HYPHENS
from crownhead.pdn.reader import read_records
from crownhead.pdn.record import Record
from crownhead.pdn.scanner import MAX_RECORD_LENGTH
from crownhead.text import Source, read_blocks, source_name, split_lines

_TAG_OR_SETUP = re.compile(r'(?:\[\s*+\w++|/ ?FEN)\s*+["\u201c\u201d\u201e]')
_NUMBERED_MOVE = re.compile(rf"\s*+(?:[0-9]++\.[\s.]*+)?[0-9]++[{DASHES}xX][0-9]++(?![{DASHES}])")
_CHECKERS_FEN = re.compile(r"(?<![^\s,])[BW?]\s*+:\s*+[BW](?![a-jl-z])", re.IGNORECASE)
# A column of a table, or what stands before a remark. A semicolon between squares is a slip.
_CELL = re.compile(r'(?:[^\t;|"\u201c\u201d#%]|(?<=[0-9]);(?=K?[0-9]))++')
_AROUND_A_NAME = ' \t;|"\u201c\u201d#%,:.-'
_NOTHING = re.compile(r'\s*+[#%].*|[\s,;|"=_*~-]*+')
_WORD = re.compile(r"\b(?:[A-Za-z][a-z]{3,}|fen|FEN)\b")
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
        if listed is not None or len(head) > MAX_RECORD_LENGTH:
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
            if _find_position(line, game) or (game == "checkers" and _fen_cell(line, game)):
                return game
        if "checkers" in games and _NUMBERED_MOVE.match(line):
            return ""
    return None


def _cells(line: str, game: str) -> list[str]:
    """The parts of a line that may be a position."""
    cells = _CELL.findall(line)
    if game != "checkers":
        return [line, *cells]
    return [cell[start.start() :] for cell in cells if (start := _CHECKERS_FEN.search(cell))]


def _fen_cell(line: str, game: str) -> str | None:
    """The part of a line that is meant as a position, though it may be a faulty one."""
    cells = _cells(line, game)
    if game != "checkers":
        cells = [cell for cell in cells if not _WORD.search(cell)]
    return max(cells, key=len, default=None)


def _find_position(line: str, game: str) -> str | None:
    for cell in _cells(line, game):
        try:
            Board(game, cell)
        except InvalidFenError:
            continue
        return cell
    return None


def _read_positions(lines: Iterator[str], game: str) -> Iterator[Record]:
    index = 0
    for number, line in enumerate(lines, 1):
        plain = line.translate(HYPHENS)
        if _NOTHING.fullmatch(plain):
            continue
        cell = _find_position(plain, game) or _fen_cell(plain, game)
        if cell is None and index == 0 and not re.search(r"[0-9],\s*K?[0-9]+,|:[BW]K?[0-9]", line):
            continue  # a title, or the names of the columns
        index += 1
        record = Record(fen=None, game=game, index=index)
        try:
            record.fen = Board(game, cell or plain.strip()).fen()
        except InvalidFenError as error:
            record.error = f"record {index}, line {number}: {error}"
        if cell and (name := _name_beside(line, plain.index(cell), len(cell))):
            record.tags["Event"] = name
        yield record


def _name_beside(line: str, start: int, length: int) -> str:
    names = (part.strip(_AROUND_A_NAME) for part in (line[:start], line[start + length :]))
    return next((" ".join(name.split()) for name in names if any(map(str.isalpha, name))), "")
