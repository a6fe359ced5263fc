"""Scores as the page shows them: always from the side of the player who starts."""

from math import log10

from crownhead import BLACK, Board, Color, Outcome, Score
from crownhead.apps.play.web.questions import Json
from crownhead.score import MAX_EVALUATION

# On the scale of the score bar and the graph, where a man in checkers is 100.
WON = 10_000
DRAWN: Json = {"lead": 0, "text": "Draw"}


def _won(board: Board, winner: Color, words: str) -> Json:
    text = f"{board.game.player_names[winner.value]} {words}"
    return {"lead": WON if winner is BLACK else -WON, "text": text}


def show_outcome(board: Board, outcome: Outcome) -> Json:
    if outcome.winner is None:
        return DRAWN
    return _won(board, outcome.winner, "won")


def show_score(board: Board, score: Score) -> Json:
    """`score` is that of the side to move."""
    presentation = board.game.presentation
    winner = board.turn if score > 0 else board.turn.other
    if score.is_proved():
        moves = score.mate() if presentation.counts_moves_to_win else None
        return _won(board, winner, f"in {abs(moves)}" if moves else "wins")
    if abs(score) > MAX_EVALUATION:
        # A win of the databases, which a rule may yet draw.
        return _won(board, winner, "wins or draws")
    lead = int(score if board.turn is BLACK else -score)
    men = lead / presentation.score_of_a_man
    # The last figure shown is a hundredth of a man.
    places = round(log10(10_000 / presentation.score_of_a_man))
    return {"lead": round(100 * men), "text": _signed(lead, places)}


def _signed(hundredths: int, places: int) -> str:
    value = round(hundredths / 100, places)
    return f"{value:+.{places}f}".replace("-", "\u2212") if value else f"{0:.{places}f}"
