"""The games: each folder here defines `create(settings)`, and is imported when first played."""

from functools import lru_cache
from importlib import import_module
from pathlib import Path

from crownhead.errors import OptionError, quote
from crownhead.games.base import Game, GameSettings

DEFAULT_GAME = "checkers"
_FOLDERS = sorted(path.parent.name for path in Path(__file__).parent.glob("*/__init__.py"))
#: In the order of menus. A new folder needs no mention, and comes last.
GAME_NAMES = tuple(dict.fromkeys([DEFAULT_GAME, "othello", "connect4", *_FOLDERS]))
_USUAL_SETTINGS = GameSettings()


@lru_cache(maxsize=64)
def get_game(name: str, settings: GameSettings = _USUAL_SETTINGS) -> Game:
    """Raises OptionError for an unknown game, or settings that it cannot take."""
    if name not in GAME_NAMES:
        raise OptionError(f"no game is called {quote(name)}; choose from {', '.join(GAME_NAMES)}")
    game: Game = import_module(f"{__name__}.{name}").create(settings)
    return game


def sized_games() -> list[str]:
    """Those that take a width and a height."""
    return [name for name in GAME_NAMES if get_game(name).is_sized]
