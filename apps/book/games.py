"""Counting the moves of played games."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from crownhead import BLACK, Board
from crownhead.apps.book.graph import state_of
from crownhead.book import Tally
from crownhead.book.positions import Key, key_of, ordered_moves
from crownhead.pdn import Node, Record

# The field of a Tally that a result counts in, for a move by Black and for one by White.
_FIELDS = {"1-0": ("wins", "losses"), "0-1": ("losses", "wins"), "1/2-1/2": ("draws", "draws")}
_UNFINISHED = ("unfinished", "unfinished")

Sighting = tuple[Key, str]


class GameCounter:
    """Takes the first `plies` of each game. A variation counts as an unfinished game."""

    def __init__(self, plies: int, *, variations: bool = False) -> None:
        self.games = 0
        self._plies = plies
        self._variations = variations
        self._counts: dict[Key, Counter[tuple[str, str]]] = {}

    def add(self, record: Record) -> None:
        """`record` is a game of the book's kind, with no error."""
        # A game that comes back to a position counts once.
        seen: dict[Sighting, str] = {}
        self._walk(record.start(), record.nodes, _FIELDS.get(record.result, _UNFINISHED), seen)
        for (key, move), field in seen.items():
            self._counts.setdefault(key, Counter())[move, field] += 1
        self.games += bool(seen)

    def tallies(self, min_games: int) -> dict[Key, list[Tally]]:
        """For each of `ordered_moves`, where any was played often enough."""
        found = {}
        for key, counts in self._counts.items():
            tallies = [
                Tally(*(counts[move, field] for field in Tally._fields))
                for move in ordered_moves(state_of(key))
            ]
            if any(tally.total >= min_games for tally in tallies):
                found[key] = [tally if tally.total >= min_games else Tally() for tally in tallies]
        return found

    def _walk(
        self, board: Board, nodes: Sequence[Node], fields: Sequence[str], seen: dict[Sighting, str]
    ) -> None:
        branches = []
        for node in nodes[: self._plies - board.ply()]:
            if self._variations:
                branches += [(board.copy(), line) for line in node.variations if not line.setup]
            seen.setdefault((key_of(board.state), node.move), fields[board.turn is not BLACK])
            board.push(node.move)
            if node.setup:
                break
        for start, line in branches:
            self._walk(start, line.nodes, _UNFINISHED, seen)
