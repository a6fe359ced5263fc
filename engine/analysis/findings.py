"""The searching that analysis needs, in pieces that do not depend on one another."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from crownhead.analysis.verdicts import Candidate, opposite
from crownhead.board import Board
from crownhead.engine import Engine
from crownhead.errors import LimitError
from crownhead.limit import Limit
from crownhead.results import Info
from crownhead.score import result_of

SHORTEST_LINE = 4
NODES_TO_LENGTHEN = 2000


class Question(NamedTuple):
    """What is the best move here, other than the one played?

    The position has no history and no no-progress rule: the search scores one repetition as a
    draw, and would blame a player who marks time in a won ending.
    """

    game: str
    fen: str
    played: str | None = None


class Findings(NamedTuple):
    """The answer to a question. It includes the move played only where a solver has valued it."""

    candidates: tuple[Candidate, ...]
    depth: int
    #: Whether all the moves are to be shown.
    is_listing: bool


def examine(engine: Engine, question: Question, limit: Limit, all_moves: bool) -> Findings:
    """The engine first forgets all else, so a depth or node limit always finds the same.

    Raises LimitError if `limit` is endless.
    """
    if limit.is_infinite():
        raise LimitError("analysis needs a limit: a depth, nodes or a time")
    board = Board(question.game, question.fen, draw_plies=0)
    legal = board.legal_moves
    engine.new_game()
    if solved := _solve_every_move(engine, board, limit):
        return Findings(solved, board.game.plies_left(board.state.fields()), True)
    proved = _database_results(engine, board)
    is_listing = all_moves or bool(proved)
    moves = [move for move in legal if move != question.played]
    if not moves:
        return Findings((), 0, is_listing)
    # Whether the best is the only move shows in the second best, which may be the one played.
    wanted = len(moves) if is_listing else 1 if question.played else 2
    # `search` is at full strength whatever the Level, and never opens the book.
    lines = engine.search(board, limit, multipv=wanted, root_moves=moves).lines
    candidates = tuple(_candidate(_lengthened(engine, board, line), proved) for line in lines)
    return Findings(candidates, lines[0].depth, is_listing)


def _after_each_move(board: Board) -> Iterator[tuple[str, Board]]:
    for move in board.legal_moves:
        child = board.copy()
        child.push(move)
        yield str(move), child


def _database_results(engine: Engine, board: Board) -> dict[str, str]:
    """Looked up after the move, as a capture may lead from outside the databases into them."""
    probes = ((move, engine.endgames.probe(child)) for move, child in _after_each_move(board))
    return {move: opposite(probe.result) for move, probe in probes if probe}


def _solve_every_move(engine: Engine, board: Board, limit: Limit) -> tuple[Candidate, ...]:
    """Nothing, unless the game has a solver that manages each move in its share of the limit."""
    game, fields, count = board.game, board.state.fields(), len(board.legal_moves)
    is_in_reach = (
        limit.depth >= game.plies_left(fields) if limit.depth else limit.nodes or limit.time
    )
    if not (count and is_in_reach and engine.can_solve(board)):
        return ()
    share = Limit(
        nodes=limit.nodes and max(limit.nodes // count, 1), time=limit.time and limit.time / count
    )
    candidates = []
    for move, child in _after_each_move(board):
        if (solution := engine.solve(child, share)) is None:
            return ()
        exact, line = -solution.score, (move, *map(str, solution.pv))
        candidates.append(
            Candidate(move, game.proved_score(fields, exact), result_of(exact), line, exact)
        )
    return tuple(candidates)


def _lengthened(engine: Engine, board: Board, line: Info) -> Info:
    """A line ends early where it enters the databases, or where the limit cut its search short."""
    if len(line.pv) >= min(SHORTEST_LINE, line.depth):
        return line
    end = board.copy()
    for move in line.pv:
        end.push(move)
    limit = Limit(depth=line.depth - len(line.pv), nodes=NODES_TO_LENGTHEN)
    return line._replace(pv=line.pv + engine.search(end, limit, multipv=1).pv)


def _candidate(line: Info, proved: dict[str, str]) -> Candidate:
    pv = tuple(map(str, line.pv))
    result = proved.get(pv[0]) or (result_of(line.score) if line.score.is_proved() else None)
    return Candidate(pv[0], line.score, result, pv)
