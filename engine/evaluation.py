"""The evaluation of checkers that the options choose."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from crownhead.endgames.database import count_pieces
from crownhead.errors import DataFileError, OptionError
from crownhead.games.checkers import kernel
from crownhead.games.checkers.network import SHIPPED_WEIGHTS, Network
from crownhead.results import Info, PlayResult
from crownhead.search import Request


class Evaluation:
    """`name` and `weights_file` are the values of the Evaluation and WeightsFile options.

    The user's file is read at once, and raises OptionError. The shipped one is read at its first
    use; if it is damaged, `on_problem` hears of it and the classic evaluation stands in.
    """

    def __init__(
        self, name: str, weights_file: str, on_problem: Callable[[str], None] | None
    ) -> None:
        self._is_learned = name == "learned"
        self._on_problem = on_problem
        self._chosen: Network | None = None
        if weights_file:
            try:
                self._chosen = Network.read(Path(os.path.expanduser(weights_file)))  # noqa: PTH111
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

    def evaluator(self, tablebase: int = 0) -> kernel.Evaluator:
        """`tablebase` is the address of the databases to probe, from `Endgames`."""
        evaluator = kernel.Evaluator(self._weights)
        evaluator.use_tablebase(tablebase)
        return evaluator

    @cached_property
    def _network(self) -> Network | None:
        try:
            return (self._chosen or Network.read(SHIPPED_WEIGHTS)) if self._is_learned else None
        except DataFileError as error:
            if self._on_problem:
                self._on_problem(str(error))
            return None

    @cached_property
    def _weights(self) -> kernel.Weights | None:
        return self._network.weights() if self._network else None
