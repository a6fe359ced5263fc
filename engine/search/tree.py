"""Runs the compiled search. Helper threads search the same root, and share the table."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from crownhead.games.base import Game
from crownhead.options import ALGORITHMS
from crownhead.results import Info, PlayResult
from crownhead.score import Score
from crownhead.search.memory import hash_refusal
from crownhead.search.request import Request
from crownhead.search.threads import available_cores, start_thread

if TYPE_CHECKING:
    from crownhead.ext.search.interface import Evaluator


class TreeSearch:
    """A transposition table and the threads that share it, for one kernel."""

    def __init__(self, game: Game, hash_mib: int, threads: int) -> None:
        """Reserves the memory without touching it. Raises OptionError if there is not enough."""
        self._rules = game.kernel, game.settings
        self._deepest = 0
        self._draw_plies: int | None = None
        # More threads than cores would only take turns with the one whose answer counts.
        self._threads = min(threads, available_cores())
        self._is_clean = False
        self._is_ready = False
        try:
            self._searcher = game.kernel.Searcher(hash_mib, self._threads, game.swing)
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

    def run(self, request: Request, evaluator: Evaluator, *, presses: bool = False) -> PlayResult:
        """Search in this thread and the helpers. In the main thread, Ctrl-C raises from here.

        Where the evaluator `presses`, its scores are kept apart in the table.
        """
        algorithm = request.options["Algorithm"]
        if self._draw_plies not in (None, request.board.draw_plies):
            # The table's scores hold only under the rule that they were found with.
            self.clear()
        self._is_clean, self._draw_plies = False, request.board.draw_plies
        budget = request.budget.less(request.elapsed())
        self._searcher.prepare(
            request.board.state,
            evaluator,
            request.moves,
            request.control.flags,
            **budget._asdict(),
            multipv=request.multipv,
            draw_plies=request.board.draw_plies,
            algorithm=ALGORITHMS.index(algorithm),
            textbook_table=request.options["TextbookTable"],
            presses=presses,
        )

        def report() -> None:
            for line in self._lines(request):
                if request.on_info:
                    request.on_info(line)

        hears_signals = threading.current_thread() is threading.main_thread()
        with self._helpers(self._threads - 1 if algorithm == "best" else 0):
            self._searcher.run(report if request.on_info else None, hears_signals)
        self._searcher.hear_helpers()
        result = PlayResult(self._lines(request))
        self._deepest = max(self._deepest, result.info.depth)
        return result

    @contextmanager
    def _helpers(self, count: int) -> Iterator[None]:
        # A start waits for the scheduler, so each helper starts the next while the search runs.
        started: list[threading.Thread] = []
        is_over = False

        def start(number: int) -> None:
            if number <= count and not is_over:
                # If the system has no more threads to give, fewer still find a move.
                with suppress(RuntimeError):
                    started.append(start_thread(lambda: run_helper(number)))

        def run_helper(number: int) -> None:
            start(number + 1)
            self._searcher.run_helper(number)

        try:
            start(1)
            yield
        finally:
            is_over = True
            self._searcher.finish()
            # The list grows meanwhile, and is whole once all that are on it have ended.
            for helper in started:
                helper.join()

    def _lines(self, request: Request) -> tuple[Info, ...]:
        searcher, move_type = self._searcher, request.board.game.move_type
        totals = searcher.nodes(), request.elapsed(), searcher.hashfull(), searcher.database_hits()
        return tuple(
            Info(depth, seldepth, rank, Score(score), tuple(map(move_type, pv)), *totals, None, low)
            for rank, (depth, seldepth, score, pv, low) in enumerate(searcher.lines(), start=1)
        )
