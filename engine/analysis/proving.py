"""What the prover adds to an analysis."""

from time import perf_counter

from crownhead.analysis.verdicts import RESULT_RANKS
from crownhead.board import DEFAULT_DRAW_PLIES, Board
from crownhead.engine import Engine
from crownhead.limit import Limit
from crownhead.proofs import Bounds
from crownhead.score import Result, result_of
from crownhead.search.control import SearchControl

LEAST_SECONDS = 0.01
#: Unasked, the prover is tried only with at most so many pieces more than the databases have.
REACH = 4


def is_in_reach(engine: Engine, board: Board) -> bool:
    if not engine.can_prove(board):
        return False
    return bool(known := engine.endgames.pieces) and len(board.piece_map()) <= known + REACH


class Budget:
    """So many seconds of the prover, or else nodes, for a position and its moves."""

    def __init__(
        self,
        engine: Engine,
        seconds: float = 0,
        nodes: int = 0,
        control: SearchControl | None = None,
    ) -> None:
        self._engine, self._control = engine, control
        self._is_timed = seconds > 0
        self._left = seconds or nodes

    def prove(
        self, board: Board, share: float = 1, goal: Result | None = None
    ) -> tuple[Bounds, str | None]:
        """What that share of what is left proves, and a move that gets the least of it."""
        if outcome := board.outcome():
            end = "draw" if outcome.winner is None else result_of(board.state.outcome() or 0)
            return Bounds(end, end), None
        if self._left <= 0 or not self._engine.can_prove(board):
            return Bounds(), None
        start, allowed = perf_counter(), share * self._left
        found = self._engine.prove(board, self._limit(allowed), goal=goal, control=self._control)
        bounds, nodes = found.bounds, found.nodes
        if bounds.result in ("win", "loss") and _may_be_drawn_by_rule(board):
            # A proof ignores the rules that draw a game, but `solve` heeds them.
            solution = self._engine.solve(board, self._limit(allowed - self._spent(start, nodes)))
            result = result_of(solution.score) if solution else None
            bounds = Bounds(result, result) if result else Bounds()
        self._left -= self._spent(start, nodes)
        return bounds, found.move and str(found.move)

    def _limit(self, amount: float) -> Limit:
        if self._is_timed:
            return Limit(time=max(amount, LEAST_SECONDS))
        return Limit(nodes=max(int(amount), 1))

    def _spent(self, start: float, nodes: int) -> float:
        return perf_counter() - start if self._is_timed else nodes

    def prove_move(
        self, board: Board, move: str, share: float, goal: Result | None = None
    ) -> Bounds:
        """For the player who makes it. With a `goal`, only whether they get at least that."""
        child = board.copy()
        child.push(move)
        # The mover gets the goal unless the opponent gets one step more than its opposite.
        return self.prove(child, share, goal and result_of(1 - RESULT_RANKS[goal]))[0].opposite()


def _may_be_drawn_by_rule(board: Board) -> bool:
    count, past = board.state.reversible_plies(), board.copy()
    if board.draw_plies:
        return count > 0 or board.draw_plies < DEFAULT_DRAW_PLIES
    for _ in range(min(count, board.ply())):
        if past.state.occurrences() > 1:
            return True
        past.pop()
    return False
