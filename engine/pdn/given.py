"""A position that is typed outright, as a FEN, as moves, or as both."""

from crownhead.board import Board
from crownhead.errors import CrownheadError, quote
from crownhead.games import DEFAULT_GAME, get_game
from crownhead.pdn.building import build
from crownhead.pdn.notation import HYPHENS, START
from crownhead.pdn.positions import game_of
from crownhead.pdn.scanner import Scanner


def given_board(fen: str | None, moves: str = "", game: str = DEFAULT_GAME) -> Board:
    """`moves` are read as in a record. `game` is for what does not tell its own.

    Raises CrownheadError.
    """
    fen = None if fen in (None, START) else str(fen).translate(HYPHENS)
    board = Board(game_of(fen) or game, fen) if fen is not None else Board(game)
    if not moves.strip():
        return board
    raws = list(Scanner(" ".join(moves.split()), get_game(board.game.name)))
    if len(raws) != 1 or not raws[0].has("move"):
        raise CrownheadError(f"{quote(moves)} is not one line of moves, such as 11-15 23-19")
    if fen is not None:
        raws[0].game = board.game
        raws[0].tokens.insert(0, ("position", board.fen(count=True), 1))
    record, error = build(raws[0])
    if error:
        raise CrownheadError(": ".join(filter(None, (error.move, error.cause))))
    return record.board()
