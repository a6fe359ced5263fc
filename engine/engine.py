"""The engine: options, and the ways to ask it about a position."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from time import perf_counter
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

from crownhead.board import Board, Position, as_board
from crownhead.errors import ProblemListener
from crownhead.games import DEFAULT_GAME, get_game
from crownhead.games.base import Game, GameSettings, Solution
from crownhead.limit import Limit
from crownhead.options import OPTIONS, Options, OptionValue, parse_options
from crownhead.results import InfoListener, PlayResult
from crownhead.score import Result, Score
from crownhead.search import sources
from crownhead.search.control import SearchControl
from crownhead.search.knowledge import PATH_OPTIONS, Knowledge
from crownhead.search.memory import check_hash
from crownhead.search.request import Request, resolve
from crownhead.search.streaming import Analysis
from crownhead.search.tables import Tables
from crownhead.search.turns import Turns

if TYPE_CHECKING:
    from crownhead.book import Book, BookMove
    from crownhead.endgames import Endgames
    from crownhead.ext.search.interface import Evaluator
    from crownhead.proofs.proof import Finding, FindingListener

# The scores in the table depend on these.
SCORING_OPTIONS = frozenset(
    {"DrawPlies", "EgdbPath", "EgdbPieces", "Evaluation", "KeepPieces", "WeightsFile"}
)


class Engine:
    """Searches positions, one at a time. Engines share nothing, so several can run at once.

    >>> engine = Engine({"Hash": 16})
    >>> engine.play(Board("W:W18:B14"), Limit(depth=5)).move
    '18x9'

    Options may also be keywords: `Engine(threads=2)`. `on_problem` hears of each data file that is
    left out, in a sentence that names it. Raises OptionError.
    """

    def __init__(
        self,
        options: Mapping[str, object] | None = None,
        on_problem: ProblemListener = None,
        **keywords: object,
    ) -> None:
        self._options: dict[str, Any] = {name: option.default for name, option in OPTIONS.items()}
        self._on_problem = on_problem
        self._turns = Turns()
        self._tables = Tables(self._options["Hash"], self._options["Threads"])
        self._known: dict[str, Knowledge] = {}
        # Whatever the game, the options that name files are checked as this one's.
        self._usual = get_game(DEFAULT_GAME)
        self._knowledge(self._usual)
        self.configure(options, **keywords)

    @property
    def endgames(self) -> Endgames:
        """The databases that EgdbPath and EgdbPieces give."""
        games = _game_of(self._options), self._usual
        return next(found for game in games if (found := self._knowledge(game).endgames))

    @property
    def book(self) -> Book | None:
        """The book that BookFile gives, whatever OwnBook says; None if it is damaged."""
        games = _game_of(self._options), self._usual
        return next(found for game in games if (found := self._knowledge(game).book)).open()

    @property
    def options(self) -> Mapping[str, OptionValue]:
        """The present value of every option."""
        return MappingProxyType(self._options)

    def configure(self, options: Mapping[str, object] | None = None, **keywords: object) -> None:
        """Set options, named in any letter case. Raises OptionError, and then changes nothing."""
        given = parse_options({**(options or {}), **keywords})
        with self._turns.take():
            changed = {name for name, value in given.items() if value != self._options[name]}
            changed |= given.keys() & PATH_OPTIONS
            wanted = self._options | given
            game = _game_of(wanted)
            if "Hash" in changed:
                check_hash(wanted["Hash"])
            known = {name: old.renewed(wanted, changed) for name, old in self._known.items()}
            if changed & {"Hash", "Threads"}:
                tables = Tables(wanted["Hash"], wanted["Threads"])
                tables.tree(game)
                self._tables = tables
            elif changed & SCORING_OPTIONS:
                self._tables.clear()
            self._options.update(given)
            self._known = known

    def new_board(self, fen: str | None = None) -> Board:
        """A board under the rules that the options give. Raises InvalidFenError."""
        return Board(_game_of(self._options), fen, draw_plies=self._options["DrawPlies"])

    def new_game(self) -> None:
        """Forget earlier searches, so that the next gives what a new engine's would."""
        with self._turns.take():
            self._tables.clear()
            for knowledge in self._known.values():
                if knowledge.endgames:
                    knowledge.endgames.forget()

    def get_ready(self, board: Position | None = None) -> None:
        """Do now the setting up that a search, of `board` if given, would pay for in time."""
        game = self._board(board).game if board else _game_of(self._options)
        with self._turns.take():
            self._tables.get_ready(game)
            self._knowledge(game).open(with_book=self._options["OwnBook"])

    def play(
        self,
        board: Position,
        limit: Limit,
        *,
        multipv: int | None = None,
        root_moves: Iterable[str] | None = None,
        control: SearchControl | None = None,
        on_info: InfoListener | None = None,
    ) -> PlayResult:
        """Choose a move as in a game: at the Level, and at once if it is forced or in the book.

        The arguments are those of `search`.
        """
        asked = self._board(board), limit, multipv, root_moves, control, on_info
        request = resolve(self._options, *asked, is_for_play=True)
        with self._turns.take():
            return self._answer(request)

    async def play_async(
        self,
        board: Position,
        limit: Limit,
        *,
        multipv: int | None = None,
        root_moves: Iterable[str] | None = None,
        control: SearchControl | None = None,
        on_info: InfoListener | None = None,
    ) -> PlayResult:
        """`play`, while other tasks run. Cancelling it stops the search.

        `on_info` is called in this task.
        """
        asked = self._board(board).copy(), limit, multipv, root_moves, control
        analysis = self._start(resolve(self._options, *asked, is_for_play=True))
        try:
            if on_info:
                async for info in analysis:
                    on_info(info)
            return await analysis
        except BaseException:
            analysis.stop()
            raise

    def search(
        self,
        board: Position,
        limit: Limit,
        *,
        multipv: int | None = None,
        root_moves: Iterable[str] | None = None,
        control: SearchControl | None = None,
        on_info: InfoListener | None = None,
    ) -> PlayResult:
        """Analyse in this thread, until the limit, `control.stop()` or Ctrl-C.

        `on_info` hears of each line at each depth. `root_moves` are the only moves to consider.
        Raises LimitError, or a MoveError for a root move.
        """
        asked = self._board(board), limit, multipv, root_moves, control, on_info
        request = resolve(self._options, *asked)
        with self._turns.take():
            return self._answer(request)

    def analyse(
        self,
        board: Position,
        limit: Limit | None = None,
        *,
        multipv: int | None = None,
        root_moves: Iterable[str] | None = None,
    ) -> Analysis:
        """Start `search` in the background, and stream its results.

        An analysis with no limit runs until it is stopped or the engine is used again.
        """
        limit = limit or Limit()
        request = resolve(self._options, self._board(board).copy(), limit, multipv, root_moves)
        return self._start(request, is_endless=limit.is_infinite())

    def solve(
        self,
        board: Position,
        limit: Limit | None = None,
        *,
        control: SearchControl | None = None,
        on_info: InfoListener | None = None,
        on_progress: FindingListener | None = None,
    ) -> Solution | None:
        """The exact value of a position, or None if the limit or `control.stop()` comes first.

        Checkers goes to the prover, whose bounds so far `on_progress` hears of. A game with
        neither a solver nor a prover is searched until a win or a loss is proved.
        """
        board = self._board(board)
        request = resolve(self._options, board, limit or Limit(), 1, None, control, on_info)
        with self._turns.take():
            return sources.solve(request, self._knowledge(board.game), self._tables, on_progress)

    def can_solve(self, board: Position) -> bool:
        """Whether `solve` is sure to end, given time."""
        return self._board(board).game.solver is not None

    def prove(
        self,
        board: Position,
        limit: Limit | None = None,
        *,
        goal: Result | None = None,
        with_proof: bool = False,
        control: SearchControl | None = None,
        on_progress: FindingListener | None = None,
    ) -> Finding:
        """What can be proved within the limit, if endless play is a draw and nothing else is.

        A `goal` of `win` or `draw` asks only whether the mover gets at least that. Raises
        LimitError for a depth, and CrownheadError unless `can_prove`.
        """
        board = self._board(board)
        request = resolve(self._options, board, limit or Limit(), 1, None, control)
        with self._turns.take():
            prover = self._tables.prover(self._knowledge(board.game))
            return prover.prove(request, goal, with_proof, on_progress)

    def can_prove(self, board: Position) -> bool:
        """Whether its game has a prover."""
        return self._knowledge(self._board(board).game).proofs is not None

    def book_moves(self, board: Position) -> list[BookMove]:
        """The book's moves, best first; none if it is damaged."""
        board = self._board(board)
        book = self._knowledge(board.game).book
        return book.moves(board) if book else []

    def evaluate(self, board: Position) -> Score:
        """The static score, with no search."""
        board = self._board(board)
        return Score(self.evaluator(board.game).score(board.state))

    def evaluation_terms(self, board: Position) -> dict[str, int]:
        """The parts of the static score, each for the side to move."""
        board = self._board(board)
        return self.evaluator(board.game).terms(board.state)

    def evaluator(self, game: Game) -> Evaluator:
        """A new compiled evaluator, for the library's own use."""
        return self._knowledge(game).evaluation.evaluator(game)

    def close(self) -> None:
        """Give the table's memory back. The engine can still be used."""
        with self._turns.take():
            self._tables.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type[Engine], tuple[Options]]:
        """By its options: the copy has searched nothing, and has no `on_problem`."""
        given = {name: it for name, it in self._options.items() if it != OPTIONS[name].default}
        return type(self), (given,)

    def _board(self, position: Position) -> Board:
        """A FEN is played under the rules that the options give."""
        return as_board(position, _game_of(self._options), self._options["DrawPlies"])

    def _knowledge(self, game: Game) -> Knowledge:
        if game.name not in self._known:
            self._known[game.name] = Knowledge(game, self._options, self._on_problem)
        return self._known[game.name]

    def _start(self, request: Request, *, is_endless: bool = False) -> Analysis:
        def search(on_info: InfoListener) -> PlayResult:
            return self._answer(request._replace(on_info=on_info, start=perf_counter()))

        turn = self._turns.take(request.control if is_endless else None)
        return Analysis(turn, search, request.control)

    def _answer(self, request: Request) -> PlayResult:
        return sources.answer(request, self._knowledge(request.board.game), self._tables)


def _game_of(options: Options) -> Game:
    settings = GameSettings(options["Width"], options["Height"], max(options["Seed"], 0))
    return get_game(options["Game"], settings)
