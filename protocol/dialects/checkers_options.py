"""The options that matter to a client that knows checkers and no other game."""

from crownhead.errors import OptionError, quote
from crownhead.options import OPTIONS, Option, find_option

_OF_OTHER_GAMES = ("Game", "Width", "Height")

CHECKERS_OPTIONS = tuple(
    option for option in OPTIONS.values() if option.name not in _OF_OTHER_GAMES
)


def find_checkers_option(name: str) -> Option:
    """By its name in any letter case, with or without hyphens. Raises OptionError."""
    option = find_option(name.replace("-", ""))
    if option not in CHECKERS_OPTIONS:
        raise OptionError(f"{quote(name)} cannot be set: this protocol is for checkers alone")
    return option
