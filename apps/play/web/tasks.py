"""A classic ending's task. Each side has a goal: where one is to win, the other is to draw.

Play leaves a shipped proof at the first slip, and may then be beyond the databases. Fifth Position
has none, as proving it needs those of eight pieces.
"""

from collections.abc import Iterator
from typing import NamedTuple

from crownhead import Board, CrownheadError, Engine, Limit, Move, SearchControl
from crownhead.proofs import Bounds, Finding
from crownhead.proofs.bounds import RESULTS
from crownhead.score import Result

_OTHER_GOALS: dict[Result, Result] = {"win": "draw", "draw": "win"}
# What a proof gets before an estimate is given meanwhile, and what that estimate gets.
GLANCE_SECONDS = 1.0
WINNING_SCORE = 50


class Standing(NamedTuple):
    can_reach: bool
    is_proved: bool


def check_goal(text: str) -> Result:
    for goal in _OTHER_GOALS:
        if goal == text:
            return goal
    raise CrownheadError("goal must be win or draw")


class Coach:
    """It gives up on a proof after `seconds`."""

    def __init__(self, engine: Engine, control: SearchControl, seconds: float) -> None:
        self._engine, self._control, self._seconds = engine, control, seconds

    def standings(self, board: Board, goal: Result) -> Iterator[Standing]:
        """An estimate, unless a proof comes at once; and the proved answer, if it comes in time."""
        glance = Coach(self._engine, self._control, min(self._seconds, GLANCE_SECONDS))
        if (answer := glance.can_reach(board, goal)) is None:
            yield Standing(glance.seems_to_reach(board, goal), is_proved=False)
            answer = self.can_reach(board, goal)
        if answer is not None:
            yield Standing(answer, is_proved=True)

    def seems_to_reach(self, board: Board, goal: Result) -> bool:
        score = self._engine.search(board, Limit(time=self._seconds), control=self._control).score
        return score >= WINNING_SCORE if goal == "win" else score > -WINNING_SCORE

    def can_reach(self, board: Board, goal: Result) -> bool | None:
        """Whether best play gets the side to move its goal; None if that is not proved in time."""
        endgames = self._engine.endgames
        if worth := endgames.worth(board, seconds=self._seconds, control=self._control):
            return _is_enough(worth.result or worth.probe.result, goal)
        bounds = self._prove(board, goal).bounds
        surely, at_best = (_is_enough(result, goal) for result in bounds)
        return surely if surely == at_best else None

    def sure_move(self, board: Board, goal: Result, move: Move) -> Move:
        """`move`, unless another is proved to reach the goal and it is not."""
        if len(board.legal_moves) == 1 or self._engine.endgames.probe(board):
            return move
        found = self._prove(board, goal)
        if not found.move or found.move == move or not _is_enough(found.bounds.least, goal):
            return move
        after = board.copy()
        after.push(move)
        return move if self.can_reach(after, _OTHER_GOALS[goal]) is False else found.move

    def _prove(self, board: Board, goal: Result) -> Finding:
        if not self._engine.can_prove(board):
            return Finding(Bounds())
        return self._engine.prove(
            board, Limit(time=self._seconds), goal=goal, control=self._control
        )


def _is_enough(result: Result, goal: Result) -> bool:
    return RESULTS.index(result) >= RESULTS.index(goal)
