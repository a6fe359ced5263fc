"""Answers a search request from the databases, or narrows it."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from crownhead.endgames.advice import Advice
from crownhead.endgames.database import Endgames, count_pieces
from crownhead.endgames.material import MAX_PIECES
from crownhead.results import Info, PlayResult
from crownhead.search import Request

#: Searches, probing the Tablebase at an address.
Search = Callable[[Request, int], PlayResult]

# The share of a move's time that the databases may take. They seldom need a millisecond.
SHARE_OF_TIME = 0.4


def search_with(endgames: Endgames, request: Request, search: Search) -> PlayResult:
    endgames.open()
    budget = request.budget.less(request.elapsed())
    seconds = SHARE_OF_TIME * (budget.target_seconds or budget.most_seconds or inf)
    advice = endgames.advise(
        request.board,
        request.moves,
        lines=request.multipv,
        seconds=seconds,
        control=request.control,
    )
    if advice is None:
        return search(request, endgames.address(MAX_PIECES))
    if len(advice.candidates) > 1:
        advice = _choose_by_search(endgames, advice, request, search)
    depth = request.budget.depth
    lines = tuple(
        Info(
            depth or len(verdict.line),
            max(depth, len(verdict.line)),
            rank,
            verdict.score,
            verdict.line,
            nodes=len(advice.verdicts),
            time=request.elapsed(),
            tbhits=len(advice.verdicts),
        )
        for rank, verdict in enumerate(advice.verdicts[: request.multipv], start=1)
    )
    for line in lines:
        if request.on_info:
            request.on_info(line)
    return PlayResult(lines)


def _choose_by_search(
    endgames: Endgames, advice: Advice, request: Request, search: Search
) -> Advice:
    """Put first the candidate that a search prefers."""

    def show(info: Info) -> None:
        if request.on_info:
            request.on_info(info._replace(score=advice.verdicts[0].score))

    # With all its databases the search would find every candidate won, and look no further.
    found = search(
        request._replace(moves=advice.candidates, multipv=1, on_info=show),
        endgames.address(count_pieces(request.board) - 1),
    )
    verdicts = sorted(advice.verdicts, key=lambda verdict: verdict.move != found.move)
    verdicts[0] = verdicts[0]._replace(line=found.pv)
    return Advice(tuple(verdicts), found.pv[:1])
