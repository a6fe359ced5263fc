"""How soon the winner of a decided ending can force a capture, a man's move or the end."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crownhead.ext.checkers.endgames.reader import Reader
    from crownhead.ext.search.interface import State
    from crownhead.move import Move

MAX_PROGRESS_PLIES = 200
# A short proof is found much sooner under a short limit, and a long one in few steps.
_LIMITS = (1, 3, 5, 7, 9, 11, 13, 17, 21, 27, 35, 45, 59, 79, 109, 149)


class Progress:
    """Searches from one position, within the budget that `Reader.allow` has set.

    Plies count the move in question. `limit` is the most that the no-progress rule leaves.
    """

    def __init__(self, reader: Reader, state: State, winning: bool, limit: int | None) -> None:
        self._reader = reader
        self._state = state
        self._winning = winning
        self._is_ruled = limit is not None and limit <= MAX_PROGRESS_PLIES
        last = min(limit or MAX_PROGRESS_PLIES, MAX_PROGRESS_PLIES)
        self._limits = [*(plies for plies in _LIMITS if plies < last), last]

    @property
    def is_conclusive(self) -> bool:
        """Whether the want of a proof so far means that the rule draws the game."""
        return self._is_ruled and not self._reader.is_spent

    def prove(self, moves: Sequence[Move], enough: int) -> dict[Move, int]:
        """Plies in which progress can be forced after each move, until `enough` moves have some."""
        found: dict[Move, int] = {}
        for limit in self._limits:
            # With the budget spent, only what earlier searches have proved is left to ask for.
            if self._reader.is_spent and limit != self._limits[-1]:
                continue
            for move in moves:
                if move not in found and (plies := self._within(move, limit)):
                    found[move] = plies
                    if len(found) == enough:
                        return found
        return found

    def quickest(self, moves: Sequence[Move]) -> dict[Move, int]:
        """One move with its plies, or none. From turn to turn they fall, so the win comes."""
        found = self.prove(moves, enough=1)
        for move in moves if found else ():
            if plies := self._within(move, min(found.values()) - 1):
                found = {move: plies}
        return found

    def _within(self, move: Move, limit: int) -> int | None:
        self._state.push(move.encode())
        fields, is_progress = self._state.fields(), not self._state.reversible_plies()
        self._state.pop()
        if limit < 1 or is_progress:
            return 1 if limit else None
        plies = self._reader.find_progress(fields, not self._winning, limit - 1)
        return None if plies is None else plies + 1
