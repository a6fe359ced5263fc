"""The Python half of the game contract. docs/adding-a-game.md explains it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from crownhead.errors import CrownheadError
from crownhead.games.notation import Notation
from crownhead.games.presentation import Presentation
from crownhead.move import Move, Termination
from crownhead.score import MIN_PROVED_SCORE, Score, Wdl

if TYPE_CHECKING:
    from random import Random

    from crownhead.board import Board
    from crownhead.book.playing import OwnBook
    from crownhead.endgames import Endgames
    from crownhead.errors import ProblemListener
    from crownhead.ext.search.interface import Evaluator, Kernel
    from crownhead.games.diagram import Drawing, View
    from crownhead.games.searching import Searching
    from crownhead.openings import Opening
    from crownhead.options import Options
    from crownhead.proofs.shelf import Shelf
    from crownhead.results import PlayResult
    from crownhead.search.request import Request, Search
    from crownhead.search.tables import Tables

# A position, as the integers that its kernel packs and unpacks.
Fields = tuple[int, ...]
# A `Solution`, as a compiled solver gives it.
Answer = tuple[int, tuple[str, ...], int]
# Of a Connect-4 board.
USUAL_WIDTH, USUAL_HEIGHT = 7, 6


class GameSettings(NamedTuple):
    """What may shape a game before it starts. A game ignores what it has no use for."""

    width: int = USUAL_WIDTH
    height: int = USUAL_HEIGHT
    seed: int = 0


class Solution(NamedTuple):
    """The exact value of a position for the mover, in the game's own unit, and a line to it."""

    score: int
    pv: tuple[str, ...]
    nodes: int


class Solver(Protocol):
    """An exact solver, for a game that has one."""

    def is_in_reach(self, fields: Fields, nodes: float) -> bool:
        """Whether this position can be expected to solve within so many nodes."""

    def solve(
        self,
        fields: Fields,
        flags: bytearray,
        *,
        seconds: float,
        nodes: int,
        report: Callable[[Answer], None],
    ) -> Answer | None:
        """Solve a position, finished or not, reporting each rise of its lower bound.

        Returns None once `flags[0]` is set or a limit is passed; 0 means no limit.
        """

    def clear(self) -> None:
        """Forget earlier searches."""


class Evaluation:
    """How an engine judges a game. One that reads weights, or probes databases, has a subclass."""

    def evaluator(self, game: Game, tablebase: int = 0) -> Evaluator:
        """`tablebase` is the address of the databases to probe, from `Endgames`."""
        return game.evaluator()

    def press(self, tables: Tables, request: Request, search: Search) -> PlayResult:
        """Search so as to leave the opponent ways to go wrong, if the game knows how."""
        return search(request)

    def wdl(self, board: Board, score: Score) -> Wdl | None:
        """The chances that a score stands for, if they are known."""
        return None

    def open(self) -> None:
        """Read its files now, so that no search has to."""


class Game(ABC):
    """One game, with its settings fixed. It holds no position and may be shared."""

    name: str
    player_names: tuple[str, str] = ("Black", "White")
    move_type: type[Move] = Move
    settings = GameSettings()
    #: How many times more than in checkers scores move in a ply. It widens the search's margins.
    swing = 4
    #: What ends a game that is won, and one that is drawn, where the rules of play end it.
    terminations = (Termination.NO_MOVES, Termination.NO_MOVES)
    #: Whether the settings' width and height shape its board.
    is_sized = False
    #: The least loss of an inaccuracy, a mistake and a blunder; the scores of a decided game and
    #: of a clear lead. By the learned evaluation, dropping a man in a level game costs 60 to 110.
    verdict_thresholds = (20, 40, 60, 400, 100)
    #: The depth to which `compare` takes the textbook searches, unless told another.
    textbook_depth = 8
    kernel: Kernel
    start_fen: str

    @cached_property
    def notation(self) -> Notation:
        """How records write it."""
        notation: Notation = self._offer("notation") or Notation()
        return notation

    @cached_property
    def presentation(self) -> Presentation:
        """How the page and the terminal show it."""
        presentation: Presentation = self._offer("presentation") or Presentation()
        return presentation

    @cached_property
    def searching(self) -> Searching:
        """How its games are found in a collection."""
        from crownhead.games.searching import Searching

        searching: Searching = self._offer("searching") or Searching(self)
        return searching

    def _offer(self, part: str) -> Any:
        """The object `part` of the module `part` in the game's folder; None if there is none.

        It is imported only now, so that the protocol starts without what it has no use for.
        """
        module = f"{type(self).__module__}.{part}"
        return getattr(import_module(module), part) if find_spec(module) else None

    def decks(self) -> Mapping[str, Callable[[], list[Opening]]]:
        """Its tournaments' openings by name, the usual deck first."""
        return {}

    def position_name(self, board: Board) -> str | None:
        """The name of the opening that this very position forms."""
        return None

    def opening_name(self, board: Board) -> str | None:
        """Of the last named position that the board's game has passed through."""
        return None

    def images(self, fields: Fields) -> list[str]:
        """Its mirror images, in any text. Positions that share one are the same to play."""
        return [self.format_fen(fields) + self.format_count(fields)]

    def mirror(self, fields: Fields) -> Fields:
        """The same position with the colours reversed. Raises CrownheadError if there is none."""
        raise CrownheadError(f"the colours cannot be reversed in {self.name}")

    def with_piece(self, fields: Fields, square: Any, symbol: str | None) -> Fields:
        """With one square changed, as `piece_map` would give it. Raises CrownheadError."""
        raise CrownheadError(f"in {self.name} a position is set up only by its FEN")

    def with_turn(self, fields: Fields, side: int) -> Fields:
        """With the first player, 0, or the second to move. Raises CrownheadError."""
        raise CrownheadError(f"in {self.name} the side to move is set only by a FEN")

    def for_fen(self, fen: str) -> Game:
        """The game that this position belongs to, where a position fixes the board's size."""
        return self

    @abstractmethod
    def parse_fen(self, fen: str) -> Fields:
        """Raises InvalidFenError."""

    @abstractmethod
    def format_fen(self, fields: Fields) -> str: ...

    def format_count(self, fields: Fields) -> str:
        """What a FEN ends with to keep the plies without progress."""
        return ""

    @abstractmethod
    def match_move(self, text: str, legal: Sequence[str], fields: Fields) -> str:
        """The one of `legal` that loosely written `text` means. Raises a MoveError."""

    @abstractmethod
    def piece_map(self, fields: Fields) -> dict[Any, str]:
        """The symbol of the piece on each occupied square."""

    @abstractmethod
    def draw_text(self, fields: Fields) -> str: ...

    def draw(self, fields: Fields, view: View) -> Drawing:
        """Its text, unless the game has a picture of its own."""
        from crownhead.games.diagram import draw_lines

        return draw_lines(self.draw_text(fields))

    def evaluator(self) -> Evaluator:
        """The evaluator that needs no data file."""
        return self.kernel.Evaluator()

    def evaluation(self, options: Options, on_problem: ProblemListener) -> Evaluation:
        """Raises OptionError for a file that the options name, as do the next three."""
        return Evaluation()

    def book(self, options: Options, on_problem: ProblemListener) -> OwnBook | None:
        return None

    def endgames(self, options: Options, on_problem: ProblemListener) -> Endgames | None:
        return None

    def proofs(self, options: Options, on_problem: ProblemListener) -> Shelf | None:
        """The proofs to play from, if the game has a prover."""
        return None

    @property
    def solver(self) -> Callable[[int], Solver] | None:
        """Makes its exact solver, with a table of so many MiB."""
        return None

    def proved_score(self, fields: Fields, exact: int) -> Score:
        """The solver's score on the search's scale."""
        return Score(100 * exact + MIN_PROVED_SCORE * ((exact > 0) - (exact < 0)))

    def plies_left(self, fields: Fields) -> int:
        """The depth that solving this position is reported as."""
        return 1

    def easy_move(self, fields: Fields, legal: Sequence[str], random: Random) -> str | None:
        """The move at level `easy`, for a game that has its own agent for that level."""
        return None
