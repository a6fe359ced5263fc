"""The games: each module here defines `create(settings)`, and is imported when first played."""

from functools import lru_cache
from importlib import import_module

from crownhead.errors import OptionError, quote
from crownhead.games.base import Game, GameSettings

DEFAULT_GAME = "checkers"
GAME_NAMES = ("checkers", "othello", "connect4", "cards")


@lru_cache(maxsize=64)
def get_game(name: str, settings: GameSettings) -> Game:
    """Raises OptionError for an unknown game, or settings that it cannot take."""
    if name not in GAME_NAMES:
        raise OptionError(f"no game is called {quote(name)}; choose from {', '.join(GAME_NAMES)}")
    game: Game = import_module(f"{__name__}.{name}").create(settings)
    return game
