"""The engine: options, and the ways to ask it about a position."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from random import Random
from time import perf_counter
from types import MappingProxyType
from typing import Any, Self

from crownhead.board import Board
from crownhead.book import Book, BookMove
from crownhead.endgames import Endgames
from crownhead.endgames.playing import search_with
from crownhead.errors import LimitError
from crownhead.games import get_game
from crownhead.games.base import Game, GameSettings, Solution
from crownhead.limit import Limit, plan
from crownhead.options import OPTIONS, OptionValue, parse_options
from crownhead.results import Info, InfoListener, PlayResult
from crownhead.score import MATE_SCORE, Score
from crownhead.search.control import SearchControl
from crownhead.search.data_files import PATH_OPTIONS, DataFiles
from crownhead.search.levels import LEVELS, Level, play_at
from crownhead.search.memory import check_hash
from crownhead.search.solving import ExactSearch
from crownhead.search.streaming import Analysis
from crownhead.search.tree import Request, TreeSearch, check_threads

# A move with no alternative is searched only far enough for a score and a reply to ponder on.
FORCED_MOVE_NODES = 4000
# In play a solver works beside the search, so its table is a small one. `solve` has all of Hash.
SOLVER_MIB_IN_PLAY = 8
# The scores in the table depend on these.
SCORING_OPTIONS = frozenset({"DrawPlies", "EgdbPath", "EgdbPieces", "Evaluation", "WeightsFile"})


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
        on_problem: Callable[[str], None] | None = None,
        **keywords: object,
    ) -> None:
        self._options: dict[str, Any] = {name: option.default for name, option in OPTIONS.items()}
        self._tree: TreeSearch | None = None
        self._exact: ExactSearch | None = None
        self._busy = threading.Lock()
        self._analysis: SearchControl | None = None
        self._files = DataFiles.named_by(self._options, on_problem)
        self.configure(options, **keywords)

    @property
    def endgames(self) -> Endgames:
        """The databases that EgdbPath and EgdbPieces give."""
        return self._files.endgames

    @endgames.setter
    def endgames(self, endgames: Endgames) -> None:
        self._files = self._files._replace(endgames=endgames)

    @property
    def book(self) -> Book | None:
        """The book that BookFile gives, whatever OwnBook says; None if it is damaged."""
        return self._files.book.open()

    @property
    def options(self) -> Mapping[str, OptionValue]:
        """The present value of every option."""
        return MappingProxyType(self._options)

    def configure(self, options: Mapping[str, object] | None = None, **keywords: object) -> None:
        """Set options, named in any letter case. Raises OptionError, and then changes nothing."""
        given = parse_options({**(options or {}), **keywords})
        with self._turn():
            changed = {name for name, value in given.items() if value != self._options[name]}
            changed |= given.keys() & PATH_OPTIONS
            wanted = self._options | given
            if "Hash" in changed:
                check_hash(wanted["Hash"])
            if "Threads" in changed:
                check_threads(wanted["Threads"])
            game = _game_of(wanted)
            files = self._files.renewed(wanted, changed)
            if changed & {"Hash", "Threads"}:
                self._tree = TreeSearch(game, wanted["Hash"], wanted["Threads"])
                self._exact = None
            self._options.update(given)
            self._files = files
            if "BookFile" in changed:
                files.book.open()
            if self._tree and changed & SCORING_OPTIONS:
                self._tree.clear()

    def new_board(self, fen: str | None = None) -> Board:
        """A board under the rules that the options give. Raises InvalidFenError."""
        return Board(_game_of(self._options), fen, draw_plies=self._options["DrawPlies"])

    def new_game(self) -> None:
        """Forget earlier searches, so that the next gives what a new engine's would."""
        with self._turn():
            if self._tree:
                self._tree.clear()
            if self._exact:
                self._exact.clear()
            self.endgames.forget()

    def get_ready(self, board: Board | None = None) -> None:
        """Do now the setting up that a search, of `board` if given, would pay for in time."""
        with self._turn():
            # Between one `solve` and the next, the memory stays with the solver.
            if self._tree or not self._exact:
                self._tree_for(board.game if board else _game_of(self._options)).get_ready()
            self.open_files()

    def open_files(self) -> None:
        """Check and open now the data that the game's searches will read."""
        if self._options["Game"] == "checkers":
            self._files.open(with_book=self._options["OwnBook"])

    def play(
        self,
        board: Board,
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
        request = self._request(board, limit, multipv, root_moves, control, on_info)
        is_timed = request.budget.most_seconds and not request.control.pondering
        if is_timed and root_moves is None and len(request.moves) == 1:
            request = request._replace(budget=request.budget.within(nodes=FORCED_MOVE_NODES))

        def choose(request: Request) -> PlayResult:
            if (level := LEVELS.get(self._options["Level"])) and request.moves:
                return self._play_at(level, request)
            if root_moves is None and request.multipv == 1 and not request.budget.depth:
                return self._play_best(request)
            return self._search(request)

        with self._turn():
            return self._files.evaluation.answer(request, choose)

    def search(
        self,
        board: Board,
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
        request = self._request(board, limit, multipv, root_moves, control, on_info)
        with self._turn():
            return self._files.evaluation.answer(request, self._search)

    def analyse(
        self,
        board: Board,
        limit: Limit | None = None,
        *,
        multipv: int | None = None,
        root_moves: Iterable[str] | None = None,
    ) -> Analysis:
        """Start `search` in the background, and stream its results.

        An analysis with no limit runs until it is stopped or the engine is used again.
        """
        limit = limit or Limit()
        control = SearchControl()
        request = self._request(board.copy(), limit, multipv, root_moves, control, None)

        def search(on_info: InfoListener) -> PlayResult:
            try:
                begun = request._replace(on_info=on_info, start=perf_counter())
                return self._files.evaluation.answer(begun, self._search)
            finally:
                self._busy.release()

        self._wait_for_turn()
        self._analysis = control if limit.is_infinite() else None
        return Analysis(search, control)

    def solve(
        self,
        board: Board,
        limit: Limit | None = None,
        *,
        control: SearchControl | None = None,
        on_info: InfoListener | None = None,
    ) -> Solution | None:
        """The exact value of a position, or None if the limit or `control.stop()` comes first.

        A game without a solver is searched until a win or a loss is proved.
        """
        request = self._request(board, limit or Limit(), 1, None, control, on_info)
        with self._turn():
            exact = self._exact_for(board.game, self._options["Hash"])
            if exact:
                self._tree = None
                return exact.solve(request)

            def stop_at_proof(info: Info) -> None:
                if on_info:
                    on_info(info)
                if info.score.is_proved():
                    request.control.stop()

            info = self._search(request._replace(on_info=stop_at_proof)).info
        if self.endgames.probe(board) == ("draw", None):
            return Solution(0, info.pv, info.nodes)
        is_exact = info.score.is_proved() or not request.moves
        return Solution(int(info.score), info.pv, info.nodes) if is_exact else None

    def can_solve(self, board: Board) -> bool:
        """Whether `solve` is sure to end, given time."""
        with self._turn():
            return bool(self._exact_for(board.game, self._options["Hash"]))

    def book_moves(self, board: Board) -> list[BookMove]:
        """The book's moves, best first; none if it is damaged."""
        return self._files.book.moves(board)

    def evaluate(self, board: Board) -> Score:
        """The static score, with no search."""
        return Score(self._files.evaluation.evaluator(board.game).score(board.state))

    def evaluation_terms(self, board: Board) -> dict[str, int]:
        """The parts of the static score, each for the side to move."""
        return self._files.evaluation.evaluator(board.game).terms(board.state)

    def close(self) -> None:
        """Give the table's memory back. The engine can still be used."""
        with self._turn():
            self._tree = self._exact = None

    quit = close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _wait_for_turn(self) -> None:
        if self._analysis:
            self._analysis.stop()
        self._busy.acquire()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        self._wait_for_turn()
        try:
            yield
        finally:
            self._busy.release()

    def _tree_for(self, game: Game) -> TreeSearch:
        if self._tree is None or not self._tree.serves(game):
            self._exact = None
            self._tree = TreeSearch(game, self._options["Hash"], self._options["Threads"])
        return self._tree

    def _exact_for(self, game: Game, hash_mib: int) -> ExactSearch:
        exact = self._exact
        if exact is None or (exact.game, exact.hash_mib) != (game, hash_mib):
            self._exact = None
            exact = self._exact = ExactSearch(game, hash_mib)
        return exact

    def _random(self, board: Board) -> Random:
        # Seeded by the position too, so that a choice does not depend on what was asked before.
        seed = self._options["Seed"]
        return Random(None if seed < 0 else f"{seed} {board.fen()} {board.ply()}")

    def _request(
        self,
        board: Board,
        limit: Limit,
        multipv: int | None,
        root_moves: Iterable[str] | None,
        control: SearchControl | None,
        on_info: InfoListener | None,
    ) -> Request:
        start = perf_counter()
        if multipv is not None and multipv < 1:
            raise LimitError(f"multipv must be 1 or more, not {multipv}")
        moves = [board.parse_move(move) for move in root_moves or ()] or board.legal_moves
        budget = plan(limit, board.turn, self._options["MoveOverhead"] / 1000)
        multipv = min(multipv or self._options["MultiPV"], len(moves))
        control = control or SearchControl()
        algorithm = self._options["Algorithm"], self._options["TextbookTable"]
        return Request(board, moves, budget, multipv, control, on_info, start, *algorithm)

    def _play_best(self, request: Request) -> PlayResult:
        """From the book or a solver where they have the move, and else from the search."""
        board, options = request.board, self._options
        if not request.moves or request.algorithm != "best":
            return self._search(request)
        # While pondering too, or a move would come from the search whenever the guess was right.
        if options["OwnBook"] and board.game.name == "checkers" and not self.endgames.probe(board):
            known = self._files.book.play(request, options, self._random(board))
            return known or self._search(request)
        if request.control.pondering:
            return self._search(request)
        hash_mib = min(SOLVER_MIB_IN_PLAY, options["Hash"])
        return self._exact_for(board.game, hash_mib).play(request, self._search)

    def _play_at(self, level: Level, request: Request) -> PlayResult:
        # What a deeper search left in the table would let a weak level see far.
        self._tree_for(request.board.game).forget_if_deeper(level.depth)
        return play_at(level, request, self._search_tree, self._random(request.board))

    def _search(self, request: Request) -> PlayResult:
        board = request.board
        if (result := board.state.outcome()) is not None:
            return PlayResult((Info(0, 0, 1, Score(result * MATE_SCORE), ()),))
        if board.game.name == "checkers" and request.algorithm == "best":
            return search_with(self.endgames, request, self._search_tree)
        return self._search_tree(request)

    def _search_tree(self, request: Request, tablebase: int = 0) -> PlayResult:
        board = request.board
        evaluator = self._files.evaluation.evaluator(board.game, tablebase)
        signals = threading.current_thread() is threading.main_thread()
        tree = self._tree_for(board.game)
        return tree.run(request, evaluator, signals=signals)


def _game_of(options: Mapping[str, Any]) -> Game:
    settings = GameSettings(options["Width"], options["Height"], max(options["Seed"], 0))
    return get_game(options["Game"], settings)
