"""A proof: its file, its check, and what it says of a position."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from crownhead.board import Board, Position, as_board
from crownhead.errors import CrownheadError, DataFileError
from crownhead.files.header import FileFormat
from crownhead.games.checkers import CHECKERS
from crownhead.move import Color, Move
from crownhead.proofs import walking
from crownhead.proofs.bounds import Bounds, Claim
from crownhead.proofs.strategy import Buffer, Strategy, move_that_changes, split, spool

if TYPE_CHECKING:
    from crownhead.endgames import Endgames
    from crownhead.games.base import Fields
    from crownhead.score import Result

FORMAT = FileFormat("proof", b"CHPROOF", 1)
# The game, the position as FEN, and the pieces of the databases. Then come the strategies.
_HEAD = struct.Struct("<16s128sB")
# The side, whether it wins, and the length of its data.
_PART = struct.Struct("<??Q")
_CHUNK_BYTES = 1 << 20

#: Hears how many more positions have been dealt with, and may raise to end the work.
Report = Callable[[int], object]


class UnsoundProofError(CrownheadError):
    """A proof does not show what it claims, or not with these databases."""


class Finding(NamedTuple):
    """What the prover knows. `move` gets the mover `bounds.least`, unless that is a loss."""

    bounds: Bounds
    move: Move | None = None
    nodes: int = 0
    proof: Proof | None = None

    @property
    def result(self) -> Result | None:
        """For the side to move; None unless the value is exact."""
        return self.bounds.result


FindingListener = Callable[[Finding], object]


def pack_parts(board: Board, pieces: int, parts: Iterable[tuple[Claim, Buffer]]) -> list[Buffer]:
    packed: list[Buffer] = [_HEAD.pack(board.game.name.encode(), board.fen().encode(), pieces)]
    for claim, data in parts:
        packed += _PART.pack(claim.side.value, claim.wins, len(data)), data
    return packed


def read_parts(form: FileFormat, path: Path) -> tuple[Board, int, list[tuple[Claim, Buffer]]]:
    """What `pack_parts` was given. Raises DataFileError."""
    with form.open(path) as file:
        payload = spool(iter(partial(file.read, _CHUNK_BYTES), b""))
    parts: list[tuple[Claim, Buffer]] = []
    try:
        game, fen, pieces = _HEAD.unpack_from(payload)
        board = Board(game.rstrip(b"\0").decode(), fen.rstrip(b"\0").decode())
        start = _HEAD.size
        while start < len(payload):
            side, wins, length = _PART.unpack_from(payload, start)
            start += _PART.size + length
            parts.append((Claim(Color(side), wins), payload[start - length : start]))
    except (struct.error, ValueError):
        raise DataFileError(f"{path} is damaged: its contents cannot be read") from None
    if board.game is not CHECKERS or start != len(payload):
        raise DataFileError(f"{path} is damaged, or is for another game")
    return board, pieces, parts


class Proof:
    """A winning strategy, or one that holds for either side or for both.

    It ignores repetition and the no-progress rule: endless play is a draw.
    """

    def __init__(self, board: Board, pieces: int, strategies: Sequence[Strategy]) -> None:
        self._root = Board(board.game, board.fen())
        #: The most pieces in the databases that it was made with.
        self.pieces = pieces
        self.strategies = strategies
        known = (strategy.claim.bounds(board.turn) for strategy in strategies)
        #: What it claims for the side to move.
        self.bounds: Bounds = reduce(Bounds.narrowed, known, Bounds())

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Proof:
        """Read a file, without checking its moves. Raises DataFileError."""
        board, pieces, parts = read_parts(FORMAT, Path(path))
        claims = [claim for claim, _ in parts]
        proof = cls(board, pieces, [Strategy(*part, str(path)) for part in parts])
        is_at_odds = len(claims) > 1 and proof.bounds.result != "draw"
        if not claims or is_at_odds or claims != proof.bounds.claims(board.turn):
            raise DataFileError(f"{path} is damaged: its strategies make no one claim")
        return proof

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Raises CrownheadError if the file exists and is to be kept."""
        FORMAT.write(Path(path), *self._packed(), overwrite=overwrite)

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        return FORMAT.pack(b"".join(self._packed()))

    def _packed(self) -> list[Buffer]:
        return pack_parts(self._root, self.pieces, ((s.claim, s.data) for s in self.strategies))

    def board(self) -> Board:
        """A new board at the position that is proved."""
        return self._root.copy()

    def __len__(self) -> int:
        """The positions for which it gives a move."""
        return sum(map(len, self.strategies))

    def __bool__(self) -> bool:
        """True even with no positions, as within the databases."""
        return True

    def __repr__(self) -> str:
        return f"<Proof of {self._root.fen()}: {self.bounds.describe(self._root.turn)}>"

    def check(self, endgames: Endgames, report: Report = int) -> None:
        """Raises UnsoundProofError, naming the first position that is wrong."""
        for strategy in self.strategies:
            try:
                run_checker(self._root, strategy.claim, strategy.lines(), endgames, report, True)
            except UnsoundProofError as error:
                if endgames.pieces >= self.pieces:
                    raise
                lack = f"it was made with databases of {self.pieces} pieces, and these have"
                raise UnsoundProofError(f"{error}; {lack} {endgames.pieces}") from None

    def export(self) -> Iterator[str]:
        """Its text, line by line without the ends. May raise UnsoundProofError."""
        game = self._root.game
        for strategy in self.strategies:
            yield f"strategy {strategy.claim}"
            for fields, squares in strategy.positions():
                fen = game.format_fen(fields)
                move = _step(fields, squares) or move_that_changes(Board(game, fen), squares)
                if not move:
                    raise UnsoundProofError(f"the move is illegal at {fen}")
                yield f"{fen} {move}"

    def move(self, board: Position) -> Move | None:
        """The move that it gives here, if any."""
        return walking.given_move(self.strategies, as_board(board))

    def bounds_at(self, board: Position, endgames: Endgames) -> Bounds:
        """What it and the databases say of any position."""
        return walking.bounds_at(self.strategies, as_board(board), endgames)

    def moves(self, board: Position, endgames: Endgames) -> dict[Move, Bounds]:
        """What each legal move is known to get its maker, with the proof's own first."""
        return walking.bounds_of_moves(self.strategies, as_board(board), endgames)

    def line(self, board: Position, endgames: Endgames) -> list[Move]:
        """The main variation, until the databases answer or a position repeats."""
        resist = partial(walking.longest_resistance, self.strategies)
        return walking.main_line(self.strategies, as_board(board), endgames, resist)


def _step(fields: Fields, squares: int) -> str | None:
    """The move, if it is no capture. Most are not, and a board takes ten times as long."""
    start = squares & fields[fields[3]]
    is_step = squares.bit_count() == 2 and start.bit_count() == 1
    return f"{start.bit_length()}-{(squares ^ start).bit_length()}" if is_step else None


def run_checker(
    board: Board, claim: Claim, lines: Buffer, endgames: Endgames, report: Report, wholly: bool
) -> Iterator[bytes]:
    """The lines that were checked: all, or those that play can reach. Raises UnsoundProofError."""
    from crownhead.ext.checkers.proofs.checker import Checker, FlawError

    checker = Checker(lines, claim.side.value, claim.wins, endgames.address(), report)
    try:
        checker.check_from(*board.state.fields()[:4])
        if wholly:
            checker.check_the_rest()
    except FlawError as flaw:
        what, fields = flaw.args
        where = board.game.format_fen(fields)
        raise UnsoundProofError(f"in the strategy '{claim}' {what} at {where}") from None
    return compress(split(lines), checker.marks)
