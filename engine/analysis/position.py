"""The verdict on one position, and on the move played in it."""

from typing import NamedTuple

from crownhead.analysis.difficulty import Amateur
from crownhead.analysis.findings import Findings, Question
from crownhead.analysis.verdicts import (
    RESULT_RANKS,
    Candidate,
    Verdict,
    cost_of,
    thresholds_for,
    verdict_for,
    with_chances,
)
from crownhead.games.base import Evaluation
from crownhead.move import Color
from crownhead.score import MATE_SCORE, Result, Score, result_of

Change = tuple[Result, Result]

MAX_LINE_PLIES = 24
VERDICT_MARKS = {
    Verdict.ONLY: "!",
    Verdict.INACCURACY: "?!",
    Verdict.MISTAKE: "?",
    Verdict.BLUNDER: "??",
}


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
    #: Every legal move, best first, if asked for or if a database, a solver or a rule has results.
    moves: tuple[Candidate, ...] = ()
    #: The chances that the move played gives away.
    cost: float = 0.0
    #: Whether the move played is part of a ballot, and so is not judged.
    balloted: bool = False
    #: Whether it is an only move that a glance misses.
    is_hard: bool = False
    #: The mover's results before and after the move, proved or likely, if it decided the game.
    change: Change | None = None

    @property
    def mark(self) -> str:
        """`!`, `?!`, `?`, `??` or nothing. An obvious only move earns no praise."""
        is_obvious = self.verdict is Verdict.ONLY and not self.is_hard
        return "" if is_obvious else VERDICT_MARKS.get(self.verdict, "")

    @property
    def chances(self) -> float:
        """For the mover, with best play."""
        return self.best.chances if self.best else (1 + RESULT_RANKS[self.result]) / 2

    @property
    def decisive(self) -> bool:
        """Whether the move played is the last of its game that changed the result."""
        return self.change is not None

    @property
    def is_proved(self) -> bool:
        """Whether the verdict rests on proved results, and not on scores."""
        return bool(self.result and (self.played is None or self.played.result))

    @property
    def turns_game(self) -> bool:
        return self.verdict.is_serious

    def as_ballot(self) -> "PositionAnalysis":
        return self._replace(loss=0, cost=0.0, verdict=Verdict.OK, is_hard=False, balloted=True)

    def reached_by(self, move: str) -> Candidate:
        """The move that leads here, valued for the player who makes it."""
        score = -self.score
        if score.is_mate():
            score = Score(score - 1 if score > 0 else score + 1)
        result = self.result and result_of(-RESULT_RANKS[self.result])
        if self.best is None:
            return Candidate(move, score, result, (move,))
        line = (move, *self.best.pv)[:MAX_LINE_PLIES]
        # The margin of one reply is only a bound, while another reply might do better.
        replies = (self.best,) if self.forced else self.moves
        is_exact = replies and all(reply.exact is not None for reply in replies)
        exact = -(self.best.exact or 0) if is_exact else None
        return Candidate(move, score, result, line, exact, self.best.is_in_doubt)


class Judge:
    """Turns findings into verdicts. `evaluation` says what chances their scores stand for."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._amateur = Amateur()

    def __call__(
        self, question: Question, findings: Findings, after: PositionAnalysis | None = None
    ) -> PositionAnalysis:
        """`after` is the analysis of the position that the move played leads to."""
        board = question.board()
        if board.is_game_over():
            outcome = board.state.outcome() or 0
            score = Score(outcome * MATE_SCORE)
            return PositionAnalysis(board.fen(), board.turn, score, result_of(outcome))
        found = {c.move: with_chances(c, board, self._evaluation) for c in findings.candidates}
        played = None
        if after and question.played:
            reached = _played(after.reached_by(question.played), found.pop(question.played, None))
            played = with_chances(reached, board, self._evaluation)
        # The sort is stable, so among equals the move played is best: nothing better was found.
        candidates = [*filter(None, [played]), *found.values()]
        candidates.sort(key=lambda candidate: _standing(candidate, findings.result))
        best, *others = candidates
        chosen, move_count = played or best, len(board.legal_moves)
        cost = cost_of(best, chosen)
        is_only = chosen is best and all(verdict_for(cost_of(best, c)).is_serious for c in others)
        saves = is_only and others and best.likely_result != "loss"
        return PositionAnalysis(
            board.fen(),
            board.turn,
            best.score,
            findings.result or _proved_result(best, [*found.values()], played, move_count),
            best,
            played,
            thresholds_for(question.game).loss(best, chosen),
            Verdict.ONLY if is_only else verdict_for(cost),
            move_count == 1,
            findings.depth or (after.depth if after else 0),
            tuple(candidates) if findings.is_listing else (),
            cost,
            is_hard=bool(saves) and self._amateur.misses(board, best.move),
        )


def _played(reached: Candidate, valued: Candidate | None) -> Candidate:
    """The position after a move knows most about it, unless a solver or a proof has its value."""
    is_news = valued and (valued.exact is not None or (valued.result and not reached.result))
    return valued if valued and is_news else reached


def _standing(candidate: Candidate, proved: str | None) -> tuple[int, ...]:
    """Less is better. No score outranks a move that has what the position is proved to be worth."""
    is_surely_best = bool(proved) and candidate.result == proved
    return not is_surely_best, -RESULT_RANKS[candidate.result], -candidate.score


def _proved_result(
    best: Candidate, searched: list[Candidate], played: Candidate | None, move_count: int
) -> str | None:
    """A drawing move proves no draw while another move might still win."""
    if best.result != "draw":
        return best.result
    candidates = [*searched, *filter(None, [played])]
    # A move that the search has not listed is no better than those that it has.
    is_rest_known = len(candidates) == move_count or any(c.result == "loss" for c in searched)
    cannot_win = (c.result or (c.is_in_doubt and c.score < 0) for c in candidates)
    return "draw" if is_rest_known and all(cannot_win) else None
