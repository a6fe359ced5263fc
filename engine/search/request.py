"""What is asked of the sources of moves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from random import Random
from time import perf_counter
from typing import NamedTuple

from crownhead.board import Board
from crownhead.errors import LimitError
from crownhead.limit import Limit
from crownhead.options import Options
from crownhead.results import Info, InfoListener, PlayResult
from crownhead.search.budget import Budget, plan
from crownhead.search.control import SearchControl

# A move with no alternative is searched only far enough for a score and a reply to ponder on.
FORCED_MOVE_NODES = 4000


class Request(NamedTuple):
    """One search, checked and ready. `moves` are legal; there are none once the game is over."""

    board: Board
    moves: Sequence[str]
    budget: Budget
    multipv: int
    control: SearchControl
    on_info: InfoListener | None
    start: float
    options: Options
    #: As in a game, and so at the Level.
    is_for_play: bool = False
    #: Whether any way to the best move will do, such as the book's.
    wants_move_only: bool = False
    #: The address of the databases that the tree search may probe.
    tablebase: int = 0

    def elapsed(self) -> float:
        return perf_counter() - self.start

    def random(self) -> Random:
        # Seeded by the position too, so that a choice does not depend on what was asked before.
        board, seed = self.board, self.options["Seed"]
        return Random(None if seed < 0 else f"{seed} {board.fen()} {board.ply()}")


Search = Callable[[Request], PlayResult]
#: Answers a request itself, or hands it to the rest of the line, narrowed as it sees fit.
Source = Callable[[Request, Search], PlayResult]


def amended(request: Request, search: Search, amend: Callable[[Info], Info]) -> PlayResult:
    """What `search` reports and gives, with each line passed through `amend`."""
    if on_info := request.on_info:
        request = request._replace(on_info=lambda info: on_info(amend(info)))
    result = search(request)
    return result._replace(lines=tuple(map(amend, result.lines)))


def resolve(
    options: Options,
    board: Board,
    limit: Limit,
    multipv: int | None = None,
    root_moves: Iterable[str] | None = None,
    control: SearchControl | None = None,
    on_info: InfoListener | None = None,
    *,
    is_for_play: bool = False,
) -> Request:
    """Raises LimitError, or a MoveError for a root move."""
    start = perf_counter()
    if multipv is not None and multipv < 1:
        raise LimitError(f"multipv must be 1 or more, not {multipv}")
    moves = [board.parse_move(move) for move in root_moves or ()] or board.legal_moves
    budget = plan(limit, board.turn, options["MoveOverhead"] / 1000)
    multipv = min(multipv or options["MultiPV"], len(moves))
    control = control or SearchControl()
    has_free_choice = is_for_play and root_moves is None
    if has_free_choice and len(moves) == 1 and budget.max_seconds and not control.pondering:
        budget = budget.within(nodes=FORCED_MOVE_NODES)
    request = Request(board, moves, budget, multipv, control, on_info, start, options, is_for_play)
    return request._replace(wants_move_only=has_free_choice and multipv == 1 and not budget.depth)
