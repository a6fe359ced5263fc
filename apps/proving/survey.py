"""How many of a set of positions the prover settles, and whether it agrees with their results."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from statistics import median
from time import process_time
from typing import NamedTuple

from crownhead import BLACK, Board, CrownheadError, Engine, Limit
from crownhead.errors import quote
from crownhead.files.text import source_name
from crownhead.pdn import Record, read_games
from crownhead.proofs import Bounds, Finding
from crownhead.proofs.bounds import RESULTS
from crownhead.score import Result

_FOR_BLACK: dict[Result, str] = {"win": "1-0", "draw": "1/2-1/2", "loss": "0-1"}


class Case(NamedTuple):
    name: str
    board: Board
    #: For the side to move.
    published: Bounds


class Trial(NamedTuple):
    case: Case
    found: Finding
    seconds: float

    @property
    def disagrees(self) -> bool:
        both = self.found.bounds.narrowed(self.case.published)
        return RESULTS.index(both.least) > RESULTS.index(both.most)

    def __str__(self) -> str:
        name, board, published = self.case
        note = f"; DISAGREES with: {published.describe(board.turn)}" if self.disagrees else ""
        verdict = self.found.bounds.describe(board.turn)
        return f"{name}\t{board.fen()}\t{self.found.nodes}\t{self.seconds:.2f}\t{verdict}{note}"


def read_cases(file: str, on_error: Callable[[str], None]) -> Iterator[Case]:
    """The positions of a table or a list, and those that PDN records set up."""
    for record in read_games(file):
        name = f"{source_name(file)}:{record.index}"
        if record.fen is None or (record.error and not record.nodes and "FEN" not in record.tags):
            on_error(f"{source_name(file)}: {record.error}")
        elif "FEN" in record.tags or not record.nodes:
            try:
                yield Case(name, board := record.start(), _published(record, board))
            except CrownheadError as error:
                on_error(f"{name}: {error}")


def _published(record: Record, board: Board) -> Bounds:
    written = record.tags.get("Value", record.result).lower()
    for result, of_game in _FOR_BLACK.items():
        known = Bounds(result, result)
        if written == result:
            return known
        if written == of_game:
            return known if board.turn is BLACK else known.opposite()
    if written not in ("*", "0-0"):
        raise CrownheadError(f"a result is win, draw or loss, not {quote(written)}")
    return Bounds()


def try_case(engine: Engine, case: Case, limit: Limit) -> Trial:
    engine.new_game()
    start = process_time()
    return Trial(case, engine.prove(case.board, limit), process_time() - start)


def summary(trials: Sequence[Trial]) -> Iterator[str]:
    yield "pieces\tpositions\texact\tbound only\tdisagree\tmedian nodes\tCPU seconds"
    for pieces in sorted({len(trial.case.board.piece_map()) for trial in trials}):
        group = [trial for trial in trials if len(trial.case.board.piece_map()) == pieces]
        exact = sum(trial.found.result is not None for trial in group)
        bounded = sum(trial.found.bounds != Bounds() for trial in group) - exact
        wrong = sum(trial.disagrees for trial in group)
        nodes = median(trial.found.nodes for trial in group)
        seconds = sum(trial.seconds for trial in group)
        yield f"{pieces}\t{len(group)}\t{exact}\t{bounded}\t{wrong}\t{nodes:.0f}\t{seconds:.1f}"
