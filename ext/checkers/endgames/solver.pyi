class Solver:
    stage_sizes: list[list[int]]
    def __init__(
        self,
        material: tuple[int, ...],
        tables: dict[tuple[int, ...], memoryview],
        distances: bool,
        to_progress: bool,
    ) -> None: ...

class Worker:
    def __init__(self, solver: Solver) -> None: ...
    def solve(self, black_stage: int, white_stage: int, first: int, stop: int) -> None: ...
    def tally(self, colour: int) -> tuple[int, int, int, int, int]: ...
