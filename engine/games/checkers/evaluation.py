"""The evaluation that the options choose."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from crownhead.endgames.database import count_pieces
from crownhead.errors import DataFileError, OptionError
from crownhead.files.folders import named_path
from crownhead.games.base import Game
from crownhead.games.checkers import kernel
from crownhead.games.checkers.network import SHIPPED_WEIGHTS, Network
from crownhead.results import Info, PlayResult
from crownhead.search.tree import Request

if TYPE_CHECKING:
    from crownhead.ext.search.interface import Evaluator


class Evaluation:
    """`name` and `weights_file` are the values of the Evaluation and WeightsFile options.

    The user's file is read at once, and raises OptionError. The shipped one is read at its first
    use; if it is damaged, `on_problem` hears of it and the classic evaluation stands in.
    """

    def __init__(
        self, name: str, weights_file: str, on_problem: Callable[[str], None] | None
    ) -> None:
        self._name = name
        self._on_problem = on_problem
        self._chosen: Network | None = None
        if weights_file:
            try:
                self._chosen = Network.read(named_path(weights_file))
            except DataFileError as error:
                raise OptionError(f"WeightsFile {error}") from None

    def answer(self, request: Request, search: Callable[[Request], PlayResult]) -> PlayResult:
        """What `search` gives and reports, with the chances that its scores stand for."""
        if request.board.game.name != "checkers" or self._network is None:
            return search(request)
        chances, pieces = self._network.chances, count_pieces(request.board)

        def with_chances(info: Info) -> Info:
            return info._replace(wdl=chances.wdl(info.score, pieces))

        if on_info := request.on_info:
            request = request._replace(on_info=lambda info: on_info(with_chances(info)))
        result = search(request)
        return result._replace(lines=tuple(map(with_chances, result.lines)))

    def open(self) -> None:
        """Read the weights now, so that no search has to."""
        _ = self._weights

    def evaluator(self, game: Game, tablebase: int = 0) -> Evaluator:
        """`tablebase` is the address of the databases to probe, from `Endgames`."""
        if game.name != "checkers":
            return game.evaluator(self._name)
        evaluator = kernel.Evaluator(self._weights)
        evaluator.use_tablebase(tablebase)
        return evaluator

    @cached_property
    def _network(self) -> Network | None:
        if self._name != "learned":
            return None
        try:
            return self._chosen or Network.read(SHIPPED_WEIGHTS)
        except DataFileError as error:
            if self._on_problem:
                self._on_problem(str(error))
            return None

    @cached_property
    def _weights(self) -> kernel.Weights | None:
        return self._network.weights() if self._network else None
