from collections.abc import Callable

class Solver:
    def __init__(self, hash_mib: int) -> None: ...
    def clear(self) -> None: ...
    def nodes(self) -> int: ...
    def solve(
        self,
        fields: tuple[int, ...],
        flags: bytearray,
        seconds: float,
        nodes: int,
        report: Callable[[int, list[str]], None],
    ) -> tuple[int, list[str]] | None: ...
