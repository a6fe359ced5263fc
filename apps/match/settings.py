"""What a match is: who plays, and under which limits and rules."""

from dataclasses import dataclass

from crownhead import Board, Limit
from crownhead.board import DEFAULT_DRAW_PLIES
from crownhead.games import DEFAULT_GAME, get_game
from crownhead.games.base import USUAL_HEIGHT, USUAL_WIDTH, GameSettings
from crownhead.openings import Opening

LIMIT_KEYS = ("tc", "movetime", "nodes", "depth")


@dataclass(frozen=True)
class TimeControl:
    """`seconds` for the game, or afresh for every `moves` moves, and `increment` after each."""

    seconds: float
    increment: float = 0
    moves: int = 0

    def __str__(self) -> str:
        period = f"{self.moves}/" if self.moves else ""
        return f"{period}{self.seconds:g}" + (f"+{self.increment:g}" if self.increment else "")


@dataclass(frozen=True)
class Pace:
    """An engine's limits for a move. `movetime` is in milliseconds."""

    tc: TimeControl | None = None
    movetime: int | None = None
    nodes: int | None = None
    depth: int | None = None

    def __str__(self) -> str:
        return " ".join(f"{key}={value}" for key in LIMIT_KEYS if (value := getattr(self, key)))

    @property
    def fixed_limit(self) -> Limit:
        """All but the clock."""
        return Limit(self.movetime and self.movetime / 1000, self.depth, self.nodes)


@dataclass(frozen=True)
class Player:
    """An engine as entered. Its `options` are always sent; `shared_options` if it declares them."""

    command: tuple[str, ...]
    pace: Pace
    name: str | None = None
    options: tuple[tuple[str, str], ...] = ()
    shared_options: tuple[tuple[str, str], ...] = ()
    folder: str | None = None
    protocol: str = "uci"

    @property
    def all_options(self) -> dict[str, str]:
        """The last word on each, whatever the case of its name."""
        given = self.shared_options + self.options
        return dict({name.lower(): (name, value) for name, value in given}.values())


@dataclass(frozen=True)
class Streak:
    """Both engines' scores have been on one side of `score` for `moves` moves each."""

    score: int
    moves: int
    after_move: int = 0


@dataclass(frozen=True)
class Rules:
    """What the referee enforces. `margin`, `overrun` and `timeout` are in seconds."""

    game: str = DEFAULT_GAME
    width: int = USUAL_WIDTH
    height: int = USUAL_HEIGHT
    draw_plies: int = DEFAULT_DRAW_PLIES
    margin: float = 0.05
    overrun: float | None = None
    timeout: float | None = None
    play_forced: bool = False
    win: Streak | None = None
    draw: Streak | None = None
    max_plies: int | None = None

    def board(self, fen: str | None = None, seed: int = 0) -> Board:
        game = get_game(self.game, GameSettings(self.width, self.height, seed))
        return Board(game, fen, draw_plies=self.draw_plies)

    def set_up(self, opening: Opening) -> Board:
        board = self.board(opening.fen)
        for move in opening.moves:
            board.push(move)
        return board

    def position(self, board: Board) -> str:
        """The same for two openings that are one, by whatever route they came."""
        return board.fen(count=self.draw_plies > 0)
