"""Answers a search request from the databases, or lets the search probe them."""

from __future__ import annotations

from math import inf

from crownhead.endgames.advice import LIKELY_SCORE, Advice
from crownhead.endgames.database import Endgames, count_pieces
from crownhead.endgames.worth import PROOF_NODES, repeated_positions
from crownhead.results import Info, PlayResult
from crownhead.score import MIN_PROVED_SCORE, PROVED_SCORE, Score
from crownhead.search.request import Request, Search, amended

# The share of a move's time that the databases may take. They seldom need a millisecond.
SHARE_OF_TIME = 0.8
# As in ext/checkers/endgames/probe.pxd.
RULE_FREE_SCORE = 12_000


def play_from(endgames: Endgames, request: Request, search: Search) -> PlayResult:
    endgames.open()
    if (advice := _advise(endgames, request)) is None:
        return _search_beyond(endgames, request, search)
    result = _report(request, advice)
    # With no limit the proofs go on. They do so in steps, between which others may probe.
    while not (advice.is_final or any(request.budget) or request.control.stopped):
        earlier, advice = advice, _advise(endgames, request) or advice
        if advice.verdicts != earlier.verdicts:
            result = _report(request, advice)
    return result


def _advise(endgames: Endgames, request: Request) -> Advice | None:
    budget = request.budget.less(request.elapsed())
    # A limit in nodes is meant for a search, and only ever raises the proofs' own.
    return endgames.advise(
        request.board,
        request.moves,
        lines=request.multipv,
        seconds=SHARE_OF_TIME * (budget.seconds or inf),
        nodes=budget.nodes if budget.seconds or budget.nodes > PROOF_NODES[True] else None,
        control=request.control,
        overtime=not budget.target_seconds,  # on a clock it could lose the game
    )


def _report(request: Request, advice: Advice) -> PlayResult:
    verdicts = advice.verdicts
    depth = request.budget.depth or len(verdicts[0].line)
    lines = tuple(
        Info(
            depth,
            max(depth, len(verdict.line)),
            rank,
            verdict.score,
            verdict.line or (verdict.move,),
            nodes=len(verdicts),
            time=request.elapsed(),
            tbhits=len(verdicts),
        )
        for rank, verdict in enumerate(verdicts[: request.multipv], start=1)
    )
    for line in lines:
        if request.on_info:
            request.on_info(line)
    return PlayResult(lines)


def _search_beyond(endgames: Endgames, request: Request, search: Search) -> PlayResult:
    """The tree search, with no claim of a win that rests on what a rule might draw."""
    board = request.board
    # Where only some files are there, it probes positions from which the game could repeat.
    may_repeat = count_pieces(board) <= endgames.pieces and repeated_positions(board)

    def claim_less(info: Info) -> Info:
        size = abs(info.score)
        top = PROVED_SCORE if may_repeat and size > RULE_FREE_SCORE else RULE_FREE_SCORE
        if not MIN_PROVED_SCORE <= size <= top:
            return info
        score = Score(LIKELY_SCORE - top + size)
        return info._replace(score=score if info.score > 0 else -score)

    return amended(request._replace(tablebase=endgames.address()), search, claim_less)
