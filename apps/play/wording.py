"""What the page and the terminal say of any game."""

from crownhead import Board, Outcome, Termination
from crownhead.games.base import Game
from crownhead.games.presentation import player_name


def title(game: Game) -> str:
    return game.presentation.title or game.name.title()


def headline(board: Board, outcome: Outcome) -> str:
    return "Draw" if outcome.winner is None else f"{player_name(board, outcome.winner)} wins"


def reason(board: Board, outcome: Outcome) -> str:
    """Why the game has ended, in a sentence."""
    if outcome.termination is Termination.REPETITION:
        return "The same position has come up three times."
    if outcome.termination is Termination.NO_PROGRESS:
        return f"{board.draw_plies // 2} moves each have passed without a capture or a man's move."
    return board.game.presentation.ending(board, outcome.winner)
