"""Choosing a move where the databases know the result of every one."""

from __future__ import annotations

from itertools import accumulate
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from crownhead.endgames.worth import Claim, Goal
from crownhead.move import Move
from crownhead.score import PROVED_SCORE, Result, Score

if TYPE_CHECKING:
    from crownhead.board import Board
    from crownhead.ext.checkers.endgames.reader import Prover, Reader
    from crownhead.ext.search.interface import State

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
    """`verdicts` run from best to worst. Unless `is_final`, more time may prove more."""

    verdicts: tuple[Verdict, ...]
    is_final: bool


class Adviser:
    """Works on its own copy of one board. Lines of play are cut short at `deadline`."""

    def __init__(self, reader: Reader, prover: Prover, board: Board, deadline: float) -> None:
        self._reader, self._prover = reader, prover
        self._board = board.copy()
        self._deadline = deadline

    def rank(self, claims: list[Claim]) -> dict[Claim, Verdict]:
        """Best first."""
        verdicts = {claim: self._judge(claim) for claim in claims}
        return dict(sorted(verdicts.items(), key=lambda pair: self._standing(*pair)))

    def advise(self, claims: list[Claim], lines: int, is_final: bool) -> Advice:
        ranked = self.rank(claims)
        scores = _descending([verdict.score for verdict in ranked.values()])
        if self._board.outcome():
            scores = [Score(0)] * len(scores)
        verdicts = [v._replace(score=s) for v, s in zip(ranked.values(), scores, strict=True)]
        verdicts[:lines] = [v._replace(line=self._line(v)) for v in verdicts[:lines]]
        return Advice(tuple(verdicts), is_final)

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

    def _standing(self, claim: Claim, verdict: Verdict) -> tuple[float, ...]:
        """Less is better. Of moves that draw, those that only a rule keeps from winning lead."""
        if verdict.result == "draw":
            return (1, -verdict.traps, -verdict.score)
        self._board.push(claim.move)
        visits = self._board.state.occurrences()
        # A sacrifice is progress too, and the worst kind.
        lag = -inf if claim.dtm else _lead_after_captures(self._board.state)
        self._board.pop()
        plies = verdict.plies or inf
        if claim.is_loss:
            return (2, not claim.is_drawn, claim.is_proved, -claim.length, lag, -plies)
        doubts = (not claim.reaches(goal) for goal in (Goal.WIN, Goal.AHEAD, Goal.PROGRESS))
        # Where no way to progress is known, a position that has not come yet may be nearer one.
        return (0, claim.is_drawn, *doubts, visits > 2, claim.length, lag, plies, visits)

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
        """To the end of the game where there is a DTM, and otherwise through the next progress."""
        if verdict.line:
            return verdict.line
        board, line = self._board.copy(), [verdict.move]
        board.push(verdict.move)
        while not (board.outcome() or (len(line) > 1 and self._is_late())):
            state = board.state
            if verdict.plies:
                index = self._reader.next_in_line(state.fields(), verdict.plies - len(line))
            elif len(line) == 1 or state.reversible_plies() or not state.is_quiet():
                winning = (verdict.result == "win") == (len(line) % 2 == 0)
                index = self._prover.next_in_line(state.fields(), winning)
            else:
                break
            if index is None:
                break
            line.append(board.legal_moves[index])
            board.push(line[-1])
        # Of several shortest ways, this may not be the one that was proved to come in time.
        is_astray = verdict.score.is_proved() and board.result() == "1/2-1/2"
        return tuple(line[:2] if is_astray else line)


def _lead_after_captures(state: State) -> int:
    """The mover's pieces less the other side's, once those that hang are taken."""
    if state.is_quiet():
        black, white, *_ = state.fields()
        return (black.bit_count() - white.bit_count()) * (-1 if state.side() else 1)
    leads = []
    for move in state.moves():
        state.push(move.encode())
        leads.append(-_lead_after_captures(state))
        state.pop()
    return max(leads)


def _descending(scores: list[Score]) -> list[Score]:
    """No move may show more than a better one. Where it would, the stronger claim gives way."""
    losses = [score for score in scores if score < -MAX_DRAW_SCORE]
    others = scores[: len(scores) - len(losses)]
    return [*accumulate(others, min), *reversed([*accumulate(reversed(losses), max)])]
