from crownhead.ext.search.interface import Searcher as Searcher
from crownhead.ext.search.interface import State as State

class Evaluator:
    def score(self, state: State) -> int: ...
    def terms(self, state: State) -> dict[str, int]: ...

def constants() -> tuple[int, int, int, int]:
    """The lanes, the last turn, the summon points gained a turn, and the most that can be held."""

def cards() -> list[tuple[str, int, int, int]]:
    """The letter, health, attack and cost of each kind."""
