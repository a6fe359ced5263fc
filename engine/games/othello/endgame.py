"""Othello's exact solver, as the engine sees it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from crownhead import ext
from crownhead.games.base import Fields, Solution
from crownhead.games.othello.fen import count_empties

if TYPE_CHECKING:
    from crownhead.ext.othello import solver
else:
    solver = ext.load("othello.solver")

# Three in four endgames of self-play with 20 empty squares solve within this many nodes.
_NODES_AT_20_EMPTIES = 4_000_000
_GROWTH_PER_EMPTY = 2.2


class EndgameSolver:
    """Finds the final disc difference of perfect play."""

    def __init__(self, hash_mib: int) -> None:
        self._core = solver.Solver(hash_mib)

    def is_in_reach(self, fields: Fields, nodes: float) -> bool:
        return _NODES_AT_20_EMPTIES * _GROWTH_PER_EMPTY ** (count_empties(fields) - 20) <= nodes

    def solve(
        self,
        fields: Fields,
        flags: bytearray,
        *,
        seconds: float,
        nodes: int,
        report: Callable[[Solution], None],
    ) -> Solution | None:
        def solution(margin: int, line: list[str]) -> Solution:
            return Solution(margin, tuple(line), self._core.nodes())

        found = self._core.solve(
            fields, flags, seconds, nodes, lambda margin, line: report(solution(margin, line))
        )
        return solution(*found) if found else None

    def clear(self) -> None:
        self._core.clear()
