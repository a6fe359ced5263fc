"""The decks from which tournaments draw their openings, and what those are called."""

from functools import cache
from itertools import product
from typing import NamedTuple

from crownhead.board import Board, Position, as_board
from crownhead.games import DEFAULT_GAME
from crownhead.games.base import Game
from crownhead.games.checkers.fen import START_FEN, format_fen, square_bit
from crownhead.openings.tables import LOST_ELEVEN_MAN, NAMES, THREE_MOVE

_MARKS = {"*": "mail-play", "!": "barred"}
# Two-move play also barred the replies that offer a man at once.
_BARRED_TWO_MOVE = {"9-14 23-18", "10-14 23-18", "11-16 23-19", "12-16 23-19"}
_LONGEST_LINE = max(len(line.split()) for line in NAMES)


class Opening(NamedTuple):
    """Where a game starts: a position, and moves already played from it.

    `number` is a ballot's published number. `kind` is `crossboard`, `mail-play` or `barred` for
    a three-move ballot, and `standard` or `lost` for an eleven-man one.
    """

    fen: str = START_FEN
    moves: tuple[str, ...] = ()
    name: str | None = None
    number: int | None = None
    kind: str | None = None

    def board(self, game: str | Game = DEFAULT_GAME) -> Board:
        """A new board with the moves played."""
        board = Board(game, self.fen)
        for move in self.moves:
            board.push(move)
        return board


def three_move(*, barred: bool = False) -> list[Opening]:
    """The American Checker Federation's deck of 156, or with the barred ballots all 174."""
    ballots: list[Opening] = []
    for row in THREE_MOVE.splitlines():
        start, thirds = row.split(": ")
        for third in thirds.split():
            moves = (*start.split(), third.rstrip("*!"))
            kind = _MARKS.get(third[-1], "crossboard")
            ballots.append(Opening(START_FEN, moves, _line_name(moves), len(ballots) + 1, kind))
    return [ballot for ballot in ballots if barred or ballot.kind != "barred"]


def two_move() -> list[Opening]:
    """The 43 ballots of the two-move restriction."""
    starts = (row.partition(":")[0] for row in THREE_MOVE.splitlines())
    lines = [tuple(start.split()) for start in starts if start not in _BARRED_TWO_MOVE]
    return [Opening(START_FEN, moves, _line_name(moves)) for moves in lines]


def eleven_man(*, lost: bool = False) -> list[Opening]:
    """The 2,253 playable eleven-man ballots, or with the lost ones all 2,500.

    Each side gives up a man from its front two rows, and then moves another of them.
    """
    lost_numbers = set(map(int, LOST_ELEVEN_MAN.split()))
    whites = _eleven_man_setups("W", range(21, 33), front=range(21, 29))
    blacks = _eleven_man_setups("B", range(1, 13), front=range(5, 13))
    return [
        Opening(
            format_fen((black, white, 0, 0, 0)),
            number=number,
            kind="lost" if number in lost_numbers else "standard",
        )
        for number, (white, black) in enumerate(product(whites, blacks), 1)
        if lost or number not in lost_numbers
    ]


def _eleven_man_setups(side: str, home: range, front: range) -> list[int]:
    """One side's 50 placings as bit sets, whose rising order is that of the published numbers."""
    other = "W" if side == "B" else "B"
    back_row = set(home) - set(front)
    setups = set()
    for removed in front:
        men = ",".join(str(square) for square in home if square != removed)
        board = Board(f"{side}:{side}{men}:{other}")
        for move in board.legal_moves:
            board.push(move)
            if back_row <= board.piece_map().keys():
                setups.add(sum(map(square_bit, board.piece_map())))
            board.pop()
    return sorted(setups)


def _line_name(moves: tuple[str, ...]) -> str | None:
    prefixes = (" ".join(moves[:length]) for length in range(len(moves), 0, -1))
    return next((NAMES[prefix] for prefix in prefixes if prefix in NAMES), None)


@cache
def _names_by_fen() -> dict[str, str]:
    """Names go by position, so that another order of moves gets the same."""
    return {Opening(moves=tuple(line.split())).board().fen(): name for line, name in NAMES.items()}


def position_name(board: Position) -> str | None:
    """The name of the opening that this very position forms, if it has one."""
    return _names_by_fen().get(as_board(board).fen())


def opening_name(board: Position) -> str | None:
    """The name of the last named position that the board's game has passed through."""
    board = as_board(board)
    replay = board.root()
    name = position_name(replay)
    for move in board.move_stack[:_LONGEST_LINE]:
        replay.push(move)
        name = position_name(replay) or name
    return name
