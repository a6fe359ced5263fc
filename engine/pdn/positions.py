"""Lists of positions, and tables of positions or games as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from crownhead.board import Board
from crownhead.errors import InvalidFenError, quote
from crownhead.games import DEFAULT_GAME, get_game
from crownhead.games.base import Game
from crownhead.pdn.building import build
from crownhead.pdn.notation import HYPHENS, TAG_OPENING, game_told
from crownhead.pdn.raw import RawRecord
from crownhead.pdn.scanner import Scanner

_MAX_HEAD_LENGTH = 1 << 16
_NOTHING = re.compile(r'\s*+(?:%|#(?![0-9])).*|[\s,;:|"=_*~`-]*+', re.DOTALL)
_COMMENTED_OUT = re.compile(r"[^\S\n]*#(?![0-9])")
_MARKUP = re.compile(rf"{TAG_OPENING}|\{{")
_NAME_COLUMNS = ("name", "title", "event", "opening")


def game_of(fen: str) -> str | None:
    """The name of the game that this looks like a position of, if any."""
    game = game_told(fen, get_game(DEFAULT_GAME))
    return game.name if re.search(game.notation.position, fen) else None


def scan(text: str, game: Game, *, is_list: bool) -> Iterable[RawRecord]:
    """The records of a table, a list or PDN. Its first line that is no title tells which."""
    for skipped, line in enumerate(text[:_MAX_HEAD_LENGTH].split("\n")):
        is_remark = _COMMENTED_OUT.match(line)
        if not is_remark and _MARKUP.search(line):
            break
        for delimiter in "\t;,|":
            [cells] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
            names = [name.strip().lower() for name in cells]
            is_terse = all(len(name.split()) <= 2 for name in names)
            if len(names) > 1 and ("fen" in names or ("moves" in names and is_terse)):
                return _rows(list(io.StringIO(text)), skipped, delimiter, names, game)
        if not is_remark and _holds_play(line, game):
            is_list = is_list or game_of(line) is not None
            break
    if is_list:
        text = "\n".join(_set_remarks_aside(line, game) for line in text.split("\n"))
    return Scanner(text, game, short_cut=True)


def _set_remarks_aside(line: str, game: Game) -> str:
    """In a list, no move is played from a line that starts with #, or from a position's name."""
    if _COMMENTED_OUT.match(line):
        is_title = not (_holds_play(line, game) or _MARKUP.search(line))
        return line if is_title else ""
    position = re.search(game.notation.position, line)
    if not position or line[position.end() :].strip():
        return line
    name = line[: position.start()].rstrip(" ")
    is_name = name.endswith((":", ";", "|", "\t", ")")) and re.search(game.notation.move, name)
    return f"{position[0]} # {name}" if is_name and "{" not in name else line


def _rows(
    lines: list[str], skipped: int, delimiter: str, names: list[str], game: Game
) -> Iterator[RawRecord]:
    """Those of a table whose column names, with `fen` or `moves`, follow the skipped lines."""
    rows = csv.reader(lines[skipped:], delimiter=delimiter, skipinitialspace=True)
    while (start := skipped + rows.line_num) < len(lines):
        record = RawRecord(start + 1, game)
        try:
            if not _is_data(cells := next(rows), names, game):
                continue
            _read_row(_by_name(cells, names, delimiter, '"' in lines[start]), record)
        except csv.Error as error:
            record.tokens = [("error", f"the row cannot be read: {error}", record.line)]
        yield record


def _is_data(cells: list[str], names: list[str], game: Game) -> bool:
    """Rules, remarks, a footer and the names themselves are not."""
    if _NOTHING.fullmatch("".join(cells).translate(HYPHENS)):
        return False
    if [cell.strip().lower() for cell in cells] == names:
        return False
    return len(list(filter(str.strip, cells))) > 1 or _holds_play(" ".join(cells), game)


def _by_name(
    cells: list[str], names: list[str], delimiter: str, has_quotes: bool
) -> dict[str, str]:
    """A table that was typed has no quotes to keep the commas of a FEN together."""
    start = names.index("fen" if "fen" in names else "moves")
    end = start + max(len(cells) - len(names), 0) + 1
    cells[start:end] = [delimiter.join(cells[start:end])]
    if delimiter == "," and not has_quotes and len(cells) > start + 1:
        # In a row that lacks a cell, the last piece would pass for it.
        cell, column = cells[start + 1].strip(), names[start + 1]
        piece = "K?[0-9]{1,2}" if column in _NAME_COLUMNS else "K[0-9]{1,2}"
        if ":" in cells[start] and re.fullmatch(piece, cell):
            doubt = f"{quote(cell)} may be a piece or the {quote(column)}"
            raise csv.Error(f"{doubt}; put the FEN in quotes")
    return dict(zip(names, cells, strict=False))


def _read_row(row: dict[str, str], record: RawRecord) -> None:
    line = record.line
    fen, moves = row.get("fen", "").strip(), row.get("moves", "")
    if name := next((row[column] for column in _NAME_COLUMNS if column in row), "").strip():
        record.tags.append(("Event", " ".join(name.split()), line))
    record.game = game_told(fen or moves, record.game)
    position = record.game.notation.position
    if any(re.search(rf"\n.*(?:{position})", cell) for cell in row.values()):
        raise csv.Error("a quote is not closed before the next position")
    # Beside a position, one number is a count of moves.
    if not (fen and re.fullmatch(r"\s*[0-9]{0,2}\s*", moves)):
        games = list(Scanner(moves, record.game, line))
        if len(games) > 1:
            raise csv.Error("it holds more than one game")
        for game in games:
            record.tokens, record.terminator = game.preface + game.tokens, game.terminator
    if fen:
        is_reached = bool(record.tokens) and _leads_to(record, fen)
        record.tokens = [("position", fen, line), *([] if is_reached else record.tokens)]
    elif not record.tokens:
        raise csv.Error("it has no position and no moves")
    if "result" in row and record.has("move"):
        record.tags.append(("Result", row["result"], line))
    elif value := row.get("result", "").strip():
        record.tags.append(("Value", value, line))


def _leads_to(raw: RawRecord, fen: str) -> bool:
    """Whether a row's moves are the way to its position, as in a table of openings."""
    record, error = build(raw)
    try:
        return not error and record.board() == Board(raw.game, fen.translate(HYPHENS))
    except InvalidFenError:
        return False


def _holds_play(line: str, game: Game) -> bool:
    """Prose that the scanner does not take for a title is a mistyped move or position."""
    return any(record.has("move", "position", "prose") for record in Scanner(line, game))
