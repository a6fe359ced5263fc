"""How a book names positions, orders their moves, and finds where a move leads."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crownhead.games.base import Fields
from crownhead.games.checkers.fen import MAX_PIECES

if TYPE_CHECKING:
    from crownhead.ext.search.interface import State

#: A whole position, so two never collide: from the top, kings, Black, White, the side to move.
Key = int
KEY_BYTES = 13

_SQUARES = (1 << 32) - 1


def key_of(state: State) -> Key:
    black, white, kings, side, _ = state.fields()
    return kings << 65 | black << 33 | white << 1 | side


def fields_of(key: Key) -> Fields:
    return key >> 33 & _SQUARES, key >> 1 & _SQUARES, key >> 65, key & 1, 0


def is_position(key: Key) -> bool:
    """Whether the kernel, which trusts its input, can be given this key."""
    black, white, kings, *_ = fields_of(key)
    is_crowded = max(black.bit_count(), white.bit_count()) > MAX_PIECES
    return not (is_crowded or black & white or kings & ~(black | white))


def ordered_moves(state: State) -> list[str]:
    """The legal moves in the order of a book file, which must not depend on the generator."""
    return sorted(state.moves())


def settle(state: State) -> None:
    """Play out the captures that leave no choice. They need no search, and no room in a book."""
    while not state.is_quiet() and len(moves := state.moves()) == 1:
        state.push(moves[0].encode())


def after(state: State, move: str) -> State:
    """A new state: the next position with a choice, after a legal move."""
    later = state.copy()
    later.push(move.encode())
    settle(later)
    return later


def seen_from(key: Key, other: Key, score: int) -> int:
    """The score of position `other`, for the side that is to move in `key`."""
    return -score if (key ^ other) & 1 else score
