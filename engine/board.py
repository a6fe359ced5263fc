"""A position together with the moves that led to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

from crownhead.errors import InvalidFenError, InvalidMoveError, LimitError, MoveError, OptionError
from crownhead.games import DEFAULT_GAME, get_game
from crownhead.games.base import USUAL_HEIGHT, USUAL_WIDTH, Fields, Game, GameSettings
from crownhead.move import BLACK, WHITE, Color, Move, Outcome, Termination

if TYPE_CHECKING:
    from crownhead.ext.search.interface import State
    from crownhead.games.diagram import Marks, Style

DEFAULT_DRAW_PLIES = 80
MAX_PERFT_DEPTH = 64


@lru_cache(maxsize=256)
def _parse_fen(game: Game, fen: str) -> Fields:
    # A client sends the same start again with every move of a game.
    return game.parse_fen(fen)


class DiagramOptions(TypedDict, total=False):
    """The keywords of `Board.svg`."""

    flipped: bool
    numbers: bool
    arrows: Marks
    highlights: Marks
    caption: str
    last_move: bool
    style: Style
    size: int | None


class Board:
    """A game in progress.

    >>> board = Board()
    >>> board.push("11-15")
    >>> len(board.legal_moves)
    7

    `game` is a game's name, or for checkers simply a FEN. `draw_plies` plies without a capture or
    a man's move draw the game; 0 turns that rule off. `width` and `height` size a Connect-4 board,
    and `seed` deals the cards. Raises InvalidFenError or OptionError.
    """

    game: Game
    starting_fen: str
    #: The compiled position and its history, for the library's own use.
    state: State

    def __init__(
        self,
        game: str | Game = DEFAULT_GAME,
        fen: str | None = None,
        *,
        draw_plies: int = DEFAULT_DRAW_PLIES,
        width: int = USUAL_WIDTH,
        height: int = USUAL_HEIGHT,
        seed: int = 0,
    ) -> None:
        if draw_plies < 0:
            raise OptionError(f"draw_plies must be 0 or more, not {draw_plies}")
        if isinstance(game, str):
            if fen is None and ":" in game:
                game, fen = DEFAULT_GAME, game
            game = get_game(game, GameSettings(width, height, seed))
        self.game = game
        self.draw_plies = draw_plies
        self.set_fen(game.start_fen if fen is None else fen)

    def set_fen(self, fen: str) -> None:
        """Start again from a position. Raises InvalidFenError, and then changes nothing."""
        game = self.game.for_fen(fen)
        self.state = game.kernel.State(_parse_fen(game, fen))
        self.game = game
        self.starting_fen = fen
        self._moves: list[str] = []

    def reset(self) -> None:
        """Start again from the game's normal first position."""
        self.set_fen(self.game.start_fen)

    def fen(self, *, count: bool = False) -> str:
        """With `count` it keeps the plies without progress, if there are any, as in `:H12`."""
        fields = self.state.fields()
        return self.game.format_fen(fields) + (self.game.format_count(fields) if count else "")

    @property
    def starts_with_count(self) -> bool:
        """Whether `starting_fen` gave plies without progress, which an echo must then keep."""
        return bool(self.game.format_count(_parse_fen(self.game, self.starting_fen)))

    @property
    def turn(self) -> Color:
        return WHITE if self.state.side() else BLACK

    @turn.setter
    def turn(self, color: Color) -> None:
        if Color(color) is not self.turn:
            self._start_from(self.game.with_turn(self.state.fields(), Color(color).value))

    @property
    def legal_moves(self) -> list[Move]:
        """Empty when the game is over, though not when it is merely drawn by rule."""
        return list(map(self.game.move_type, self.state.moves()))

    @property
    def move_stack(self) -> list[Move]:
        """The moves played since `starting_fen`."""
        return list(map(self.game.move_type, self._moves))

    def ply(self) -> int:
        """How many moves have been played since `starting_fen`."""
        return len(self._moves)

    def piece_map(self) -> dict[Any, str]:
        """The piece on each occupied square: in checkers `b`, `w`, and for kings `B`, `W`."""
        return self.game.piece_map(self.state.fields())

    def set_piece_at(self, square: Any, piece: str | None) -> None:
        """Put a piece, as `piece_map` writes it, on a square; None empties it.

        The game starts again from there. Raises InvalidFenError, and then changes nothing.
        """
        self._start_from(self.game.with_piece(self.state.fields(), square, piece))

    def mirror(self) -> Board:
        """A new board with the colours reversed, so that the other side has the same game."""
        board = self.root()
        board._start_from(self.game.mirror(self.state.fields()))
        return board

    def _start_from(self, fields: Fields) -> None:
        self.set_fen(self.game.format_fen(fields) + self.game.format_count(fields))

    def is_legal(self, move: str) -> bool:
        """Whether `push` would take it."""
        try:
            self.parse_move(move)
        except MoveError:
            return False
        return True

    def parse_move(self, text: str) -> Move:
        """The legal move that `text` means, in full.

        Raises InvalidMoveError, IllegalMoveError or AmbiguousMoveError.
        """
        if not isinstance(text, str):
            raise InvalidMoveError(f"a move is text, not {type(text).__name__}")
        legal = self.state.moves()
        if text not in legal:
            text = self.game.match_move(text, legal, self.state.fields())
        return self.game.move_type(text)

    def push(self, move: str) -> None:
        """Play a move. Raises as `parse_move` does, and then changes nothing."""
        if not (isinstance(move, str) and move.isascii() and self.state.push(move.encode())):
            move = self.parse_move(move)
            self.state.push(move.encode())
        self._moves.append(move)

    def pop(self) -> Move:
        """Take back the last move and return it. Raises IndexError if there is none."""
        move = self.peek()
        self._moves.pop()
        self.state.pop()
        return move

    def peek(self) -> Move:
        """The last move. Raises IndexError if there is none."""
        if not self._moves:
            raise IndexError("no move has been played")
        return self.game.move_type(self._moves[-1])

    def outcome(self) -> Outcome | None:
        """How the game has ended, or None while it goes on."""
        state = self.state
        if (result := state.outcome()) is not None:
            winner = None if result == 0 else self.turn if result > 0 else self.turn.other
            return Outcome(self.game.terminations[winner is None], winner)
        if state.occurrences() >= 3:
            return Outcome(Termination.REPETITION, None)
        if 0 < self.draw_plies <= state.reversible_plies():
            return Outcome(Termination.NO_PROGRESS, None)
        return None

    def reason(self) -> str | None:
        """What has ended the game, in a few words such as `repetition`; None while it goes on."""
        outcome = self.outcome()
        return outcome.termination.value if outcome else None

    def is_game_over(self) -> bool:
        return self.outcome() is not None

    def result(self) -> str:
        """`1-0` (Black won), `0-1`, `1/2-1/2`, or `*` while the game goes on."""
        outcome = self.outcome()
        return outcome.result() if outcome else "*"

    def perft(self, depth: int, *, poll: Callable[[], None] | None = None) -> int:
        """The number of move sequences `depth` plies long, ignoring draws by rule.

        A long count calls `poll` every few milliseconds, which may raise to abandon it.
        """
        if not 0 <= depth <= MAX_PERFT_DEPTH:
            raise LimitError(f"perft depth must be from 0 to {MAX_PERFT_DEPTH}, not {depth}")
        return self.state.perft(depth, poll)

    def copy(self) -> Board:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, state=self.state.copy(), _moves=self._moves.copy())
        return twin

    def root(self) -> Board:
        """A new board at `starting_fen`."""
        return Board(self.game, self.starting_fen, draw_plies=self.draw_plies)

    def svg(
        self,
        *,
        flipped: bool = False,
        numbers: bool = True,
        arrows: Marks = (),
        highlights: Marks = (),
        caption: str = "",
        last_move: bool = True,
        style: Style = "color",
        size: int | None = None,
    ) -> str:
        """A diagram, `size` pixels wide, with Black at the top unless it is `flipped`.

        `arrows` are moves, legal or not, and `highlights` squares; a mapping gives each a colour.
        The `print` style is black and white. Raises CrownheadError.
        """
        from crownhead.games import diagram

        diagram.check_style(style)
        latest = self._moves[-1] if last_move and self._moves else None
        routes: dict[str, str] = {
            self.parse_move(move) if self.is_legal(move) else move: color
            for move, color in diagram.colored(arrows, "blue").items()
        }
        view = diagram.View(flipped, numbers, style, latest, routes)
        drawing = self.game.draw(self.state.fields(), view)
        squares = diagram.colored(highlights, "yellow")
        return diagram.compose(drawing, style, routes, squares, caption, size, self.fen())

    def png(self, **options: Unpack[DiagramOptions]) -> bytes:
        """The diagram of `svg` as a PNG file, by default large enough to print."""
        from crownhead.games.diagram import PNG_SIZE, to_png

        if options.get("size") is None:
            options["size"] = PNG_SIZE
        return to_png(self.svg(**options))

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return self.game.draw_text(self.state.fields())

    def __repr__(self) -> str:
        return f"Board({self.game.name!r}, {self.fen(count=True)!r})"

    def __eq__(self, other: object) -> bool:
        """Boards are equal when their positions are, however they came about."""
        if not isinstance(other, Board):
            return NotImplemented
        return (self.game.name, self.fen()) == (other.game.name, other.fen())

    def __copy__(self) -> Board:
        return self.copy()

    def __reduce__(self) -> tuple[Callable[..., Board], tuple[object, ...]]:
        game = self.game
        return _replay, (game.name, game.settings, self.starting_fen, self.draw_plies, self._moves)


#: What a function takes that only reads a board.
Position: TypeAlias = Board | str


def as_board(
    position: Position, game: str | Game = DEFAULT_GAME, draw_plies: int = DEFAULT_DRAW_PLIES
) -> Board:
    """The board itself, or a new one for a FEN. Raises InvalidFenError."""
    if isinstance(position, Board):
        return position
    if not isinstance(position, str):
        raise InvalidFenError(f"a position is a Board or a FEN, not {type(position).__name__}")
    return Board(game, position, draw_plies=draw_plies)


def _replay(
    name: str, settings: GameSettings, fen: str, draw_plies: int, moves: Iterable[str]
) -> Board:
    board = Board(get_game(name, settings), fen, draw_plies=draw_plies)
    for move in moves:
        board.push(move)
    return board
