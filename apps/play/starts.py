"""The positions that a game can start from."""

from random import Random

from crownhead import Board, OptionError
from crownhead.errors import quote
from crownhead.games import GAME_NAMES, get_game
from crownhead.games.base import USUAL_HEIGHT, USUAL_WIDTH
from crownhead.games.presentation import Start, player_name


def start_names() -> list[str]:
    """Of any game."""
    names = (start for game in GAME_NAMES for start in get_game(game).presentation.starts)
    return list(dict.fromkeys(["normal", *names]))


def task(board: Board, start: Start) -> str:
    """What a classic ending asks, where `board` is its position."""
    return start.goal and f"{player_name(board, board.turn)} to play and {start.goal}"


def set_up(
    game: str, name: str, random: Random, *, width: int = USUAL_WIDTH, height: int = USUAL_HEIGHT
) -> tuple[Board, str]:
    """A new board, on which a ballot's moves are already played, and what to call it.

    Raises OptionError for a game, a start or a size that does not exist.
    """
    if name == "normal":
        return Board(game, width=width, height=height, seed=random.getrandbits(32)), ""
    starts = get_game(game).presentation.starts
    if name not in starts:
        names = ", ".join(["normal", *starts])
        raise OptionError(f"no start is called {quote(name)} in {game}, which has: {names}")
    if not (start := starts[name]).fen:
        usual_deck, *_ = get_game(game).decks().values()
        ballot = random.choice(usual_deck())
        return ballot.board(game), f"Ballot {ballot.number}: {' '.join(ballot.moves)}"
    board = Board(game, start.fen)
    return board, ": ".join(filter(None, (start.name, task(board, start))))
