"""One proof, from the search to the checked strategies, kept on disk as it goes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from crownhead import Board, CrownheadError, SearchControl
from crownhead.files.header import FileFormat
from crownhead.move import BLACK
from crownhead.proofs.bounds import Bounds, Claim
from crownhead.proofs.proof import Finding, Proof, pack_parts, read_parts
from crownhead.proofs.proving import Prover, extended
from crownhead.proofs.strategy import LINE, Buffer

if TYPE_CHECKING:
    from crownhead.apps.proving.farming import Farm
    from crownhead.score import Result
    from crownhead.search.request import Request

#: The parts of a proof file: first the table's entries, then the lines collected so far.
TREE = FileFormat("proof tree", b"CHTREE", 1)
# The tree is the entries that took the most work: this share of the table, or at least so many.
TREE_SHARE, MIN_TREE_ENTRIES = 32, 200_000
# It is saved this often, unless that would take more than such a share of the time.
SAVE_SECONDS, SAVE_SHARE = 2.0, 0.03


class Job:
    """`tree` is the file to resume from and to save to. `show` hears what is being done."""

    def __init__(
        self,
        board: Board,
        prover: Prover,
        farm: Farm | None,
        tree: Path | None,
        show: Callable[[str], None],
    ) -> None:
        self._board = board
        self._prover = prover
        self._farm = farm
        self._tree = tree
        self._show = show
        self._lines: dict[Claim, Buffer] = {}
        self._next_save = perf_counter() + SAVE_SECONDS
        #: What the search has found so far.
        self.found = Finding(Bounds())

    def resume(self) -> bool:
        """Whether there was a tree. Raises CrownheadError for one that is not of this job."""
        if not (self._tree and self._tree.exists()):
            return False
        board, pieces, parts = read_parts(TREE, self._tree)
        advice = "remove it, or choose another --output"
        if board != self._board or not parts:
            raise CrownheadError(f"{self._tree} is the work on {board.fen()}; {advice}")
        (_, entries), *strategies = parts
        self._prover.learn(entries)
        # Lines that ended in larger databases would now end in the air.
        if pieces <= self._prover.endgames.pieces:
            self._lines = {c: lines for c, lines in strategies if len(lines) % LINE.size == 0}
        return True

    def save(self) -> None:
        if self._tree:
            start, prover = perf_counter(), self._prover
            entries = prover.table.heaviest(max(prover.capacity // TREE_SHARE, MIN_TREE_ENTRIES))
            parts = [(Claim(BLACK, wins=False), entries), *self._lines.items()]
            TREE.write(self._tree, *pack_parts(self._board, prover.endgames.pieces, parts))
            took = perf_counter() - start
            self._next_save = start + max(SAVE_SECONDS, took / SAVE_SHARE)

    @contextmanager
    def saved_if_cut_short(self) -> Iterator[None]:
        try:
            yield
        except (KeyboardInterrupt, CrownheadError):
            with suppress(OSError, CrownheadError):
                self.save()
            raise

    def search(self, request: Request, goal: Result | None) -> None:
        if self._farm:
            self._farm.search(request, goal, self._note)
        else:
            self.found = self._prover.prove(request, goal, on_progress=self._note)

    def proof(self) -> Proof:
        """Of what the search has found."""
        strategies = []
        for claim in self.found.bounds.claims(self._board.turn):
            lines = self._lines.get(claim) or self._prover.first_lines(self._board, claim)
            self._show(f"Writing down how {claim}")
            while longer := extended(claim, lines, self._collect):
                lines = self._lines[claim] = longer
                self._tick(f"Writing down how {claim}: {len(lines) // LINE.size:,} positions")
            self._show(f"Checking that {claim}: {len(lines) // LINE.size:,} positions")
            strategies.append(self._prover.checked(self._board, claim, lines, int))
        return Proof(self._board, self._prover.endgames.pieces, strategies)

    def _collect(self, claim: Claim, wanted: bytes, known: Buffer) -> list[Buffer]:
        if self._farm:
            return self._farm.collect(claim, wanted, known)
        return [self._prover.collect(claim, wanted, known, SearchControl())]

    def _note(self, found: Finding) -> None:
        self.found = found
        self._tick(f"{found.nodes:,} nodes: {found.bounds.describe(self._board.turn)}")

    def _tick(self, doing: str) -> None:
        self._show(doing)
        if perf_counter() >= self._next_save:
            self.save()
