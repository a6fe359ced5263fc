"""What a PDN record holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from crownhead.board import Board, Position, as_board
from crownhead.errors import CrownheadError
from crownhead.games import DEFAULT_GAME


@dataclass(slots=True)
class Node:
    """A move, in full, with what is said about it."""

    move: str
    comment: str = ""
    #: Numeric annotation glyphs; `!` is 1 and `?` is 2.
    nags: tuple[int, ...] = ()
    #: Lines that could have been played in place of this move.
    variations: tuple[Line, ...] = ()
    #: A position that is set up after this move.
    setup: str | None = None
    #: Where it stood in its file, for errors; 0 if that is not known.
    line_number: int = field(default=0, compare=False, repr=False)


@dataclass(slots=True)
class Line:
    """A variation. `comment` and `setup` stand before its first move."""

    nodes: list[Node] = field(default_factory=list)
    comment: str = ""
    setup: str | None = None
    line_number: int = field(default=0, compare=False, repr=False)


@dataclass(slots=True)
class Record:
    """One game or position. After an `error` it holds what could be read up to there."""

    tags: dict[str, str] = field(default_factory=dict)
    #: Where the game starts; None if that could not be read.
    fen: str | None = field(default_factory=lambda: Board().fen())
    nodes: list[Node] = field(default_factory=list)
    #: `1-0` (Black won), `0-1`, `1/2-1/2`, `0-0` (both forfeited) or `*`.
    result: str = "*"
    #: What is said before the first move.
    comment: str = ""
    game: str = DEFAULT_GAME
    #: The record's place in its file, from 1.
    index: int = field(default=1, compare=False)
    error: str | None = None

    @classmethod
    def from_board(
        cls,
        board: Position,
        tags: Mapping[str, str] | None = None,
        result: str | None = None,
        comments: Iterable[str] = (),
    ) -> Record:
        """The game played on `board`, with a comment for each move if there are any.

        The result is the board's own unless it is given, here or as a tag.
        """
        board, all_tags = as_board(board), dict(tags or {})
        result = all_tags["Result"] = result or all_tags.get("Result") or board.result()
        game, fen = board.game, board.root().fen(count=True)
        all_tags |= game.notation.tags(game.name)
        if fen != game.notation.assumed_start:
            all_tags["FEN"] = fen
        remarks = iter(comments)
        nodes = [Node(str(move), next(remarks, "")) for move in board.move_stack]
        return cls(all_tags, fen, nodes, result, game=game.name)

    @property
    def moves(self) -> list[str]:
        """The main line."""
        return [node.move for node in self.nodes]

    @property
    def players(self) -> tuple[str, str]:
        """Who had Black and who had White; empty where the tags do not say."""
        tags = self.tags
        black = tags.get("Black") or tags.get("Red") or tags.get("P1", "")
        white = tags.get("White") or tags.get("P2", "")
        return black.strip("? "), white.strip("? ")

    def start(self) -> Board:
        """A new board before the first move. Raises CrownheadError if there is none."""
        if self.fen is None:
            raise CrownheadError(self.error or "the record has no position")
        return Board(self.game, self.fen)

    def board(self, ply: int | None = None) -> Board:
        """A new board after `ply` moves, by default all."""
        board = self.start()
        for node in self.nodes[:ply]:
            _advance(board, node)
        return board

    def walk(self) -> Iterator[tuple[Board, Node]]:
        """Each move of the main line, with a new board that stands before it."""
        board = self.start()
        for node in self.nodes:
            yield board.copy(), node
            _advance(board, node)


def _advance(board: Board, node: Node) -> None:
    board.push(node.move)
    if node.setup:
        board.set_fen(node.setup)
