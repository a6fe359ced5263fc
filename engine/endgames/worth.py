"""What a move is worth in one game: the tables' result, unless a rule draws the game first."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from crownhead.score import Result

if TYPE_CHECKING:
    from crownhead.board import Board
    from crownhead.ext.checkers.endgames.reader import Prover
    from crownhead.ext.search.interface import Fields
    from crownhead.move import Move
    from crownhead.search.control import SearchControl

#: As the search's kernel takes a no-progress rule that is off.
NO_RULE = 1 << 30
#: More plies to progress than any proof has.
UNKNOWN_PLIES = 300
#: The budget where there is no time limit, with a DTM and without. Without one the tables are
#: larger, and a node takes not a third of a microsecond but a few.
PROOF_NODES = {True: 1_000_000, False: 300_000}
# The MTC counts in pairs, so only a long search tells which moves win without a ply to spare.
OVERTIME_NODES = 500_000
# A move's first share of the budget. Each later one is twice the last.
FIRST_NODES = 64


class Probe(NamedTuple):
    """The outcome of perfect play for the side to move, with no rule that limits a game's length.

    `plies` count to the end of the game. They are None in a draw, and without distances.
    """

    result: Result
    plies: int | None = None

    def __str__(self) -> str:
        return self.result if self.plies is None else f"{self.result} in {self.plies} plies"


class Worth(NamedTuple):
    """The outcome of perfect play in one game, under its repetitions and its no-progress rule.

    `result` is None if the budget ran out first: then it is `probe.result` or a draw. A win or a
    loss has `plies` if the game is known to end within so many.
    """

    result: Result | None
    plies: int | None
    probe: Probe

    @property
    def is_drawn_by_rule(self) -> bool:
        return self.result == "draw" != self.probe.result


class Goal(IntEnum):
    """What can be proved of a win, weakest first. See ext/checkers/endgames/progress.pxd."""

    PROGRESS = 0
    AHEAD = 1
    WIN = 2
    MATE = 3


@dataclass(eq=False)
class Claim:
    """The tables' result of a move, and what is proved of it so far."""

    move: Move
    probe: Probe
    #: Of the position after the move.
    fields: Fields
    #: None unless all the moves with this result have one, so that they can be compared by it.
    dtm: int | None
    #: The move included, by the way to the strongest goal that is proved.
    plies_to_progress: int = UNKNOWN_PLIES
    #: None for a goal that no budget would settle, as where a table is missing.
    holds: dict[Goal, bool | None] = field(default_factory=dict)
    next_nodes: int = FIRST_NODES

    @property
    def is_drawn(self) -> bool:
        is_refuted = any(self.holds.get(goal) is False for goal in Goal if goal < Goal.MATE)
        return is_refuted or self.probe.result == "draw"

    @property
    def is_loss(self) -> bool:
        return self.probe.result == "loss"

    @property
    def is_proved(self) -> bool:
        return self.reaches(Goal.WIN)

    @property
    def is_measured(self) -> bool:
        return self.plies_to_progress < UNKNOWN_PLIES

    @property
    def is_safe(self) -> bool:
        """Whether it is proved, and the winner knows how to go on."""
        return self.is_proved and self.length < UNKNOWN_PLIES

    @property
    def length(self) -> int:
        """What the winner keeps short, and the loser long.

        Only the plies to progress, which fall at every turn, are safe to go by without a proof.
        """
        if self.dtm and (self.is_proved or not self.is_measured):
            return self.dtm
        return self.plies_to_progress

    @property
    def worth(self) -> Worth:
        result = "draw" if self.is_drawn else self.probe.result if self.is_proved else None
        return Worth(result, self.dtm if self.holds.get(Goal.MATE) else None, self.probe)

    def reaches(self, goal: Goal) -> bool:
        return any(holds for proved, holds in self.holds.items() if proved >= goal)

    def needs(self, goal: Goal) -> bool:
        if goal in self.holds or self.is_drawn:
            return False
        if goal is Goal.MATE:
            return bool(self.dtm)
        # A bound may prove the win, and show no way to it.
        is_astray = goal is Goal.PROGRESS and self.length == UNKNOWN_PLIES
        return is_astray or not self.reaches(goal)


def best_worth(probe: Probe, claims: list[Claim], *, is_complete: bool) -> Worth:
    """Of a won or lost position: the winner needs one proof, and the loser one escape."""
    peers = [claim for claim in claims if claim.probe.result == probe.result]
    proved = [claim.worth.plies or inf for claim in peers if claim.is_proved]
    drawn = sum(claim.is_drawn for claim in peers)
    needs = 1, len(peers) if is_complete else inf
    proofs_needed, draws_needed = needs if probe.result == "win" else reversed(needs)
    if len(proved) < proofs_needed:
        return Worth("draw" if drawn >= draws_needed else None, None, probe)
    plies = min(proved) if probe.result == "win" else max(proved)
    return Worth(probe.result, None if plies == inf else int(plies), probe)


def repeated_positions(board: Board) -> list[Fields]:
    """Those that would draw the game by coming once more."""
    state, seen = board.state.copy(), Counter[tuple[int, ...]]()
    for _ in range(min(state.reversible_plies(), board.ply()) + 1):
        seen[(*state.fields()[:-1], 0)] += 1
        state.pop()
    return [fields for fields, count in seen.items() if count > 1]


class Referee:
    """Settles the claims of one board's moves, sharing a budget among those that matter.

    With no `nodes`, it has `seconds` if they are finite, and otherwise PROOF_NODES.
    """

    def __init__(
        self,
        prover: Prover,
        claims: list[Claim],
        seconds: float,
        nodes: int | None,
        control: SearchControl,
    ) -> None:
        self._prover, self._claims, self._control = prover, claims, control
        has_dtm = any(claim.dtm for claim in claims)
        self._deadline = perf_counter() + seconds
        self._max_nodes = nodes or (PROOF_NODES[has_dtm] if seconds == inf else inf)
        self._nodes = 0

    def settle(self, board: Board, repeated: list[Fields], lines: int) -> bool:
        """Whether the budget was enough for the best `lines` of the claims."""
        count = board.state.reversible_plies()
        # A game that the rules have drawn may go on, since a GUI may count differently.
        rule = board.draw_plies if count < board.draw_plies < NO_RULE else NO_RULE
        self._prover.set_game(rule, repeated, self._control.flags)
        for claim in self._claims:
            after = claim.fields[-1]
            # The usual case: the whole win fits into what is left of one stretch.
            if claim.dtm and claim.dtm - 1 <= rule - after and not (repeated and after):
                claim.holds[Goal.MATE] = True
            elif claim.dtm:
                self._prove(claim, Goal.MATE, 0, 0)
            if claim.needs(Goal.PROGRESS):
                self._measure(claim)
                # A search that is cut short may never come to this reply.
                if repeated and claim.probe.result == "win" and _can_repeat(board, claim.move):
                    claim.holds[Goal.AHEAD] = False
                self._attempt(claim, 0)
        while unsettled := _unsettled(self._claims, lines):
            claim = min(unsettled, key=lambda claim: claim.next_nodes)
            if not self._attempt(claim, claim.next_nodes):
                return False
            claim.next_nodes *= 2
        return True

    def work_overtime(self) -> None:
        """Past the budget, while the only wins left are those with no ply to spare."""
        wins = [claim for claim in self._claims if claim.probe.result == "win"]
        last_node = self._nodes + OVERTIME_NODES
        while self._nodes < last_node and not self._control.stopped:
            close = [c for c in wins if c.needs(Goal.PROGRESS) and c.is_measured]
            if not close or any(c.reaches(Goal.PROGRESS) and not c.is_drawn for c in wins):
                return
            claim = min(close, key=lambda claim: claim.next_nodes)
            self._prove(claim, Goal.PROGRESS, min(claim.next_nodes, last_node - self._nodes), inf)
            claim.next_nodes *= 2

    def _measure(self, claim: Claim) -> None:
        """Even a move that the rule draws has a length to go by."""
        if claim.fields[-1] and (mtc := self._prover.mtc(claim.fields, claim.is_loss)):
            claim.plies_to_progress = min(mtc + 1, UNKNOWN_PLIES - 1)

    def _attempt(self, claim: Claim, share: int) -> bool:
        """Whether any of the budget was left for it.

        With none, the stored plies to progress and earlier proofs still answer.
        """
        has_searched = is_waiting = False
        for goal in filter(claim.needs, Goal):
            seconds = self._deadline - perf_counter()
            nodes = int(max(min(self._max_nodes - self._nodes, share), 0))
            if seconds <= 0 or self._control.stopped or (is_waiting and goal < Goal.MATE):
                nodes = 0
            self._prove(claim, goal, nodes, seconds)
            has_searched |= nodes > 0
            # A stronger goal would only go over the same ground.
            is_waiting |= claim.needs(goal)
        return has_searched

    def _prove(self, claim: Claim, goal: Goal, nodes: int, seconds: float) -> None:
        holds, plies, spent, is_cut = self._prover.prove(
            claim.fields, claim.is_loss, goal, nodes, seconds
        )
        self._nodes += spent
        if plies is not None and not (claim.reaches(goal) and claim.length < UNKNOWN_PLIES):
            claim.plies_to_progress = min(plies + 1, UNKNOWN_PLIES - 1)
        if holds is not None or not is_cut:
            claim.holds[goal] = holds


def _can_repeat(board: Board, move: Move) -> bool:
    """Whether a reply to the move brings a position for the third time."""
    state = board.state.copy()
    state.push(move.encode())
    for reply in state.moves():
        state.push(reply.encode())
        if state.occurrences() > 2:
            return True
        state.pop()
    return False


def _unsettled(claims: list[Claim], lines: int) -> list[Claim]:
    """Those that could still change the best `lines`, or what is said of them."""
    live = sorted((c for c in claims if not c.is_drawn), key=lambda claim: claim.length)
    wins = [claim for claim in live if claim.probe.result == "win"]
    losses = [claim for claim in reversed(live) if claim.is_loss]
    wanted = wins[:lines]
    if not all(claim.is_safe for claim in wanted):
        wanted += [claim for claim in wins[lines:] if not claim.is_safe]
    if len(claims) - len(losses) < lines:
        wanted += losses
    return [claim for claim in wanted if any(map(claim.needs, Goal))]
