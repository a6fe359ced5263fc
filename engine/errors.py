"""The errors that bad input raises. Each message names its cause."""

from collections.abc import Callable

MAX_QUOTED_LENGTH = 60

#: Hears of a data file that is left out, in a sentence that names it.
ProblemListener = Callable[[str], None] | None


class CrownheadError(ValueError):
    """Base of every error that Crownhead raises for input that it cannot use."""


class InvalidFenError(CrownheadError):
    """A position cannot be read, or cannot stand on the board."""


class MoveError(CrownheadError):
    """Base of the three ways in which a move is refused."""


class InvalidMoveError(MoveError):
    """The text is not a move at all."""


class IllegalMoveError(MoveError):
    """The move is well written, but cannot be played here."""


class AmbiguousMoveError(MoveError):
    """The text fits more than one legal move."""


class OptionError(CrownheadError):
    """An option does not exist, or cannot take that value."""


class LimitError(CrownheadError):
    """A search limit is out of range."""


class DataFileError(CrownheadError):
    """A database, book or weights file is missing, damaged, or from a newer release."""


class NewerFileError(DataFileError):
    """The file may well be sound, but this release cannot read it."""


def quote(text: str) -> str:
    """A user's text, made fit for a one-line message."""
    if len(text) > MAX_QUOTED_LENGTH:
        text = text[:MAX_QUOTED_LENGTH] + "..."
    return repr(text)
