"""A proof as a game record, for a person to walk through."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crownhead.board import Board, Position, as_board
from crownhead.errors import CrownheadError
from crownhead.limit import Limit
from crownhead.proofs.bounds import Bounds
from crownhead.proofs.walking import after, children, covers, ending, main_line

if TYPE_CHECKING:
    from crownhead.engine import Engine
    from crownhead.move import Move
    from crownhead.pdn import Node, Record
    from crownhead.proofs.proof import Proof, Report

ONLY_MOVE = 1
RANKING = Limit(nodes=20_000)
#: What may be spent on showing that one other move is worse.
ONLY_MOVE_NODES = 50_000
_RESULT_TAGS = {"Black wins": "1-0", "White wins": "0-1", "draw": "1/2-1/2"}


def explain(
    proof: Proof,
    engine: Engine,
    board: Position | None = None,
    *,
    replies: int = 2,
    depth: int = 1,
    nodes: int = ONLY_MOVE_NODES,
    report: Report = int,
) -> Record:
    """The main line from `board`, by default the proof's own, with its main variations.

    At each turn of a side's opponent the engine's best other `replies` are followed too, `depth`
    variations deep. A move has `!` if every other is proved worse within `nodes` each. Raises
    CrownheadError if the proof does not have the position.
    """
    from crownhead.pdn import Record

    start = Board(proof.board().game, as_board(board or proof.board()).fen(), draw_plies=0)
    bounds = proof.bounds_at(start, engine.endgames)
    if bounds == Bounds():
        raise CrownheadError(f"the proof does not reach {start.fen()}")
    verdict = bounds.describe(start.turn)
    record = Record.from_board(
        start, {"Event": f"Proof: {verdict}"}, _RESULT_TAGS.get(verdict, "*")
    )
    record.nodes = _Guide(proof, engine, replies, Limit(nodes=nodes), report).line(start, depth)
    record.comment = f"Proved: {verdict}. A move with ! is proved to be the only one that does."
    return record


class _Guide:
    def __init__(
        self, proof: Proof, engine: Engine, replies: int, limit: Limit, report: Report
    ) -> None:
        self._proof = proof
        self._engine = engine
        self._endgames = engine.endgames
        self._replies = replies
        self._limit = limit
        self._report = report

    def line(self, board: Board, depth: int, first: Move | None = None) -> list[Node]:
        from crownhead.pdn import Line, Node

        start = after(board, first) if first else board
        rest = main_line(self._proof.strategies, start, self._endgames, lambda b: self._best(b)[0])
        nodes: list[Node] = []
        for move in [first, *rest] if first else rest:
            node = Node(move)
            if nodes or not first:
                node.nags = (ONLY_MOVE,) if self._is_only(board, move) else ()
                others = self._other_replies(board, move) if depth else []
                node.variations = tuple(Line(self.line(board, depth - 1, m)) for m in others)
            nodes.append(node)
            board = after(board, move)
            self._report(1)
        if nodes:
            nodes[-1].comment = self._last_word(board)
        return nodes

    def _best(self, board: Board) -> list[Move]:
        lines = self._engine.search(board, RANKING, multipv=self._replies + 1).lines
        return [line.pv[0] for line in lines]

    def _other_replies(self, board: Board, move: Move) -> list[Move]:
        answering = (s for s in self._proof.strategies if s.claim.side is not board.turn)
        if not any(covers(strategy, board, self._endgames) for strategy in answering):
            return []
        return [other for other in self._best(board) if other != move][: self._replies]

    def _is_only(self, board: Board, move: Move) -> bool:
        others = [child for _, child in children(board) if child != after(board, move)]
        if not others or move != self._proof.move(board):
            return False
        # Another move fails to win if the opponent then holds, and fails to hold if they win.
        wins = self._proof.bounds_at(board, self._endgames).least == "win"
        found = (self._engine.prove(o, self._limit, goal="draw" if wins else "win") for o in others)
        return all(f.bounds.least != "loss" if wins else f.result == "win" for f in found)

    def _last_word(self, board: Board) -> str:
        if not (end := ending(board, self._endgames)):
            return "The position repeats."
        source = "By the databases" if board.legal_moves else "No move is left"
        return f"{source}: {end.describe(board.turn)}."
