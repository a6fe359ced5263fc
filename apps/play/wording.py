"""What the page and the terminal say about a position."""

from collections.abc import Sequence

from crownhead import Board, Color, Outcome, Termination
from crownhead.games.checkers.moves import CheckersMove

GAME_TITLES = {
    "checkers": "Checkers",
    "othello": "Othello",
    "connect4": "Connect-4",
    "cards": "Card battle",
}
PASS = "pass"


def player_name(board: Board, color: Color) -> str:
    return board.game.player_names[color.value]


def either(items: Sequence[str]) -> str:
    """`a, b or c`."""
    return " or ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def piece_counts(board: Board) -> tuple[int, int]:
    """How many pieces Black and White have, in any game but the cards."""
    symbols = [symbol.upper() for symbol in board.piece_map().values()]
    black = symbols.count("B") + symbols.count("X")
    return black, len(symbols) - black


def compulsion(board: Board) -> str | None:
    """What the rules force on the side to move, if anything."""
    moves, mover = board.legal_moves, player_name(board, board.turn)
    if moves == [PASS]:
        return f"{mover} has no move and must pass."
    if moves and isinstance(moves[0], CheckersMove) and moves[0].is_capture:
        return f"Captures are compulsory: {mover} must play {either(moves)}."
    return None


def headline(board: Board, outcome: Outcome) -> str:
    return "Draw" if outcome.winner is None else f"{player_name(board, outcome.winner)} wins"


def reason(board: Board, outcome: Outcome) -> str:
    """Why the game has ended, in a sentence."""
    if outcome.termination is Termination.REPETITION:
        return "The same position has come up three times."
    if outcome.termination is Termination.NO_PROGRESS:
        return f"{board.draw_plies // 2} moves each have passed without a capture or a man's move."
    match board.game.name:
        case "checkers":
            lacks = "no move" if piece_counts(board)[board.turn.value] else "no pieces"
            return f"{player_name(board, board.turn)} has {lacks} left."
        case "othello":
            fewer, more = sorted(piece_counts(board))
            return f"Neither side can move, with {more} discs to {fewer}."
        case "connect4":
            return "The board is full." if outcome.winner is None else "Four in a line."
    if outcome.winner is None:
        return "The last turn is over, and both have the same life."
    return f"{player_name(board, outcome.winner)} has more life left."
