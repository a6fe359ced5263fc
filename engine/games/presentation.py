"""How a game is shown to people, on the page and in the terminal."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

    from crownhead.board import Board
    from crownhead.move import Color

PASS = "pass"
# Terminal styles. Boards are drawn in ASCII, so that every terminal and font can show them.
PIECE_STYLES = ("bold #ffd75f on #1c1c1c", "bold #875f00 on #ffffff")
LABEL_STYLE = "#ffffff"


class Rule(NamedTuple):
    """The page draws it as `fen`, pointing out the moves `shown` and the `cells` that win."""

    title: str
    text: str
    fen: str = ""
    shown: Sequence[str] = ()
    last_move: str | None = None
    cells: Sequence[Any] = ()


class Start(NamedTuple):
    """A position to play from; with no `fen`, a ballot from the game's usual deck.

    Whoever studies a classic ending takes the side to move, and plays for `goal`.
    """

    name: str
    fen: str = ""
    goal: str = ""


class Presentation:
    """As it stands, it plays any game as plain text in the terminal."""

    title = ""
    #: Which of the page's boards draws it, from apps/play/web/static/boards/index.js.
    board: str | None = None
    how_to_type = "Type a move."
    rules: Sequence[Rule] = ()
    #: Other than the normal one, by the names that `--start` takes.
    starts: Mapping[str, Start] = MappingProxyType({})
    #: The score that is as good a lead as a man in checkers.
    score_of_a_man = 100
    #: Whether a win is told by the moves to its end. Where the margin counts, it is not.
    counts_moves_to_win = True

    def draw(self, board: Board, flipped: bool) -> RenderableType:
        """In colour. A board that can be `flipped` then has the first player at the bottom."""
        return str(board)

    def piece_counts(self, board: Board) -> tuple[int, int]:
        """Of the first player, whose symbols are B or X, and of the second."""
        symbols = [symbol.upper() for symbol in board.piece_map().values()]
        first = symbols.count("B") + symbols.count("X")
        return first, len(symbols) - first

    def compulsion(self, board: Board) -> str | None:
        """What the rules force on the side to move, if anything."""
        must_pass = board.legal_moves == [PASS]
        return f"{player_name(board, board.turn)} has no move and must pass." if must_pass else None

    def ending(self, board: Board, winner: Color | None) -> str:
        """In a sentence, why a game with no move left has ended as it has."""
        return f"{(board.reason() or '').capitalize()}."

    def winning_cells(self, board: Board) -> Sequence[Any]:
        return ()

    def captures(self, board: Board) -> Mapping[str, Sequence[int]]:
        """The squares that each legal capture empties, in order."""
        return {}

    def moves_from(self, board: Board, typed: str) -> list[str] | None:
        """The moves of a piece, if what is typed is just its square."""
        return None

    def tidy(self, typed: str) -> str:
        """A move as it is quickest to type, in the game's notation."""
        return typed


def player_name(board: Board, color: Color) -> str:
    return board.game.player_names[color.value]


def either(items: Sequence[str]) -> str:
    """`a, b or c`."""
    return " or ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def stack(rows: Iterable[Text]) -> Text:
    """The rows of a board, which a narrow terminal cuts and does not wrap."""
    from rich.text import Text

    return Text("\n", no_wrap=True, overflow="crop").join(rows)
