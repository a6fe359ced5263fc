"""The exact solver, as the engine calls it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from crownhead.games.base import Fields, Solution

if TYPE_CHECKING:
    from crownhead.ext.connect4 import solver


class Connect4Solver:
    def __init__(self, compiled: solver.Solver) -> None:
        self._compiled = compiled

    def is_in_reach(self, fields: Fields, nodes: float) -> bool:
        return self._compiled.likely_nodes(fields) <= nodes

    def solve(
        self,
        fields: Fields,
        flags: bytearray,
        *,
        seconds: float,
        nodes: int,
        report: Callable[[Solution], None],
    ) -> Solution | None:
        """Reports each proved lower bound, with its move."""
        found = self._compiled.solve(
            fields, flags, seconds, nodes, lambda *bound: report(Solution(*bound))
        )
        return Solution(*found) if found else None

    def clear(self) -> None:
        self._compiled.clear()
