"""The analysis of whole games.

Each position is searched only for the moves that were not played. The move that was played takes
its value from the position that follows, from the end of the game backwards. So a trap too deep for
the search is still laid at the door of the move that walked into it.
"""

from __future__ import annotations

from collections.abc import Sequence

from crownhead.analysis.findings import Findings, Question, examine
from crownhead.analysis.position import PositionAnalysis, judge
from crownhead.board import Board
from crownhead.engine import Engine
from crownhead.limit import Limit
from crownhead.pdn import Node, Record
from crownhead.score import Score

MOST_TURNING_POINTS = 5


def analyse_game(
    engine: Engine, record: Record, limit: Limit, *, all_moves: bool = False
) -> list[PositionAnalysis]:
    """The position before each move of the main line; for a record with no moves, its start.

    Raises LimitError if `limit` is endless.
    """
    asked = questions(record)
    return conclude(record, asked, [examine(engine, q, limit, all_moves) for q in asked])


def analyse_position(
    engine: Engine,
    board: Board,
    limit: Limit,
    played: str | None = None,
    *,
    all_moves: bool = False,
) -> PositionAnalysis:
    """Find the best move, and judge `played` against it. Raises LimitError or a MoveError."""
    nodes = [] if played is None else [Node(str(board.parse_move(played)))]
    record = Record(fen=board.fen(), nodes=nodes, game=board.game.name)
    return analyse_game(engine, record, limit, all_moves=all_moves)[0]


def questions(record: Record) -> list[Question]:
    """One for each move of the main line, and one wherever play breaks off."""
    asked = []
    board = record.start()
    for node in record.nodes:
        asked.append(Question(record.game, board.fen(), node.move))
        board.push(node.move)
        if node.setup:
            asked.append(Question(record.game, board.fen()))
            board.set_fen(node.setup)
    return [*asked, Question(record.game, board.fen())]


def conclude(
    record: Record, asked: Sequence[Question], findings: Sequence[Findings]
) -> list[PositionAnalysis]:
    """What `analyse_game` gives, from the findings for the record's questions."""
    after = judge(asked[-1], findings[-1])
    if not record.nodes:
        return [after]
    if _is_drawn_by_rule(record):
        after = PositionAnalysis(after.fen, after.turn, Score(0), "draw")
    positions = []
    for question, found in zip(asked[-2::-1], findings[-2::-1], strict=True):
        after = judge(question, found, after)
        if question.played:
            positions.append(after)
    return positions[::-1]


def turning_points(positions: Sequence[PositionAnalysis]) -> list[int]:
    """The places in `positions` of the costliest moves that turn the game, in order of play."""
    places = [place for place, position in enumerate(positions) if position.turns_game]
    return sorted(sorted(places, key=lambda place: -positions[place].loss)[:MOST_TURNING_POINTS])


def _is_drawn_by_rule(record: Record) -> bool:
    outcome = record.board().outcome()
    return outcome is not None and outcome.is_draw_by_rule and record.result == "1/2-1/2"
