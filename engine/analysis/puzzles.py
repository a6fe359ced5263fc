"""The positions of a game with one winning or saving move, which a glance misses."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from crownhead.analysis.difficulty import Amateur
from crownhead.analysis.games import analyse_game, analyse_position
from crownhead.analysis.verdicts import CLEARLY, Candidate
from crownhead.board import Board
from crownhead.engine import Engine
from crownhead.limit import Limit
from crownhead.pdn import Record

#: Every position gets one part in so many of the nodes, and those that stand out get them all.
SIFTING = 20
#: For each grade but the hardest, the most plies at which a search may still go wrong.
GRADE_DEPTHS = (3, 5, 8, 12)
MAX_GRADE = len(GRADE_DEPTHS) + 1
GRADING_DEPTH = 16
LINE_PLIES = 11
#: Closer puzzles from one game would give each other away.
PLIES_APART = 6


class Puzzle(NamedTuple):
    fen: str
    #: The moves of its game that came before it.
    ply: int
    #: `win` or `draw`, for the side to move.
    goal: str
    #: Whether the results of all the moves are proved, and not estimated.
    is_proved: bool
    #: From 1, the easiest, to 5.
    grade: int
    solution: tuple[str, ...]
    #: The move that looks best at a glance, and how it is answered.
    tempting: tuple[str, ...]
    #: In the game.
    played: str | None


def find_puzzles(engine: Engine, record: Record, nodes: int, *, prove: float = 0) -> list[Puzzle]:
    """In order of play. Raises LimitError.

    Each is searched with `nodes`, and by the prover for `prove` seconds, as a position that stands
    alone.
    """
    amateur, puzzles = Amateur(), list[Puzzle]()
    for ply, fen in _suspects(engine, record, nodes, amateur):
        if puzzles and ply < puzzles[-1].ply + PLIES_APART:
            continue
        board = Board(record.game, fen, draw_plies=int(engine.options["DrawPlies"]))
        position = analyse_position(engine, board, Limit(nodes=nodes), all_moves=True, prove=prove)
        if not (goal := _goal(position.moves)) or not amateur.misses(board, position.moves[0].move):
            continue
        best, choices = position.moves[0], amateur.choices(board, GRADING_DEPTH)
        tempting = next(c for c in position.moves if c.move == amateur.glance(board))
        is_proved = all(candidate.result for candidate in position.moves)
        played = record.nodes[ply].move if record.nodes else None
        lines = _to_a_pause(board, best.pv), _to_a_pause(board, tempting.pv)
        puzzles.append(Puzzle(fen, ply, goal, is_proved, _grade(choices, best), *lines, played))
    return puzzles


def _suspects(
    engine: Engine, record: Record, nodes: int, amateur: Amateur
) -> Iterator[tuple[int, str]]:
    """Where a player found a hard move, or missed one. A lone position is always worth a look."""
    if not record.nodes:
        yield 0, record.start().fen(count=True)
        return
    positions = analyse_game(engine, record, Limit(nodes=max(nodes // SIFTING, 1)))
    for ply, ((board, _), position) in enumerate(zip(record.walk(), positions, strict=True)):
        is_missed = position.verdict.is_serious and position.best
        if position.is_hard or (is_missed and amateur.misses(board, is_missed.move)):
            yield ply, board.fen()


def _goal(moves: tuple[Candidate, ...]) -> str | None:
    """What the first move clearly gets, if all others clearly get less.

    A puzzle with two answers is worse than none.
    """
    if len(moves) < 2 or not moves[0].is_clear or (goal := moves[0].likely_result) == "loss":
        return None
    _, most = CLEARLY["draw" if goal == "win" else "loss"]
    return goal if all(other.most_chances <= most for other in moves[1:]) else None


def _grade(choices: dict[int, str], best: Candidate) -> int:
    wrong = max(depth for depth, move in choices.items() if move != best.move)
    return MAX_GRADE if wrong == max(choices) else 1 + bisect_left(GRADE_DEPTHS, wrong)


def _to_a_pause(board: Board, line: tuple[str, ...]) -> tuple[str, ...]:
    """The start of a line, with any exchange played out."""
    board = board.copy()
    for plies, move in enumerate(line):
        if plies >= LINE_PLIES and board.state.is_quiet():
            return line[:plies]
        board.push(move)
    return line
