"""The book as an engine uses it: opened late, dropped if damaged, and asked only if it is deep."""

from __future__ import annotations

import os
from math import inf

from crownhead.board import Board
from crownhead.book.book import Book
from crownhead.book.moves import BookMove
from crownhead.errors import DataFileError, OptionError, ProblemListener, quote
from crownhead.files.folders import named_path
from crownhead.move import Move
from crownhead.results import Info, PlayResult
from crownhead.search.request import Request, Search
from crownhead.search.speed import nodes_per_second
from crownhead.search.threads import available_cores

# The book gives way to a search of so many times its nodes; on a clock, time saved is worth more.
DEEPER = 2
DEEPER_ON_A_CLOCK = 4
# No machine searches deeper than a book in so much thread time, and its speed takes time to learn.
BRIEF_SECONDS = 0.04
# Looking up every move of a position can take half of this.
HASTY_SECONDS = 0.004
PV_PLIES = 6
# Each ply of the line can take several blocks to unpack, so it gets only a share of a time limit.
SECONDS_A_PLY, PV_TIME_SHARE = 0.001, 1 / 4


class OwnBook:
    """The book that a value of BookFile names. `on_problem` hears once if it cannot be used.

    Raises OptionError if there is no such file.
    """

    def __init__(self, name: str, on_problem: ProblemListener) -> None:
        self._path = named_path(name).absolute() if name else None
        # Path's own test raises on a name that is too long.
        if self._path and not os.path.isfile(self._path):  # noqa: PTH113
            raise OptionError(f"BookFile must name a file, and {quote(name)} does not")
        self._on_problem = on_problem
        self._book: Book | None = None
        self._is_damaged = False

    def open(self) -> Book | None:
        if self._book is None and not self._is_damaged:
            try:
                self._book = Book(self._path)
            except DataFileError as error:
                self._drop(error)
        return self._book

    def moves(self, board: Board) -> list[BookMove]:
        book = self.open()
        try:
            return book.moves(board) if book else []
        except DataFileError as error:
            self._drop(error)
            return []

    def play(self, request: Request, search: Search) -> PlayResult:
        """The book's answer to a request for one move, or else that of `search`."""
        return self._look_up(request) or search(request)

    def _look_up(self, request: Request) -> PlayResult | None:
        options, random = request.options, request.random()
        if not (request.budget.nodes or request.budget.seconds) or not (book := self.open()):
            return None
        nodes = 0 if options["BookTrust"] == "all" else _nodes_to_match(request)
        in_haste = 0 < request.budget.seconds <= HASTY_SECONDS
        try:
            chosen = book.choose(
                request.board, options["BookVariety"], random, nodes=nodes, in_haste=in_haste
            )
            # The book does not count the moves to a win, so following it might never get there.
            if chosen is None or chosen.score.is_proved():
                return None
            pv = _line_from(chosen.move, book, request)
        except DataFileError as error:
            self._drop(error)
            return None
        depth = max(chosen.depth, len(pv))
        info = Info(depth, depth, 1, chosen.score, pv, time=request.elapsed())
        if request.on_info:
            request.on_info(info)
        return PlayResult((info,), from_book=True)

    def _drop(self, error: DataFileError) -> None:
        self._book, self._is_damaged = None, True
        if self._on_problem:
            self._on_problem(str(error))


def _line_from(move: Move, book: Book, request: Request) -> tuple[Move, ...]:
    """The move, the reply to ponder on, and as much more as there is time for."""
    board, line = request.board.copy(), [move]
    seconds = PV_TIME_SHARE * (request.budget.seconds or inf)
    while len(line) < PV_PLIES and seconds > SECONDS_A_PLY:
        board.push(line[-1])
        reply = book.line(board, 1)
        line += reply
        if not reply or request.elapsed() > seconds:
            break
    return tuple(line)


def _nodes_to_match(request: Request) -> float:
    """What must stand behind a book move for it to replace this search."""
    budget, nodes = request.budget, request.budget.nodes or inf
    if seconds := budget.seconds * min(request.options["Threads"], available_cores()):
        if seconds <= BRIEF_SECONDS:
            return 0
        nodes = min(nodes, seconds * nodes_per_second(request.board.game.name))
    return nodes / (DEEPER_ON_A_CLOCK if budget.target_seconds else DEEPER)
