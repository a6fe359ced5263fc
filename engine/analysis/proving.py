"""What the prover adds to an analysis."""

from time import perf_counter

from crownhead.analysis.verdicts import RESULT_RANKS
from crownhead.board import DEFAULT_DRAW_PLIES, Board
from crownhead.engine import Engine
from crownhead.limit import Limit
from crownhead.proofs import Bounds
from crownhead.score import Result, result_of

LEAST_SECONDS = 0.01


class Budget:
    """So many seconds of the prover, for a position and its moves."""

    def __init__(self, engine: Engine, seconds: float) -> None:
        self._engine = engine
        self.seconds = seconds

    def prove(
        self, board: Board, share: float = 1, goal: Result | None = None
    ) -> tuple[Bounds, str | None]:
        """What that share of the time left proves, and a move that gets the least of it."""
        if outcome := board.outcome():
            end = "draw" if outcome.winner is None else result_of(board.state.outcome() or 0)
            return Bounds(end, end), None
        if self.seconds <= 0 or not self._engine.can_prove(board):
            return Bounds(), None
        start, seconds = perf_counter(), share * self.seconds
        found = self._engine.prove(board, Limit(time=seconds), goal=goal)
        bounds = found.bounds
        if bounds.result in ("win", "loss") and _may_be_drawn_by_rule(board):
            # A proof ignores the rules that draw a game, but `solve` heeds them.
            left = max(start + seconds - perf_counter(), LEAST_SECONDS)
            solution = self._engine.solve(board, Limit(time=left))
            result = result_of(solution.score) if solution else None
            bounds = Bounds(result, result) if result else Bounds()
        self.seconds -= perf_counter() - start
        return bounds, found.move and str(found.move)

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
