from collections.abc import Callable

from crownhead.ext.search.interface import Fields
from crownhead.ext.search.interface import Searcher as Searcher
from crownhead.ext.search.interface import State as State

class Weights:
    def __init__(self, width: int, parameters: bytes) -> None: ...

class Evaluator:
    def __init__(self, weights: Weights | None = None) -> None: ...
    def use_tablebase(self, address: int) -> None: ...
    def score(self, state: State) -> int: ...
    def terms(self, state: State) -> dict[str, int]: ...

class SelfPlay:
    def __init__(
        self,
        searcher: Searcher,
        evaluator: Evaluator,
        oracle: Callable[[Fields], tuple[int, int | None] | None],
        oracle_pieces: int,
        seed: int,
    ) -> None: ...
    def play_game(self, nodes: int, explores: bool) -> bytearray: ...

def network_inputs(samples: bytes) -> bytearray: ...
