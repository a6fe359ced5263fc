"""How fast this machine searches."""

from functools import cache
from time import perf_counter

from crownhead.board import Board
from crownhead.limit import Limit
from crownhead.options import OPTIONS
from crownhead.search.request import resolve
from crownhead.search.tree import TreeSearch

NODES = 50_000


@cache
def nodes_per_second(game_name: str) -> float:
    """Of one thread, with the game's usual evaluation. It is measured once."""
    board = Board(game_name)
    options = {name: option.default for name, option in OPTIONS.items()}
    evaluator = board.game.evaluation(options, None).evaluator(board.game)
    tree = TreeSearch(board.game, 1, 1)
    tree.get_ready()
    start = perf_counter()
    result = tree.run(resolve(options, board, Limit(nodes=NODES)), evaluator)
    return result.info.nodes / (perf_counter() - start)
