"""How many of a set of positions the prover settles, and whether it agrees with their results."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from io import StringIO
from statistics import median
from time import process_time
from typing import NamedTuple

from crownhead import BLACK, Board, CrownheadError, Engine, Limit
from crownhead.errors import quote
from crownhead.files.text import read_text, source_name
from crownhead.pdn import Record, read_games
from crownhead.proofs import Bounds, Finding
from crownhead.proofs.bounds import RESULTS
from crownhead.score import Result

_FOR_BLACK: dict[str, Result] = {"1-0": "win", "1/2-1/2": "draw", "0-1": "loss"}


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


def read_cases(file: str) -> list[Case]:
    """From a table with a column `fen` and perhaps `result`, or from PDN with set-up positions."""
    text, name = read_text(file), source_name(file)
    rows = [[cell.strip(' "').lower() for cell in line.split("\t")] for line in text.splitlines()]
    heading = next((number for number, row in enumerate(rows, 1) if "fen" in row), None)
    if heading is None:
        records = (r for r in read_games(StringIO(text)) if r.fen and "FEN" in r.tags)
        return [_problem(f"{name}:{record.index}", record) for record in records]
    return [
        _row(f"{name}:{number}", dict(zip(rows[heading - 1], row, strict=False)))
        for number, row in enumerate(rows[heading:], heading + 1)
        if any(row)
    ]


def _problem(name: str, record: Record) -> Case:
    board, result = record.start(), _FOR_BLACK.get(record.result)
    known = Bounds(result, result) if result else Bounds()
    return Case(name, board, known if board.turn is BLACK else known.opposite())


def _row(name: str, row: dict[str, str]) -> Case:
    known = {"": Bounds()} | {result: Bounds(result, result) for result in RESULTS}
    if (result := row.get("result", "")) not in known:
        raise CrownheadError(f"{name}: a result is win, draw or loss, not {quote(result)}")
    try:
        return Case(name, Board(fen=row.get("fen", "")), known[result])
    except CrownheadError as error:
        raise CrownheadError(f"{name}: {error}") from None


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
