"""The solution of a problem: its result, a line to it, the duals, the defences and the tries."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from crownhead.analysis.findings import Question, search_moves
from crownhead.analysis.games import judge_for
from crownhead.analysis.position import PositionAnalysis
from crownhead.analysis.proving import Budget
from crownhead.analysis.verdicts import RESULT_RANKS, Candidate
from crownhead.board import Board, Position
from crownhead.engine import Engine
from crownhead.limit import Limit
from crownhead.score import Result, result_of

#: A proved win is played to its end. Other lines end sooner.
MAX_WIN_PLIES = 500
MAX_PLIES = 40
MAX_DEFENCE_PLIES = 12
MAX_TRY_PLIES = 6
MAX_DEFENCES = 8
DEFENCES_A_TURN = 2
#: After so many turns in a row with a choice of good moves, the point has been made.
EASY_TURNS = 3
#: Of the prover's time that is left, for one move of the line.
SHARE_A_MOVE = 0.1


class Step(NamedTuple):
    """A position, and the move that the line plays in it."""

    fen: str
    move: str
    #: Every move that keeps the result, best first.
    holds: tuple[str, ...]
    #: The moves that only a score puts among those, or leaves out.
    unproved: tuple[str, ...]
    #: Whether there were other legal moves, and none holds.
    is_only: bool
    #: Those of `holds` whose quickest win found is longer than the first's.
    slower: tuple[str, ...]


class Defence(NamedTuple):
    """A line in place of the main line's move after so many plies."""

    ply: int
    line: tuple[Step, ...]


class Slip(NamedTuple):
    """A move that changes the result, after so many plies. `line` starts with it."""

    ply: int
    #: For the player who makes it; None where only a score speaks against the move.
    result: str | None
    line: tuple[str, ...]


class Problem(NamedTuple):
    #: For the side to move, if it is proved.
    result: Result | None
    #: The result, or else the likeliest.
    estimate: Result
    line: tuple[Step, ...]
    defences: tuple[Defence, ...]
    #: The first moves that fail.
    tries: tuple[Slip, ...]
    #: The first move of the published solution that is proved to change the result.
    flaw: Slip | None

    def is_solvers(self, ply: int) -> bool:
        """Whether the move after so many plies is the solver's: who starts, or else who wins."""
        return ply % 2 == (self.estimate == "loss")


def solve_problem(
    engine: Engine,
    board: Position,
    limit: Limit,
    *,
    prove: float = 0,
    published: Iterable[str] = (),
) -> Problem:
    """Under the board's rules; a FEN has the no-progress rule only if it gives a count.

    `limit` is for each search. Beyond the databases the prover has `prove` seconds for the result,
    and as many for the moves. Raises LimitError, or a MoveError for a `published` move.
    """
    if isinstance(board, str):
        board = engine.new_board(board)
        board.draw_plies *= board.starts_with_count
    engine.new_game()
    return _Solver(engine, board, limit, prove).solve(published)


class _Choice(NamedTuple):
    #: Best first.
    moves: tuple[Candidate, ...]
    holds: tuple[str, ...]
    unproved: tuple[str, ...]


class _Solver:
    def __init__(self, engine: Engine, board: Board, limit: Limit, seconds: float) -> None:
        self._engine, self._root, self._limit = engine, board.copy(), limit
        self._judge = judge_for(engine, board.game.name)
        self._analyses: dict[Question, PositionAnalysis] = {}
        position = self._analyse(board)
        result = position.result or Budget(engine, seconds).prove(board)[0].result
        self._is_proved = result is not None
        self._rank = RESULT_RANKS[result or (position.best and position.best.likely_result)]
        self._solver = board.turn.other if self._rank < 0 else board.turn
        # Where the result itself was out of reach, so are those of the moves.
        self._budget = Budget(engine, seconds * self._is_proved)

    def solve(self, published: Iterable[str]) -> Problem:
        is_won = self._is_proved and self._rank != 0
        steps = self._follow(self._root.copy(), self._is_proved, to_the_end=is_won)
        line = tuple(islice(steps, MAX_WIN_PLIES if is_won else MAX_PLIES))
        estimate = result_of(self._rank)
        return Problem(
            estimate if self._is_proved else None,
            estimate,
            line,
            tuple(islice(self._defences(line), MAX_DEFENCES)),
            tuple(self._tries(line[0])) if line else (),
            self._flaw(published),
        )

    def _analyse(self, board: Board) -> PositionAnalysis:
        question = Question.of(board)
        if question not in self._analyses:
            findings = search_moves(self._engine, board, None, self._limit, all_moves=True)
            self._analyses[question] = self._judge(question, findings)
        return self._analyses[question]

    def _goal(self, board: Board) -> int:
        return self._rank if board.turn is self._root.turn else -self._rank

    def _weigh(self, board: Board, is_known: bool) -> _Choice:
        """`is_known` says that the position is proved to have the problem's result."""
        moves, goal = self._analyse(board).moves, self._goal(board)
        verdicts: dict[str, bool | None] = {}
        for candidate in moves:
            if candidate.result or (is_known and goal < 0):
                verdicts[candidate.move] = goal < 0 or RESULT_RANKS[candidate.result] >= goal
            elif is_known and len(moves) > 1:
                least, most = self._budget.prove_move(
                    board, candidate.move, SHARE_A_MOVE, result_of(goal)
                )
                is_open = RESULT_RANKS[least] < goal <= RESULT_RANKS[most]
                verdicts[candidate.move] = None if is_open else RESULT_RANKS[least] >= goal
        left = [c for c in moves if verdicts.get(c.move) is not False]
        if is_known and len(left) == 1:
            verdicts[left[0].move] = True
        unproved = tuple(c.move for c in left if not verdicts.get(c.move))
        holds = [c.move for c in left if verdicts.get(c.move)]
        holds += [
            c.move for c in left if c.move in unproved and RESULT_RANKS[c.likely_result] >= goal
        ]
        return _Choice(moves, tuple(holds or unproved[:1]), unproved)

    def _follow(
        self,
        board: Board,
        is_known: bool,
        *,
        to_the_end: bool = False,
        known: Container[str] = (),
    ) -> Iterator[Step]:
        """The best moves from here, until the point is made or a `known` position comes."""
        easy_turns = 0
        while not board.is_game_over() and board.fen() not in known:
            proved = self._analyse(board).result
            if proved and RESULT_RANKS[proved] != self._goal(board):
                return
            choice = self._weigh(board, is_known or bool(proved))
            if not choice.holds:
                return
            yield (step := _step(board, choice))
            if board.turn is self._solver and len(choice.moves) > 1:
                easy_turns = 0 if step.is_only else easy_turns + 1
            is_known = step.move not in step.unproved
            board.push(step.move)
            is_made = easy_turns >= EASY_TURNS and board.state.is_quiet() and not to_the_end
            if is_made or board.state.occurrences() > 1:
                return

    def _defences(self, line: tuple[Step, ...]) -> Iterator[Defence]:
        """The best others at the defender's first choice, and later those with one answer."""
        board, is_first = self._root.copy(), True
        known = {step.fen.partition(":H")[0] for step in line}
        for ply, step in enumerate(line):
            others = step.holds[1 : 1 + DEFENCES_A_TURN] if board.turn is not self._solver else ()
            for move in others:
                after = board.copy()
                after.push(move)
                replies = self._follow(after, move not in step.unproved, known=known)
                steps = [step._replace(move=move), *islice(replies, 1)]
                if steps[1:] and (is_first or steps[1].is_only):
                    yield Defence(ply, (*steps, *islice(replies, MAX_DEFENCE_PLIES - 2)))
            is_first &= not others
            board.push(step.move)

    def _tries(self, first: Step) -> Iterator[Slip]:
        for candidate in self._analyse(self._root).moves:
            if candidate.move not in first.holds:
                yield self._slip(0, candidate, is_proved=candidate.move not in first.unproved)

    def _flaw(self, published: Iterable[str]) -> Slip | None:
        board, is_known = self._root.copy(), self._is_proved
        for ply, text in enumerate(published):
            move = board.parse_move(text)
            if board.is_game_over() or not self._is_proved:
                break
            choice = self._weigh(board, is_known)
            if is_known and move not in (*choice.holds, *choice.unproved):
                return self._slip(ply, next(c for c in choice.moves if c.move == move), True)
            is_known = is_known and move not in choice.unproved
            board.push(move)
        return None

    def _slip(self, ply: int, candidate: Candidate, is_proved: bool) -> Slip:
        """Below a draw there is only a loss; a win may be thrown away to a draw or worse."""
        result = candidate.result or (("no win" if self._rank else "loss") if is_proved else None)
        return Slip(ply, result, candidate.pv[:MAX_TRY_PLIES])


def _step(board: Board, choice: _Choice) -> Step:
    move = choice.holds[0]
    fen = board.fen(count=board.starts_with_count)
    is_only = len(choice.holds) == 1 < len(choice.moves)
    wins = {c.move: c.score for c in choice.moves if (c.score.mate() or 0) > 0}
    slower = tuple(other for other in wins if wins[other] < wins.get(move, 0))
    return Step(fen, move, choice.holds, choice.unproved, is_only, slower)
