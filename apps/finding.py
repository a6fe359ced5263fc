"""The games that `crownhead find` has found, and their statistics, as tables and as JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from rich.cells import cell_len, set_cell_size

from crownhead.apps.jobs.output import printable
from crownhead.pdn import Collection, Hit, next_moves
from crownhead.pdn.collection import DRAWN

MAX_CELL_WIDTH = 28
_NUMERIC_COLUMNS = {"Game", "Ply", "Games", "Black won", "Drawn", "White won", "Black's score"}


class Found(NamedTuple):
    """What is listed of one game. Its result is as it was played, whatever the hit's colours."""

    hit: Hit
    #: From 1, counting on through the files.
    place: int
    file: str | None
    tags: dict[str, str]
    players: tuple[str, str]
    result: str

    @classmethod
    def of(cls, games: Collection, hit: Hit, earlier: int, file: str | None) -> Found:
        n = hit.number
        return cls(hit, earlier + n + 1, file, games.tags(n), games.players(n), games.result(n))

    def fields(self) -> dict[str, Any]:
        return {
            "index": self.place,
            "tags": self.tags,
            "result": self.result,
            "ply": self.hit.ply,
            "reversed": self.hit.is_reversed,
            "next_move": self.hit.next_move,
        } | ({"file": self.file} if self.file else {})


def statistics(hits: Sequence[Hit], searched: int) -> dict[str, Any]:
    results = Counter(hit.result for hit in hits)
    return {
        "searched": searched,
        "found": len(hits),
        "reversed": sum(hit.is_reversed for hit in hits),
        "black_wins": results["1-0"],
        "draws": results[DRAWN],
        "white_wins": results["0-1"],
        "next_moves": [move._asdict() for move in next_moves(hits)],
    }


def game_table(found: Sequence[Found]) -> str:
    """With several files, a game has its number in its own."""
    return _table(
        {
            "File": [game.file or "" for game in found],
            "Game": [str(game.hit.number + 1) for game in found],
            "Black": [game.players[0] for game in found],
            "White": [game.players[1] for game in found],
            "Result": [game.result for game in found],
            "Event": [game.tags.get("Event", "").strip("?") for game in found],
            "Date": [game.tags.get("Date", "").strip("?.") for game in found],
            "Ply": ["" if game.hit.ply is None else str(game.hit.ply) for game in found],
            "Next": [game.hit.next_move or "" for game in found],
            "Colours": ["reversed" * game.hit.is_reversed for game in found],
        }
    )


def statistics_table(totals: Mapping[str, Any]) -> str:
    moves = totals["next_moves"]
    table = _table(
        {
            "Next": [move["move"] for move in moves],
            "Games": [f"{move['games']:,}" for move in moves],
            "Black won": [f"{move['black_wins']:,}" for move in moves],
            "Drawn": [f"{move['draws']:,}" for move in moves],
            "White won": [f"{move['white_wins']:,}" for move in moves],
            "Black's score": list(map(_score, moves)),
        }
    )
    summary = "{found:,} of {searched:,} games"
    if totals["found"]:
        summary += ": Black won {black_wins:,}, White won {white_wins:,}, {draws:,} drawn"
    if totals["reversed"]:
        summary += "\nThe colours are reversed in {reversed:,}, which these counts turn back"
    return f"{table}{summary.format_map(totals)}\n"


def _score(move: Mapping[str, int]) -> str:
    finished = move["black_wins"] + move["draws"] + move["white_wins"]
    return f"{(move['black_wins'] + move['draws'] / 2) / finished:.0%}" if finished else ""


def _table(columns: Mapping[str, list[str]]) -> str:
    """Without its empty columns, and with a blank line after it."""
    # A rich Table is far too slow for a hundred thousand rows.
    shown = [_column(title, cells) for title, cells in columns.items() if any(cells)]
    lines = "".join("  ".join(row).rstrip() + "\n" for row in zip(*shown, strict=True))
    return lines and f"{lines}\n"


def _column(title: str, cells: list[str]) -> list[str]:
    width = max(cell_len(printable(cell)) for cell in {title, *cells})
    if title in _NUMERIC_COLUMNS:
        return [cell.rjust(width) for cell in (title, *cells)]
    width = width if title in ("File", "Next") else min(width, MAX_CELL_WIDTH)

    @cache
    def fit(cell: str) -> str:
        cell = printable(cell)
        if cell_len(cell) > width:
            return set_cell_size(cell, width - 1) + "\u2026"
        return set_cell_size(cell, width)

    return list(map(fit, (title, *cells)))
