"""Checkers for NumPy: positions as rows or planes, moves as indices, and work on many at once.

A position is a row of four uint32: Black's pieces, White's, the kings, and the side to move (0 for
Black). Bit n - 1 is square n. Every function also takes planes, or any boards and FENs.

>>> legal_mask([Board()]).sum().item()
7
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias

try:
    import numpy as np
except ModuleNotFoundError as error:
    error.add_note("crownhead.arrays needs NumPy: pip install 'crownhead[numpy]'")
    raise
from numpy.typing import ArrayLike, NDArray

from crownhead import ext
from crownhead.board import Board, Position, as_board
from crownhead.endgames import Endgames
from crownhead.engine import Engine
from crownhead.errors import IllegalMoveError, InvalidFenError, InvalidMoveError, quote
from crownhead.games.checkers import CHECKERS
from crownhead.games.checkers.fen import MAX_PIECES, SQUARES
from crownhead.games.checkers.moves import CheckersMove, read_squares, row_and_column, square_at
from crownhead.move import Move

if TYPE_CHECKING:
    from crownhead.ext.checkers import batch
else:
    batch = ext.load("checkers.batch")

__all__ = [
    "MIRRORED_MOVES",
    "MOVES",
    "boards",
    "evaluate",
    "legal_mask",
    "mirror",
    "move_indices",
    "planes",
    "play",
    "positions",
    "probe",
]

Positions: TypeAlias = NDArray[Any] | Iterable[Position]

PLANES = 5
# Ctrl-C is heard between so many positions.
_CHUNK = 1 << 16
# Rows and columns, in the order of the directions in ext/checkers/rules.pxd.
_DIRECTIONS = ((1, -1), (1, 1), (-1, 1), (-1, -1))
_ROWS, _COLUMNS = np.array([row_and_column(square) for square in SQUARES]).T
# What each byte of a set of squares looks like on the board.
_TWO_ROWS = np.zeros((256, 2, 8), np.uint8)
_TWO_ROWS[:, _ROWS[:8], _COLUMNS[:8]] = np.arange(256)[:, None] >> np.arange(8) & 1
_BLACK_BACK_ROW, _WHITE_BACK_ROW = 0xF, 0xF0000000


def _hops(path: tuple[int, ...], length: int) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each direction in which a king could go on over a new square, and the longer path."""
    row, column = row_and_column(path[-1])
    for direction, (down, right) in enumerate(_DIRECTIONS):
        to_row, to_column = row + length * down, column + length * right
        if 0 <= to_row < 8 and 0 <= to_column < 8:
            longer = (*path, square_at(to_row, to_column))
            captured = _move(longer, length).captured
            if len(set(captured)) == len(captured):
                yield direction, longer


def _move(path: tuple[int, ...], length: int) -> CheckersMove:
    return CheckersMove("-x"[length - 1].join(map(str, path)))


def _all_moves() -> tuple[tuple[Move, ...], NDArray[np.int16]]:
    """The steps, then the jumps by their length; and the tree in which the kernel finds them."""
    paths: list[tuple[tuple[int, ...], int]]
    paths = [((square,), length) for length in (1, 2) for square in SQUARES]
    roots, tree = len(paths), []
    for path, length in paths:
        tree.append(row := [-1] * len(_DIRECTIONS))
        for direction, longer in _hops(path, length) if length == 2 or len(path) == 1 else ():
            row[direction] = len(paths)
            paths.append((longer, length))
    return tuple(_move(*each) for each in paths[roots:]), np.array(tree, np.int16)


#: MOVES has every move that some position allows, so a move's index needs no position.
MOVES, _TREE = _all_moves()
_INDICES = {read_squares(move): index for index, move in enumerate(MOVES)}
#: The index of each move in the position that `mirror` gives.
MIRRORED_MOVES: NDArray[np.int64] = np.array(
    [_INDICES[tuple(33 - square for square in path)] for path in _INDICES], np.int64
)
MIRRORED_MOVES.flags.writeable = False


def positions(given: Positions) -> NDArray[np.uint32]:
    """New rows, of shape (n, 4). Raises InvalidFenError, naming the first that cannot stand."""
    if not isinstance(given, np.ndarray) or given.dtype.kind in "OUT":
        given = [given] if isinstance(given, Board | str) else given
        return np.array([_fields(each) for each in given], np.uint32).reshape(-1, 4)
    if given.shape[1:] == (PLANES, 8, 8):
        given = _from_planes(given)
    elif given.shape[1:] != (4,) or given.dtype.kind not in "iu":
        raise InvalidFenError(
            f"positions are integers of shape (n, 4), or planes of shape (n, {PLANES}, 8, 8), "
            f"not {given.dtype} of shape {given.shape}"
        )
    rows: NDArray[np.uint32] = given.astype(np.uint32, order="C")
    if given.dtype != np.uint32:
        _refuse((rows != given).any(axis=1), "has a number that is not a uint32")
    black, white, kings, side = np.ascontiguousarray(rows.T)
    _refuse(side > 1, "has a side to move that is neither 0 nor 1")
    _refuse(black & white, "has two pieces on a square")
    _refuse(kings & ~(black | white), "has a king of neither colour")
    crowned = black & _WHITE_BACK_ROW | white & _BLACK_BACK_ROW
    _refuse(crowned & ~kings, "has a man on its crowning row")
    most = np.maximum(np.bitwise_count(black), np.bitwise_count(white))
    _refuse(most > MAX_PIECES, f"has more than {MAX_PIECES} pieces of a colour")
    return rows


def boards(given: Positions) -> list[Board]:
    return [Board(CHECKERS, CHECKERS.format_fen((*row, 0))) for row in positions(given).tolist()]


def planes(given: Positions) -> NDArray[np.uint8]:
    """Shape (n, 5, 8, 8), with Black at the top: Black's men and kings, White's men and kings,
    and ones if White is to move."""
    black, white, kings, side = positions(given).T
    sets = np.stack([black & ~kings, black & kings, white & ~kings, white & kings], axis=1)
    result = np.empty((len(side), PLANES, 8, 8), np.uint8)
    result[:, :4] = _TWO_ROWS.take(sets.astype("<u4").view(np.uint8), 0).reshape(-1, 4, 8, 8)
    result[:, 4] = side[:, None, None]
    return result


def mirror(given: Positions) -> NDArray[np.uint32]:
    """With the colours reversed, as `Board.mirror` has them."""
    rows = positions(given)
    bits = np.unpackbits(rows.byteswap().view(np.uint8), axis=1, bitorder="little")
    turned = np.packbits(bits, axis=1, bitorder="big").view(np.uint32)
    return np.stack([turned[:, 1], turned[:, 0], turned[:, 2], 1 - rows[:, 3]], axis=1)


def move_indices(moves: Iterable[str]) -> NDArray[np.int64]:
    """The places in MOVES of moves that are written in full. Raises InvalidMoveError."""

    def index(move: str) -> int:
        if (found := _INDICES.get(read_squares(move))) is None:
            raise InvalidMoveError(f"{quote(move)} is not a move with every landing square")
        return found

    return np.fromiter(map(index, [moves] if isinstance(moves, str) else moves), np.int64)


def legal_mask(given: Positions) -> NDArray[np.bool_]:
    """Shape (n, len(MOVES))."""
    rows = positions(given)
    mask = np.zeros((len(rows), len(MOVES)), np.bool_)
    _run(batch.mark_legal, rows, mask, _TREE.ctypes.data, len(MOVES))
    return mask


def play(given: Positions, moves: ArrayLike) -> NDArray[np.uint32]:
    """Each position after its move, given as an index. Raises a MoveError."""
    rows, indices = positions(given), np.asarray(moves)
    if indices.shape != (len(rows),) or (indices.size and indices.dtype.kind not in "iu"):
        raise InvalidMoveError(
            f"{len(rows)} positions need as many indices, "
            f"not {indices.dtype} of shape {indices.shape}"
        )
    indices, children = indices.astype(np.int64, order="C"), np.empty_like(rows)
    addresses = _TREE.ctypes.data, indices.ctypes.data
    played = batch.play_all(rows.ctypes.data, children.ctypes.data, len(rows), *addresses)
    if played < len(rows):
        raise IllegalMoveError(f"move {indices[played]} is illegal in position {played}")
    return children


def evaluate(given: Positions, engine: Engine | None = None) -> NDArray[np.int32]:
    """What `engine.evaluate` gives for each: the static score for the side to move."""
    rows = positions(given)
    scores = np.empty(len(rows), np.int32)
    evaluator: Any = (engine or _usual_engine()).evaluator(CHECKERS)
    _run(batch.evaluate_all, rows, scores, evaluator.address())
    return scores


def probe(given: Positions, endgames: Endgames | None = None) -> NDArray[np.float32]:
    """As `endgames.probe` has each for the side to move: 1, 0 or -1, or NaN if it has none."""
    rows = positions(given)
    results = np.empty(len(rows), np.float32)
    endgames = endgames or _usual_engine().endgames
    # Each slice has a table of its own, and a probe's time is mostly spent in waiting for that.
    order = np.argsort(_slices(rows), kind="stable")
    _run(batch.probe_all, rows[order], results, endgames.address())
    results[order] = results.copy()
    return results


def _slices(rows: NDArray[np.uint32]) -> NDArray[np.uint16]:
    """A number for each position's material and side to move."""
    black, white, kings, side = rows.T
    numbers: NDArray[np.uint16] = side.astype(np.uint16)
    for pieces in (black & ~kings, black & kings, white & ~kings, white & kings):
        numbers = numbers * (MAX_PIECES + 1) + np.bitwise_count(pieces)
    return numbers


@cache
def _usual_engine() -> Engine:
    return Engine()


def _run(
    kernel: Callable[..., None], rows: NDArray[np.uint32], results: NDArray[Any], *others: int
) -> None:
    for start in range(0, len(rows), _CHUNK):
        chunk = rows[start : start + _CHUNK]
        kernel(chunk.ctypes.data, results[start:].ctypes.data, len(chunk), *others)


def _fields(position: Position) -> tuple[int, ...]:
    board = as_board(position, CHECKERS)
    if board.game is not CHECKERS:
        raise InvalidFenError(f"arrays hold {CHECKERS.name}, not {board.game.name}")
    return board.state.fields()[:4]


def _from_planes(given: NDArray[Any]) -> NDArray[np.uint32]:
    ones = given == 1
    _refuse((~ones & (given != 0)).any(axis=(1, 2, 3)), "has a value that is neither 0 nor 1")
    squares, side = ones[:, :4, _ROWS, _COLUMNS], ones[:, 4, 0, 0]
    misplaced = ones[:, :4].sum(axis=(1, 2, 3)) != squares.any(axis=1).sum(axis=1)
    _refuse(misplaced, "has a piece on a light square, or two on one square")
    _refuse(ones[:, 4].sum(axis=(1, 2)) != 64 * side, "does not say who is to move")
    sets = np.ascontiguousarray(np.packbits(squares, axis=2, bitorder="little")).view("<u4")
    black_men, black_kings, white_men, white_kings = sets[:, :, 0].T
    columns = [black_men | black_kings, white_men | white_kings, black_kings | white_kings, side]
    return np.stack(columns, axis=1).astype(np.uint32)


def _refuse(faults: NDArray[Any], cause: str) -> None:
    if faults.any():
        raise InvalidFenError(f"position {np.flatnonzero(faults)[0]} {cause}")
