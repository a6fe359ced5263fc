"""The weights, endgame databases and book that an engine's options choose."""

from collections.abc import Callable, Mapping, Set
from typing import Any, NamedTuple, Self

from crownhead.book.playing import OwnBook, book_path
from crownhead.endgames import Endgames
from crownhead.endgames.catalogue import check_folder
from crownhead.evaluation import Evaluation

#: The options that name a file or a folder. Giving one the value that it has reads it again.
PATH_OPTIONS = frozenset({"WeightsFile", "EgdbPath", "BookFile"})


class DataFiles(NamedTuple):
    """`on_problem` hears of each file that is left out."""

    evaluation: Evaluation
    endgames: Endgames
    book: OwnBook
    on_problem: Callable[[str], None] | None

    @classmethod
    def usual(cls, on_problem: Callable[[str], None] | None) -> Self:
        """Those of the default options, none of them opened yet."""
        evaluation = Evaluation("learned", "", on_problem)
        return cls(
            evaluation, Endgames(on_problem=on_problem), OwnBook(None, on_problem), on_problem
        )

    def renewed(self, options: Mapping[str, Any], changed: Set[str]) -> Self:
        """With new ones for the options that have `changed`. Raises OptionError."""
        evaluation, endgames, book, on_problem = self
        if "EgdbPath" in changed:
            check_folder(options["EgdbPath"])
        if changed & {"EgdbPath", "EgdbPieces"}:
            endgames = Endgames(options["EgdbPath"], options["EgdbPieces"], on_problem)
        if "BookFile" in changed:
            book = OwnBook(book_path(options["BookFile"]), on_problem)
        if changed & {"Evaluation", "WeightsFile"}:
            evaluation = Evaluation(options["Evaluation"], options["WeightsFile"], on_problem)
        return self._replace(evaluation=evaluation, endgames=endgames, book=book)

    def open(self, *, with_book: bool) -> None:
        self.endgames.open()
        self.evaluation.open()
        if with_book:
            self.book.open()
