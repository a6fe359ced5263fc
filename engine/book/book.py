"""Looking positions up in a book."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from crownhead.board import Board, Position, as_board
from crownhead.book.format import BookFile, Entry
from crownhead.book.moves import BookMove, Tally, choose_by_games, choose_by_score, is_sound
from crownhead.book.positions import after, key_of, ordered_moves, seen_from, settle
from crownhead.files.folders import SHIPPED_DATA
from crownhead.games.checkers import CHECKERS
from crownhead.games.checkers.moves import CheckersMove
from crownhead.move import Move
from crownhead.score import Score

if TYPE_CHECKING:
    from crownhead.ext.search.interface import State

SHIPPED_BOOK = SHIPPED_DATA / "checkers.book"
#: What each position of a book is usually searched with.
USUAL_NODES = 500_000
#: Where a move that has yet to be searched looks better by more than this, the book keeps quiet.
DOUBT = 5
#: A book cannot see repetitions, and none is possible in fewer reversible plies than these.
REPETITION_PLIES = 4


class Book:
    """The book in `path`, by default the one that ships. Threads may share an instance.

    >>> Board() in Book()
    True

    It and its methods raise DataFileError if the file is missing, damaged or too new.
    """

    #: Whose positions it holds. The file's format names none, and has served only this one.
    game = CHECKERS

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = Path(path) if path else SHIPPED_BOOK
        self._file = BookFile(self.path)
        # Another process may have another folder, and another machine has its own shipped book.
        self._place = None if self.path == SHIPPED_BOOK else self.path.absolute()

    def __reduce__(self) -> tuple[type[Book], tuple[Path | None]]:
        return type(self), (self._place,)

    def __len__(self) -> int:
        return self._file.positions

    def __contains__(self, board: Position) -> bool:
        return self._entry(as_board(board, self.game)) is not None

    def moves(self, board: Position, *, rough: bool = False) -> list[BookMove]:
        """The book's moves, best first. All are legal; there are none for a position it lacks.

        With `rough` the other legal moves follow, with a rough score and no depth, nodes or games.
        """
        board = as_board(board, self.game)
        if (entry := self._entry(board)) is None:
            return []
        moves = self._moves(board.state, entry)
        if rough:
            scores = _own_scores(board.state, entry)
            others = sorted(scores.keys() - {m.move for m in moves}, key=lambda m: (-scores[m], m))
            moves += [BookMove(CheckersMove(m), Score(scores[m]), 0, 0, Tally()) for m in others]
        return moves

    def line(self, board: Position, plies: int = 60) -> list[Move]:
        """The best moves in turn, until the book or the game ends."""
        board = as_board(board, self.game).copy()
        line: list[Move] = []
        while len(line) < plies and not board.is_game_over() and (moves := self.moves(board)):
            line.append(moves[0].move)
            board.push(line[-1])
        return line

    def choose(
        self,
        board: Position,
        variety: int = 0,
        random: Random | None = None,
        *,
        nodes: float = 0,
        in_haste: bool = False,
    ) -> BookMove | None:
        """The move to play, or None to leave it to a search.

        A move may give up `variety` to the best, but never so that it loses. A position that has
        less than `nodes` of search behind it gets no move. `in_haste` takes the first best
        move that is found, which spares most of the look-ups.
        """
        board = as_board(board, self.game)
        entry = self._entry(board)
        if entry is None or board.state.reversible_plies() >= REPETITION_PLIES:
            return None
        random = random or Random()
        if not entry.nodes:
            sound = [m for m in self._moves(board.state, entry) if is_sound(m.score, entry.value)]
            return choose_by_games(sound, variety, random) if sound else None
        # Whoever grows a book from small searches means it to be used all the same.
        if entry.effort * max(1, USUAL_NODES / entry.nodes) < nodes:
            return None
        if in_haste and not variety:
            for move in self._look_up_moves(board.state, entry):
                if move.nodes and move.score == entry.value:
                    return move
        moves = self._moves(board.state, entry)
        if entry.value - moves[0].score > DOUBT:
            return None
        return choose_by_score([move for move in moves if move.nodes], variety, random)

    def _entry(self, board: Board) -> Entry | None:
        if board.game is not self.game:
            return None
        key = key_of(board.state)
        if entry := self._file.get(key):
            if len(entry.scores) != len(board.state.moves()):
                raise self._file.damaged("its moves do not fit the position")
            return entry
        later = board.state.copy()
        settle(later)
        if entry := self._file.get(key_of(later)):
            value = seen_from(key, entry.key, entry.value)
            return entry._replace(key=key, scores=(value,), games=(), value=value)
        return None

    def _moves(self, state: State, entry: Entry) -> list[BookMove]:
        moves = self._look_up_moves(state, entry)
        if entry.nodes:
            # Deep down, most sound moves are draws. One that looked better to the position's own
            # search is the easier to play, and the harder to meet.
            looks = _own_scores(state, entry)
            return sorted(
                moves,
                key=lambda move: (not move.nodes, -move.score, -looks[move.move], -move.nodes),
            )
        return sorted(
            moves,
            key=lambda move: (
                not is_sound(move.score, entry.value),
                -move.games.merit,
                -move.score,
                move.move,
            ),
        )

    def _look_up_moves(self, state: State, entry: Entry) -> Iterator[BookMove]:
        """As the position's own search ranked them."""
        legal = ordered_moves(state)
        ranking = sorted(range(len(legal)), key=lambda index: -entry.scores[index])
        for index in ranking:
            move, score = legal[index], entry.scores[index]
            depth, nodes = (entry.depth, entry.nodes) if index == ranking[0] else (0, 0)
            below = self._file.get(key_of(after(state, move)))
            if below and (below.nodes or not entry.nodes):
                score = seen_from(entry.key, below.key, below.value)
                depth, nodes = max(depth, below.reach + 1), max(nodes, below.effort)
            games = entry.games[index] if entry.games else Tally()
            if games.total or len(legal) == 1 or (nodes and entry.nodes):
                yield BookMove(CheckersMove(move), Score(score), nodes and depth, nodes, games)


def _own_scores(state: State, entry: Entry) -> dict[str, int]:
    """Each legal move's score in the position's own search, with nothing backed up."""
    return dict(zip(ordered_moves(state), entry.scores, strict=True))
