"""Ends a game whose result is no longer in doubt, where the rules of the match allow that."""

from collections.abc import Sequence
from typing import NamedTuple

from crownhead import Board
from crownhead.apps.jobs.executor import worker_cache
from crownhead.apps.match.records import Ply
from crownhead.apps.match.settings import Rules, Streak
from crownhead.endgames import Endgames

_endgames = worker_cache(Endgames)


class Ruling(NamedTuple):
    winner: int | None
    reason: str


def adjudicate(board: Board, plies: Sequence[Ply], rules: Rules) -> Ruling | None:
    win, draw, max_plies = rules.win, rules.draw, rules.max_plies
    if win and (scores := _black_scores(board, plies, win)):
        winner = int(scores[0] < 0)
        leads = (-score if winner else score for score in scores)
        if min(leads) >= max(win.score, 1) and _can_win_in_time(board, winner):
            return Ruling(winner, f"both engines saw a lead of {win.score} or more")
    scores = _black_scores(board, plies, draw) if draw else None
    if draw and scores and all(abs(score) <= draw.score for score in scores):
        return Ruling(None, f"both engines saw a score within {draw.score}")
    if max_plies and board.ply() >= max_plies:
        return Ruling(None, f"{max_plies} plies were played")
    return None


def _can_win_in_time(board: Board, side: int) -> bool:
    """An engine's score may take no account of the rules that draw a game.

    Beyond the databases, a lead counts while most of the plies without progress are still left.
    """
    endgames = _endgames()
    # What an earlier game left in its memory must not decide this one.
    endgames.forget()
    if worth := endgames.worth(board):
        return worth.result == ("win" if board.turn.value == side else "loss")
    return not 0 < board.draw_plies <= 2 * board.state.reversible_plies()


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
