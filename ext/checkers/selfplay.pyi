from collections.abc import Callable
from types import ModuleType

from crownhead.ext.checkers.kernel import Evaluator
from crownhead.ext.search.interface import Fields

class SelfPlay:
    def __init__(
        self,
        kernel: ModuleType,
        evaluator: Evaluator,
        ending_evaluator: Evaluator,
        oracle: Callable[[Fields], tuple[int, int | None] | None],
        oracle_pieces: int,
        exact_pieces: int,
        seed: int,
    ) -> None: ...
    def play_game(self, nodes: int, explores: bool) -> bytearray: ...

def network_inputs(samples: bytes) -> bytearray: ...
