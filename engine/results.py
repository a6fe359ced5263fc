"""What a search reports."""

from collections.abc import Callable
from typing import NamedTuple

from crownhead.move import Move, MoveOrNone
from crownhead.score import Score, Wdl


class Info(NamedTuple):
    """One line of play, with the totals of the search so far.

    `multipv` is the line's rank from 1, `time` is in seconds and `hashfull` in thousandths.
    Only the learned evaluation of checkers gives `wdl`. With `lowerbound` the line is worth at
    least `score`: a solver is still at work, or the search ended as the score was rising.
    """

    depth: int
    seldepth: int
    multipv: int
    score: Score
    pv: tuple[Move, ...]
    nodes: int = 0
    time: float = 0.0
    hashfull: int = 0
    tbhits: int = 0
    wdl: Wdl | None = None
    lowerbound: bool = False

    @property
    def nps(self) -> int:
        return int(self.nodes / self.time) if self.time > 0 else 0


class PlayResult(NamedTuple):
    """The end of a search: its lines, best first. A finished game has one line, with no moves."""

    lines: tuple[Info, ...]
    from_book: bool = False

    @property
    def info(self) -> Info:
        return self.lines[0]

    @property
    def score(self) -> Score:
        return self.info.score

    @property
    def pv(self) -> tuple[Move, ...]:
        return self.info.pv

    @property
    def move(self) -> MoveOrNone:
        """None if there is no legal move."""
        return self.pv[0] if self.pv else None

    @property
    def ponder(self) -> Move | None:
        """The reply that the engine expects."""
        return self.pv[1] if len(self.pv) > 1 else None


InfoListener = Callable[[Info], None]
