"""The verdict on one position, and on the move played in it."""

from typing import NamedTuple

from crownhead.analysis.findings import Findings, Question
from crownhead.analysis.verdicts import RESULT_RANKS, Candidate, Verdict, thresholds_for
from crownhead.move import Color
from crownhead.score import MATE_SCORE, Score, result_of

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
    #: Whether the move played is a mistake or a blunder on which the game may have turned.
    turns_game: bool = False

    @property
    def mark(self) -> str:
        """`!`, `?!`, `?`, `??` or nothing. A move with no alternative earns no praise."""
        return "" if self.forced else VERDICT_MARKS.get(self.verdict, "")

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


def judge(
    question: Question, findings: Findings, after: PositionAnalysis | None = None
) -> PositionAnalysis:
    """`after` is the analysis of the position that the move played leads to."""
    board = question.board()
    if board.is_game_over():
        outcome = board.state.outcome() or 0
        return PositionAnalysis(
            board.fen(), board.turn, Score(outcome * MATE_SCORE), result_of(outcome)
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
        board.fen(),
        board.turn,
        best.score,
        _proved_result(best, [*found.values()], played, move_count),
        best,
        played,
        thresholds.loss(best, chosen),
        verdict,
        move_count == 1,
        findings.depth or (after.depth if after else 0),
        tuple(candidates) if findings.is_listing else (),
        thresholds.turns_game(best, chosen),
    )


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
