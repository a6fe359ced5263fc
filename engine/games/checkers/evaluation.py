"""The NNUE or the classic evaluation, as the options choose."""

from __future__ import annotations

from functools import cached_property, partial

from crownhead.board import Board
from crownhead.errors import DataFileError, OptionError, ProblemListener
from crownhead.files.folders import named_path
from crownhead.games.base import Evaluation, Game
from crownhead.games.checkers import kernel
from crownhead.games.checkers.network import SHIPPED_WEIGHTS, Network
from crownhead.results import Info, PlayResult
from crownhead.score import Score, Wdl
from crownhead.search.request import Request, Search, amended
from crownhead.search.tables import Tables


class CheckersEvaluation(Evaluation):
    """`name` and `weights_file` are the values of the Evaluation and WeightsFile options.

    The user's file is read at once, and raises OptionError. The shipped one is read at its first
    use; if it is damaged, `on_problem` hears of it and the classic evaluation stands in.
    """

    def __init__(self, name: str, weights_file: str, on_problem: ProblemListener) -> None:
        self._name = name
        self._on_problem = on_problem
        self._chosen: Network | None = None
        if weights_file:
            try:
                self._chosen = Network.read(named_path(weights_file))
            except DataFileError as error:
                raise OptionError(f"WeightsFile {error}") from None

    def wdl(self, board: Board, score: Score) -> Wdl | None:
        black, white, *_ = board.state.fields()
        return self._network and self._network.chances.wdl(score, (black | white).bit_count())

    def open(self) -> None:
        _ = self._weights

    def evaluator(self, game: Game, tablebase: int = 0) -> kernel.Evaluator:
        evaluator = kernel.Evaluator(self._weights)
        evaluator.use_tablebase(tablebase)
        return evaluator

    def press(self, tables: Tables, request: Request, search: Search) -> PlayResult:
        board = request.board
        evaluator = self.evaluator(board.game, request.tablebase)
        evaluator.press(board.turn.value, request.options["KeepPieces"])

        def unpressed(info: Info) -> Info:
            end = kernel.State(board.state.fields())
            for move in info.pv:
                end.push(move.encode())
            return info._replace(score=Score(evaluator.unpressed(end, info.score)))

        tree = tables.tree(board.game)
        return amended(request, partial(tree.run, evaluator=evaluator, presses=True), unpressed)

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
