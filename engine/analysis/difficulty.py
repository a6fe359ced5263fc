"""How hard a move is to find: by how far a search must look before it sees the point."""

from crownhead.board import Board
from crownhead.engine import Engine
from crownhead.limit import Limit
from crownhead.results import Info

#: A glance: a move and the reply. The search follows forced moves further, and sees plain shots.
GLANCE_DEPTH = 2
MAX_NODES = 300_000


class Amateur:
    """A player with the usual evaluation and no databases, so that all users get the same marks."""

    def __init__(self) -> None:
        self._engine = Engine(hash=1, egdb_pieces=0)

    def choices(self, board: Board, depth: int = GLANCE_DEPTH) -> dict[int, str]:
        """The move that it would play at each depth up to this one, while its nodes last."""
        chosen: dict[int, str] = {}

        def note(info: Info) -> None:
            chosen[info.depth] = str(info.pv[0])

        self._engine.new_game()
        self._engine.search(board, Limit(depth=depth, nodes=MAX_NODES), on_info=note)
        return chosen

    def glance(self, board: Board) -> str:
        """The move that looks best. There must be a legal one."""
        return [*self.choices(board).values()][-1]

    def misses(self, board: Board, move: str) -> bool:
        """At a glance."""
        return move not in self.choices(board).values()
