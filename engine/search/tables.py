"""An engine's Hash, which goes to the tree search or to a solver as each has need of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crownhead.games.base import Game
from crownhead.search.solving import ExactSearch
from crownhead.search.tree import TreeSearch

if TYPE_CHECKING:
    from crownhead.proofs.proving import Prover
    from crownhead.search.knowledge import Knowledge

# In play a solver works beside the search, so its table is a small one.
SOLVER_MIB_IN_PLAY = 8


class Tables:
    """They are made at their first use, which raises OptionError if there is no room."""

    def __init__(self, hash_mib: int, threads: int) -> None:
        self._hash_mib = hash_mib
        self._threads = threads
        self._tree: TreeSearch | None = None
        self._exact: ExactSearch | None = None
        self._prover: Prover | None = None

    def tree(self, game: Game) -> TreeSearch:
        if self._tree is None or not self._tree.serves(game):
            self.release()
            self._tree = TreeSearch(game, self._hash_mib, self._threads)
        return self._tree

    def solver(self, game: Game, *, in_play: bool) -> ExactSearch | None:
        """None for a game that has no solver. Outside play it takes all of the memory."""
        if game.solver is None:
            return None
        hash_mib = min(SOLVER_MIB_IN_PLAY, self._hash_mib) if in_play else self._hash_mib
        if not in_play:
            self._tree = self._prover = None
        if self._exact is None or (self._exact.game, self._exact.hash_mib) != (game, hash_mib):
            self._exact = None
            self._exact = ExactSearch(game, hash_mib)
        return self._exact

    def prover(self, knowledge: Knowledge) -> Prover:
        """It takes all of the memory when it grows. Raises CrownheadError if there is none."""
        if self._prover is None or self._prover.knowledge is not knowledge:
            from crownhead.proofs.proving import Prover

            self._prover = Prover(knowledge, self._hash_mib, self._threads, self._give_way)
        return self._prover

    def _give_way(self) -> None:
        self._tree = self._exact = None

    def get_ready(self, game: Game) -> None:
        # Between one `solve` and the next, the memory stays with the solver.
        if self._tree or not (self._exact or self._prover):
            self.tree(game).get_ready()

    def clear(self) -> None:
        self._prover = None
        for table in (self._tree, self._exact):
            if table:
                table.clear()

    def release(self) -> None:
        self._tree = self._exact = self._prover = None
