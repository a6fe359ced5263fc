"""Turns what another engine says into the library's lines of play."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from time import perf_counter

from crownhead import Board, Info, Limit, Move, MoveError, PlayResult, Score
from crownhead.protocol.clients.client import MATE_SCORE, Client, Question, Report
from crownhead.protocol.clients.errors import EngineError
from crownhead.results import InfoListener
from crownhead.score import MIN_MATE_SCORE
from crownhead.search.budget import plan

# An endless search of some moves gives each the same time, and then twice that, and so on.
FIRST_ROUND_SECONDS = 0.05
MAX_DOUBLINGS = 24
MAX_MATE_PLIES = Score.win_in(0) - MIN_MATE_SCORE


class Inquiry:
    """One search. Few protocols can hold an engine to some moves, and few engines search a forced
    one, so such moves are valued by searching the positions that they lead to.
    """

    def __init__(self, client: Client, multipv: int, on_info: InfoListener | None) -> None:
        self._client = client
        self._multipv = multipv
        self._on_info = on_info
        self._start = perf_counter()

    def answer(self, question: Question, moves: Sequence[str]) -> PlayResult:
        """`moves` are the only ones to consider; all, if there are none."""
        board, legal = question.board, question.board.legal_moves
        if not legal:
            return PlayResult((_final_line(board),))
        if len(moves) == len(legal) and self._multipv == 1:
            moves = ()
        if moves or (question.is_analysis and len(legal) == 1):
            return PlayResult(self._compare(question, moves or legal))
        return PlayResult(self._ask(question))

    def _ask(self, question: Question) -> tuple[Info, ...]:
        board = question.board
        by_rank: dict[int, Info] = {}

        def hear(report: Report) -> None:
            if report.score is None or not 1 <= report.rank <= self._multipv:
                return
            line = self._line(report, self._legal_line(board, report.pv))
            if line.pv:
                by_rank[report.rank] = line
                if self._on_info:
                    self._on_info(line)

        reply = self._client.go(question._replace(on_report=hear))
        is_stopped = question.control and question.control.stopped
        if reply.score is None and question.is_analysis and not is_stopped:
            raise EngineError(f"gave no score for {board.fen()}")
        report = Report(reply.score, None if reply.score is None else reply.depth, reply.nodes)
        pv = self._legal_line(board, reply.pv[1:], board.parse_move(reply.move))
        lines = {pv[0]: self._line(report, pv)}
        for rank in sorted(by_rank.keys() - {1}):
            lines.setdefault(by_rank[rank].pv[0], by_rank[rank]._replace(multipv=len(lines) + 1))
        return tuple(lines.values())

    def _line(self, report: Report, pv: tuple[Move, ...]) -> Info:
        depth, seconds = report.depth or 0, perf_counter() - self._start
        score = _as_score(report.score or 0)
        return Info(depth, depth, report.rank, score, pv, report.nodes or 0, seconds)

    def _legal_line(self, board: Board, texts: Sequence[str], *first: Move) -> tuple[Move, ...]:
        """As far as it is legal."""
        line = board.copy()
        with suppress(MoveError):
            for move in first:
                line.push(move)
            for text in texts:
                line.push(self._client.parse_move(text, line))
        return tuple(line.move_stack[board.ply() :])

    def _compare(self, question: Question, moves: Sequence[str]) -> tuple[Info, ...]:
        limit, control = question.limit, question.control
        if len(moves) == 1 or not limit.is_infinite():
            return self._round(question, moves, _share(question, len(moves)))
        lines = self._round(question._replace(control=None), moves, Limit(FIRST_ROUND_SECONDS))
        for doublings in count(1):
            deeper = self._round(question, moves, Limit(FIRST_ROUND_SECONDS * 2**doublings))
            if control and control.stopped:
                break
            lines = deeper
            if all(line.score.is_mate() for line in lines) or doublings > MAX_DOUBLINGS:
                break
        return lines

    def _round(self, question: Question, moves: Sequence[str], each: Limit) -> tuple[Info, ...]:
        on_info = self._on_info if len(moves) == 1 else None
        found = [self._after(question._replace(limit=each), move, on_info) for move in moves]
        found.sort(key=lambda line: -line.score)
        nodes, seconds = sum(line.nodes for line in found), perf_counter() - self._start
        lines = tuple(
            line._replace(multipv=rank, nodes=nodes, time=seconds)
            for rank, line in enumerate(found[: self._multipv], 1)
        )
        if self._on_info and not (question.control and question.control.stopped):
            for line in lines:
                self._on_info(line)
        return lines

    def _after(self, question: Question, move: str, on_info: InfoListener | None) -> Info:
        board = question.board.copy()
        board.push(move)

        def before(line: Info) -> Info:
            score = -line.score
            if score.is_mate():
                score = Score(score - 1 if score > 0 else score + 1)
            depth = line.depth + 1
            return line._replace(
                depth=depth, seldepth=depth, score=score, pv=(board.peek(), *line.pv)
            )

        if board.is_game_over():
            return before(_final_line(board))
        inquiry = Inquiry(self._client, 1, on_info and (lambda line: on_info(before(line))))
        return before(inquiry.answer(question._replace(board=board, is_analysis=True), ()).info)


def _share(question: Question, moves: int) -> Limit:
    """The limit for the position after one of so many moves."""
    budget = plan(question.limit, question.board.turn, 0)
    return Limit(
        budget.seconds / moves or None,
        max(budget.depth - 1, 1) if budget.depth else None,
        max(budget.nodes // moves, 1) if budget.nodes else None,
    )


def _final_line(board: Board) -> Info:
    outcome = board.outcome()
    score = Score(0)
    if outcome and outcome.winner is not None:
        score = Score.win_in(0) if outcome.winner is board.turn else Score.loss_in(0)
    return Info(0, 0, 1, score, ())


def _as_score(value: int) -> Score:
    size = abs(value)
    if size > MATE_SCORE // 2:
        plies = 2 * (MATE_SCORE - size) - (value > 0)
        size = Score.win_in(min(plies, MAX_MATE_PLIES // 2))
    else:
        size = min(size, MIN_MATE_SCORE - 1)
    return Score(size if value > 0 else -size)
