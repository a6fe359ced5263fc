"""Tables of positions or games, as spreadsheets save them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from crownhead.board import Board
from crownhead.errors import InvalidFenError, quote
from crownhead.games import DEFAULT_GAME, get_game
from crownhead.games.base import Game
from crownhead.pdn.building import build
from crownhead.pdn.notation import HYPHENS
from crownhead.pdn.raw import PdnError, RawRecord
from crownhead.pdn.scanner import Scanner
from crownhead.pdn.tokens import TAG_OPENING, game_told

_MAX_HEAD_LENGTH = 1 << 16
_NOTHING = re.compile(r'\s*+[#%].*|[\s,;:|"=_*~`-]*+', re.DOTALL)
_NAME_COLUMNS = ("name", "title", "event", "opening")
_PIECE = re.compile(r"\s*(K?)[0-9]+\s*")


def game_of(fen: str) -> str | None:
    """The name of the game that this looks like a position of, if any."""
    game = game_told(fen, get_game(DEFAULT_GAME))
    return game.name if re.search(game.notation.position, fen) else None


class Table(NamedTuple):
    """The rows below a row of column names that has `fen`, `moves` or both."""

    delimiter: str
    names: list[str]
    #: The line of the names, and the text from there.
    line: int
    text: str

    @classmethod
    def find(cls, text: str, game: Game) -> Table | None:
        """Only titles may stand above it."""
        lines = text[:_MAX_HEAD_LENGTH].split("\n")
        for number, line in enumerate(lines):
            if re.search(rf"{TAG_OPENING}|\{{", line):
                break
            for delimiter in "\t;,|":
                names = [name.strip().lower() for name in next(_rows(line, delimiter), [])]
                is_terse = all(len(name.split()) <= 2 for name in names)
                if len(names) > 1 and ("fen" in names or ("moves" in names and is_terse)):
                    return cls(delimiter, names, number + 1, text.split("\n", number)[-1])
            if _holds_play(line, game):
                break
        return None

    def records(self, game: Game) -> Iterator[RawRecord]:
        rows = _rows(self.text, self.delimiter)
        while True:
            record = RawRecord(self.line + rows.line_num, game)
            try:
                if (cells := next(rows, None)) is None:
                    return
                if self._is_data(cells, game):
                    yield self._read(cells, record)
            except (csv.Error, PdnError) as error:
                cause = error.cause if isinstance(error, PdnError) else error
                record.tokens = [("error", f"the row cannot be read: {cause}", record.line)]
                yield record

    def _is_data(self, cells: list[str], game: Game) -> bool:
        """Rules, remarks, a footer and the names given again are not."""
        if _NOTHING.fullmatch("".join(cells).translate(HYPHENS)) and not (
            self.names[0] == "#" or re.match(r"#[0-9]", "".join(cells))
        ):
            return False
        if [cell.strip().lower() for cell in cells] == self.names:
            return False
        return len(list(filter(str.strip, cells))) > 1 or _holds_play(" ".join(cells), game)

    def _read(self, cells: list[str], record: RawRecord) -> RawRecord:
        line = record.line
        row = self._by_name(cells, record)
        fen, moves = row.pop("fen", "").strip(), row.pop("moves", "")
        if name := next((row[column] for column in _NAME_COLUMNS if column in row), "").strip():
            record.tags.append(("Event", " ".join(name.split()), line))
        record.game = game_told(fen or moves, record.game)
        if any(re.search(rf"\n.*(?:{record.game.notation.position})", cell) for cell in cells):
            raise PdnError("a quote is not closed before the next position", line)
        # Beside a position, one number is a count of moves.
        if not (fen and re.fullmatch(r"\s*[0-9]{0,2}\s*", moves)):
            games = list(Scanner(moves, record.game, line))
            record.tokens = list(chain.from_iterable(game.preface + game.tokens for game in games))
            record.terminator = games[-1].terminator if games else ""
        if fen and record.tokens and _leads_to(record, fen):
            record.tokens = []
        if fen:
            record.tokens.insert(0, ("position", fen, line))
        elif not record.tokens:
            raise PdnError("it has no position and no moves", line)
        if "result" in row and record.has("move"):
            record.tags.append(("Result", row["result"], line))
        return record

    def _by_name(self, cells: list[str], record: RawRecord) -> dict[str, str]:
        """A table that was typed has no quotes to keep the commas of a FEN together."""
        start = self.names.index("fen" if "fen" in self.names else "moves")
        end = start + max(len(cells) - len(self.names), 0) + 1
        was_quoted = start < len(cells) and "," in cells[start]
        if not was_quoted or self.delimiter != ",":
            cells = [*cells[:start], self.delimiter.join(cells[start:end]), *cells[end:]]
        row = dict(zip(self.names, cells, strict=False))
        if self.delimiter == "," and not was_quoted and len(row) > start + 1:
            # In a row that lacks a cell, the last piece would pass for it.
            cell, column = cells[start + 1], self.names[start + 1]
            if (
                ":" in cells[start]
                and (piece := _PIECE.fullmatch(cell))
                and (piece[1] or column in _NAME_COLUMNS)
                and len(cell.strip(" K")) <= 2
            ):
                cause = (
                    f"{quote(cell)} may be a piece or the {quote(column)}; put the FEN in quotes"
                )
                raise PdnError(cause, record.line)
        return row


def _leads_to(raw: RawRecord, fen: str) -> bool:
    """Whether a row's moves are the way to its position, as in a table of openings."""
    record, error = build(raw)
    try:
        return not error and record.board() == Board(raw.game, fen.translate(HYPHENS))
    except InvalidFenError:
        return False


def _rows(text: str, delimiter: str) -> Any:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _holds_play(line: str, game: Game) -> bool:
    return any(record.has("move", "position", "prose") for record in Scanner(line, game))
