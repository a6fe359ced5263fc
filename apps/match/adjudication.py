"""Ends a game whose result is no longer in doubt, where the rules of the match allow that."""

from collections.abc import Sequence
from typing import NamedTuple

from crownhead import Board
from crownhead.apps.match.records import Ply
from crownhead.apps.match.settings import Rules, Streak


class Ruling(NamedTuple):
    winner: int | None
    reason: str


class Adjudicator:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def judge(self, board: Board, plies: Sequence[Ply]) -> Ruling | None:
        win, draw, max_plies = self._rules.win, self._rules.draw, self._rules.max_plies
        if win and (scores := _black_scores(board, plies, win)):
            for side, sign in enumerate((1, -1)):
                if all(sign * score >= max(win.score, 1) for score in scores):
                    return Ruling(side, f"both engines saw a lead of {win.score} or more")
        scores = _black_scores(board, plies, draw) if draw else None
        if draw and scores and all(abs(score) <= draw.score for score in scores):
            return Ruling(None, f"both engines saw a score within {draw.score}")
        if max_plies and board.ply() >= max_plies:
            return Ruling(None, f"{max_plies} plies were played")
        return None


def _black_scores(board: Board, plies: Sequence[Ply], streak: Streak) -> list[int] | None:
    """Each engine's last `streak.moves` scores from Black's side, if all of them were given.

    Forced moves are passed over, since engines play them without a search.
    """
    if board.ply() < 2 * streak.after_move:
        return None
    wanted = [streak.moves, streak.moves]
    scores = []
    for ply in reversed(plies):
        if ply.forced or not wanted[ply.side]:
            continue
        if ply.score is None:
            return None
        scores.append(-ply.score if ply.side else ply.score)
        wanted[ply.side] -= 1
        if not any(wanted):
            return scores
    return None
