"""The verdict on one position, and on the move played in it."""

from __future__ import annotations

from typing import NamedTuple

from crownhead.analysis.findings import Findings, Question
from crownhead.analysis.verdicts import (
    RESULT_RANKS,
    Candidate,
    Verdict,
    opposite,
    thresholds_for,
)
from crownhead.board import Board
from crownhead.move import Color
from crownhead.score import MATE_SCORE, Score, result_of

LONGEST_LINE = 24


class PositionAnalysis(NamedTuple):
    """With no move played, `loss` and `verdict` are those of the best move."""

    fen: str
    turn: Color
    #: For the mover.
    score: Score
    #: `win`, `draw` or `loss` for the mover, where that is proved.
    result: str | None
    #: None if the game is over.
    best: Candidate | None = None
    played: Candidate | None = None
    loss: int = 0
    verdict: Verdict = Verdict.OK
    #: Whether there was just one legal move.
    forced: bool = False
    depth: int = 0
    #: Every legal move, best first, if asked for or if a database or a solver knows results.
    moves: tuple[Candidate, ...] = ()
    #: Whether the move played is a mistake or a blunder on which the game may have turned.
    turns_game: bool = False

    def reached_by(self, move: str) -> Candidate:
        """The move that leads here, valued for the player who makes it."""
        score = -self.score
        if score.is_mate():
            score = Score(score - 1 if score > 0 else score + 1)
        result = self.result and opposite(self.result)
        line = (move, *(self.best.pv if self.best else ()))
        exact = -self.best.exact if self.best and self.best.exact is not None else None
        return Candidate(move, score, result, line[:LONGEST_LINE], exact)


def judge(
    question: Question, findings: Findings, after: PositionAnalysis | None = None
) -> PositionAnalysis:
    """`after` is the analysis of the position that the move played leads to."""
    board = Board(question.game, question.fen)
    if (outcome := board.state.outcome()) is not None:
        return PositionAnalysis(
            question.fen, board.turn, Score(outcome * MATE_SCORE), result_of(outcome)
        )
    found = {candidate.move: candidate for candidate in findings.candidates}
    played = None
    if after and question.played:
        played = found.pop(question.played, None) or after.reached_by(question.played)
    # The sort is stable, so among equals the move played is best: nothing better was found.
    candidates = [*filter(None, [played]), *found.values()]
    candidates.sort(key=lambda c: (-RESULT_RANKS[c.result], -c.score))
    best, *others = candidates
    thresholds = thresholds_for(question.game)
    chosen = played or best
    verdict = thresholds.verdict(best, chosen)
    if chosen is best and all(thresholds.verdict(best, other).is_serious for other in others):
        verdict = Verdict.ONLY
    move_count = len(board.legal_moves)
    return PositionAnalysis(
        question.fen,
        board.turn,
        best.score,
        _proved_result(candidates, move_count),
        best,
        played,
        thresholds.loss(best, chosen),
        verdict,
        move_count == 1,
        findings.depth or (after.depth if after else 0),
        tuple(candidates) if findings.is_listing else (),
        thresholds.turns_game(best, chosen),
    )


def _proved_result(candidates: list[Candidate], move_count: int) -> str | None:
    """A drawing move proves no draw while another move might still win."""
    if candidates[0].result != "draw":
        return candidates[0].result
    rest_is_known = len(candidates) == move_count or candidates[-1].result == "loss"
    return "draw" if rest_is_known and all(c.result for c in candidates) else None
