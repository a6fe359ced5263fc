"""Runs the compiled search on its threads."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from crownhead.board import Board
from crownhead.errors import OptionError
from crownhead.games.base import Game
from crownhead.limit import Budget
from crownhead.options import ALGORITHMS
from crownhead.results import Info, InfoListener, PlayResult
from crownhead.score import Score
from crownhead.search.control import SearchControl
from crownhead.search.memory import hash_refusal

if TYPE_CHECKING:
    from crownhead.ext.search.interface import Evaluator


class Request(NamedTuple):
    """One search, checked and ready. `moves` are legal; there are none once the game is over."""

    board: Board
    moves: Sequence[str]
    budget: Budget
    multipv: int
    control: SearchControl
    on_info: InfoListener | None
    start: float
    algorithm: str
    textbook_table: bool

    def elapsed(self) -> float:
        return perf_counter() - self.start


class TreeSearch:
    """A transposition table and the threads that share it, for one kernel."""

    def __init__(self, game: Game, hash_mib: int, threads: int) -> None:
        """Reserves the memory without touching it. Raises OptionError if there is not enough."""
        self._rules = game.kernel, game.settings
        self._deepest = 0
        self._threads = threads
        self._is_clean = False
        self._is_ready = False
        try:
            self._searcher = game.kernel.Searcher(hash_mib, threads, game.swing)
        except MemoryError:
            raise hash_refusal(hash_mib) from None

    def serves(self, game: Game) -> bool:
        return self._rules == (game.kernel, game.settings)

    def forget_if_deeper(self, depth: int) -> None:
        """Clear the table if it holds a search deeper than this."""
        if self._deepest > depth:
            self.clear()

    def get_ready(self) -> None:
        """Touch the table's pages now, which a search would pay for out of its clock."""
        if not self._is_ready:
            self.clear()

    def clear(self) -> None:
        if not self._is_clean:
            self._searcher.clear()
        self._is_clean = self._is_ready = True
        self._deepest = 0

    def run(self, request: Request, evaluator: Evaluator, *, signals: bool) -> PlayResult:
        """Search in this thread and the others. With `signals`, Ctrl-C raises from here."""
        self._is_clean = False
        budget = request.budget.less(request.elapsed())
        self._searcher.prepare(
            request.board.state,
            evaluator,
            request.moves,
            request.control.flags,
            **budget._asdict(),
            multipv=request.multipv,
            draw_plies=request.board.draw_plies,
            algorithm=ALGORITHMS.index(request.algorithm),
            textbook_table=request.textbook_table,
        )

        def report() -> None:
            for line in self._lines(request):
                if request.on_info:
                    request.on_info(line)

        assistants: list[threading.Thread] = []
        try:
            if request.algorithm == "best":
                self._start_assistants(assistants)
            self._searcher.run(report if request.on_info else None, signals)
        finally:
            self._searcher.finish()
            for assistant in assistants:
                assistant.join()
        result = PlayResult(self._lines(request))
        self._deepest = max(self._deepest, result.info.depth)
        return result

    def _start_assistants(self, started: list[threading.Thread]) -> None:
        for number in range(1, self._threads):
            assistant = threading.Thread(target=self._searcher.assist, args=(number,), daemon=True)
            try:
                assistant.start()
            except RuntimeError:
                # The system has no more threads to give. Fewer still find a move.
                return
            started.append(assistant)

    def _lines(self, request: Request) -> tuple[Info, ...]:
        searcher, move_type = self._searcher, request.board.game.move_type
        totals = searcher.nodes(), request.elapsed(), searcher.hashfull(), searcher.database_hits()
        return tuple(
            Info(depth, seldepth, rank, Score(score), tuple(map(move_type, pv)), *totals)
            for rank, (depth, seldepth, score, pv) in enumerate(searcher.lines(), start=1)
        )


def check_threads(count: int) -> None:
    """Raise OptionError unless the system lets so many threads run at once."""
    release = threading.Event()
    try:
        for _ in range(count - 1):
            threading.Thread(target=release.wait, daemon=True).start()
    except RuntimeError:
        raise OptionError(f"this machine cannot give {count} Threads") from None
    finally:
        release.set()
