"""What a game knows beyond its rules, from the files that an engine's options choose."""

from __future__ import annotations

from collections.abc import Set
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crownhead.book.playing import OwnBook
    from crownhead.endgames import Endgames
    from crownhead.errors import ProblemListener
    from crownhead.games.base import Evaluation, Game
    from crownhead.options import Options
    from crownhead.proofs.shelf import Shelf

#: The options that name a file or a folder. Giving one the value that it has reads it again.
PATH_OPTIONS = frozenset({"WeightsFile", "EgdbPath", "BookFile", "ProofPath"})

_OPTIONS_OF = {
    "endgames": {"EgdbPath", "EgdbPieces"},
    "evaluation": {"Evaluation", "WeightsFile"},
    "book": {"BookFile"},
    "proofs": {"ProofPath"},
}


class Knowledge:
    """Each part is asked of the game at its first use, so that an engine starts without them."""

    def __init__(self, game: Game, options: Options, on_problem: ProblemListener) -> None:
        self.game = game
        self._options = options
        self._on_problem = on_problem

    @cached_property
    def evaluation(self) -> Evaluation:
        return self.game.evaluation(self._options, self._on_problem)

    @cached_property
    def book(self) -> OwnBook | None:
        return self.game.book(self._options, self._on_problem)

    @cached_property
    def endgames(self) -> Endgames | None:
        return self.game.endgames(self._options, self._on_problem)

    @cached_property
    def proofs(self) -> Shelf | None:
        return self.game.proofs(self._options, self._on_problem)

    def renewed(self, options: Options, changed: Set[str]) -> Knowledge:
        """With new parts for the options that have `changed`. Raises OptionError."""
        renewed = Knowledge(self.game, options, self._on_problem)
        for part, names in _OPTIONS_OF.items():
            if changed & names:
                getattr(renewed, part)
            elif part in vars(self):
                setattr(renewed, part, getattr(self, part))
        if "BookFile" in changed and renewed.book:
            renewed.book.open()
        return renewed

    def open(self, *, with_book: bool) -> None:
        """Check and read the files now, so that no search has to."""
        for part in (self.endgames, self.evaluation, self.proofs, self.book if with_book else None):
            if part:
                part.open()
