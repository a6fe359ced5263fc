"""wide_solver offers the same."""

from collections.abc import Callable

from crownhead.ext.search.interface import Fields

class Solver:
    def __init__(self, width: int, height: int, hash_mib: int) -> None: ...
    def clear(self) -> None: ...
    def likely_nodes(self, fields: Fields) -> float: ...
    def solve(
        self,
        fields: Fields,
        flags: bytearray,
        seconds: float,
        nodes: int,
        report: Callable[[int, tuple[str, ...], int], None],
    ) -> tuple[int, tuple[str, ...], int] | None: ...
