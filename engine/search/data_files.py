"""The weights, endgame databases and book that an engine's options choose."""

from collections.abc import Callable, Mapping, Set
from typing import Any, NamedTuple, Self

from crownhead.book.playing import OwnBook, book_path
from crownhead.endgames import Endgames
from crownhead.endgames.catalogue import check_folder
from crownhead.games.checkers.evaluation import Evaluation

#: The options that name a file or a folder. Giving one the value that it has reads it again.
PATH_OPTIONS = frozenset({"WeightsFile", "EgdbPath", "BookFile"})

ProblemListener = Callable[[str], None] | None


class DataFiles(NamedTuple):
    """`on_problem` hears of each file that is left out."""

    evaluation: Evaluation
    endgames: Endgames
    book: OwnBook
    on_problem: ProblemListener

    @classmethod
    def named_by(cls, options: Mapping[str, Any], on_problem: ProblemListener) -> Self:
        """Raises OptionError."""
        return cls(
            _evaluation(options, on_problem),
            _endgames(options, on_problem),
            _book(options, on_problem),
            on_problem,
        )

    def renewed(self, options: Mapping[str, Any], changed: Set[str]) -> Self:
        """With new ones for the options that have `changed`. Raises OptionError."""
        evaluation, endgames, book, on_problem = self
        if "EgdbPath" in changed:
            check_folder(options["EgdbPath"])
        if changed & {"EgdbPath", "EgdbPieces"}:
            endgames = _endgames(options, on_problem)
        if "BookFile" in changed:
            book = _book(options, on_problem)
        if changed & {"Evaluation", "WeightsFile"}:
            evaluation = _evaluation(options, on_problem)
        return self._replace(evaluation=evaluation, endgames=endgames, book=book)

    def open(self, *, with_book: bool) -> None:
        self.endgames.open()
        self.evaluation.open()
        if with_book:
            self.book.open()


def _evaluation(options: Mapping[str, Any], on_problem: ProblemListener) -> Evaluation:
    return Evaluation(options["Evaluation"], options["WeightsFile"], on_problem)


def _endgames(options: Mapping[str, Any], on_problem: ProblemListener) -> Endgames:
    return Endgames(options["EgdbPath"], options["EgdbPieces"], on_problem)


def _book(options: Mapping[str, Any], on_problem: ProblemListener) -> OwnBook:
    return OwnBook(book_path(options["BookFile"]), on_problem)
