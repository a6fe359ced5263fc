"""Choosing a move where the databases know the result of every one."""

from __future__ import annotations

from itertools import accumulate
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from crownhead.endgames.worth import Claim
from crownhead.move import Move
from crownhead.score import PROVED_SCORE, Result, Score

if TYPE_CHECKING:
    from crownhead.board import Board
    from crownhead.ext.checkers.endgames.reader import Reader

DRAWN_LINE_PLIES = 12
#: A draw in which only one side can go wrong, and all but always does, would score this.
MAX_DRAW_SCORE = 50
#: For a win of the tables that is not known to come in time: above any evaluation, below any proof.
LIKELY_SCORE = 9500


class Verdict(NamedTuple):
    """What the databases say of a move, for its maker.

    `result` and `plies` are as in `Probe`. `score` also heeds repetition and the no-progress
    rule. `traps` counts the replies that lose, where the move draws.
    """

    move: Move
    result: Result
    plies: int | None
    score: Score
    traps: int = 0
    line: tuple[Move, ...] = ()


class Advice(NamedTuple):
    """`verdicts` run from the best move to the worst.

    `candidates` is the best move alone, unless an ending without distances leaves several that
    the databases cannot tell apart: then a search should choose among them. Unless `is_final`,
    asking again with more time may prove more.
    """

    verdicts: tuple[Verdict, ...]
    candidates: tuple[Move, ...]
    is_final: bool


class Adviser:
    """Works on its own copy of one board. Lines of play are cut short at `deadline`."""

    def __init__(self, reader: Reader, board: Board, deadline: float) -> None:
        self._reader = reader
        self._board = board.copy()
        self._deadline = deadline

    def rank(self, claims: list[Claim]) -> dict[Claim, Verdict]:
        """Best first."""
        verdicts = {claim: self._judge(claim) for claim in claims}
        return dict(sorted(verdicts.items(), key=lambda pair: self._standing(*pair)))

    def advise(self, claims: list[Claim], lines: int, is_final: bool) -> Advice:
        ranked = self.rank(claims)
        best = next(iter(ranked))
        candidates = [best.move]
        if not (best.is_drawn or best.dtm or (best.is_safe and best.probe.result == "win")):
            standing = self._standing(best, ranked[best])
            candidates = [c.move for c, v in ranked.items() if self._standing(c, v) == standing]
        scores = _descending([verdict.score for verdict in ranked.values()])
        if self._board.outcome():
            scores = [Score(0)] * len(scores)
        verdicts = [v._replace(score=s) for v, s in zip(ranked.values(), scores, strict=True)]
        verdicts[:lines] = [v._replace(line=self._line(v)) for v in verdicts[:lines]]
        return Advice(tuple(verdicts), tuple(candidates), is_final)

    def _is_late(self) -> bool:
        return perf_counter() > self._deadline

    def _judge(self, claim: Claim) -> Verdict:
        move, (result, plies), worth = claim.move, claim.probe, claim.worth
        if result == "draw":
            traps, _ = self._reader.count_mistakes(claim.fields)
            score, line = self._follow_draw(move)
            return Verdict(move, result, plies, score, traps, line)
        if worth.plies:
            score = Score.win_in(worth.plies)
        else:
            score = Score((PROVED_SCORE if worth.result else LIKELY_SCORE) - claim.length)
        score = Score(0) if claim.is_drawn else score if result == "win" else -score
        return Verdict(move, result, plies, score)

    def _standing(self, claim: Claim, verdict: Verdict) -> tuple[int, ...]:
        """Less is better. Of moves that draw, those that only a rule keeps from winning lead."""
        if verdict.result == "draw":
            return (1, -verdict.traps, -verdict.score)
        if verdict.result == "loss":
            return (2, not claim.is_drawn, claim.is_proved, -claim.length)
        # A win never needs to come back to a position, and a short search would go in circles.
        self._board.push(claim.move)
        visits = self._board.state.occurrences()
        self._board.pop()
        doubts = claim.is_drawn, not claim.is_proved, not claim.is_safe, visits > 2
        return (0, *doubts, claim.length, -verdict.score, visits)

    def _follow_draw(self, first: Move) -> tuple[Score, tuple[Move, ...]]:
        """Let each side set the most traps in turn, and score who then has the harder time."""
        board, line = self._board, [first]
        burden, weight = 0.0, MAX_DRAW_SCORE / 2
        board.push(first)
        for ply in range(DRAWN_LINE_PLIES - 1):
            if ply >= 2 and self._is_late():
                break
            mistakes, count = self._reader.count_mistakes(board.state.fields())
            if board.outcome() or not (move := self._trickiest_draw()):
                break
            burden += (-weight if ply % 2 else weight) * mistakes / count
            weight /= 1 + ply % 2
            board.push(move)
            line.append(move)
        for _ in line:
            board.pop()
        return Score(round(burden)), tuple(line)

    def _trickiest_draw(self) -> Move | None:
        state, traps = self._board.state, {}
        for move in state.moves():
            state.push(move.encode())
            if self._reader.wdl(fields := state.fields()) == 0:
                traps[move] = self._reader.count_mistakes(fields)[0], -state.occurrences()
            state.pop()
        return self._board.game.move_type(max(traps, key=traps.__getitem__)) if traps else None

    def _line(self, verdict: Verdict) -> tuple[Move, ...]:
        if verdict.line or verdict.plies is None:
            return verdict.line or (verdict.move,)
        board = self._board.copy()
        board.push(verdict.move)
        line = [verdict.move]
        for dtm in range(verdict.plies - 1, 0, -1):
            if board.outcome() or (len(line) > 1 and self._is_late()):
                break
            if (index := self._reader.next_in_line(board.state.fields(), dtm)) is None:
                break
            line.append(board.legal_moves[index])
            board.push(line[-1])
        # Of several shortest ways, this may not be the one that was proved to come in time.
        is_astray = verdict.score.is_proved() and board.result() == "1/2-1/2"
        return tuple(line[:2] if is_astray else line)


def _descending(scores: list[Score]) -> list[Score]:
    """No move may show more than a better one. Where it would, the stronger claim gives way."""
    losses = [score for score in scores if score < -MAX_DRAW_SCORE]
    others = scores[: len(scores) - len(losses)]
    return [*accumulate(others, min), *reversed([*accumulate(reversed(losses), max)])]
