"""Answers a search request from the databases, or narrows it."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from crownhead.endgames.advice import Advice
from crownhead.endgames.database import Endgames, count_pieces
from crownhead.endgames.material import MAX_PIECES
from crownhead.results import Info, PlayResult
from crownhead.search.tree import Request

#: Searches, probing the Tablebase at an address.
Search = Callable[[Request, int], PlayResult]

# The share of a move's time that the databases may take. They seldom need a millisecond.
SHARE_OF_TIME = 0.8


def search_with(endgames: Endgames, request: Request, search: Search) -> PlayResult:
    endgames.open()
    board, control = request.board, request.control
    budget = request.budget.less(request.elapsed())
    seconds = SHARE_OF_TIME * (budget.seconds or inf)
    advice = endgames.advise(
        board, request.moves, lines=request.multipv, seconds=seconds, control=control
    )
    if advice is None:
        return search(request, endgames.address(MAX_PIECES))
    verdicts = list(advice.verdicts)
    depth, nodes, hits = request.budget.depth or len(verdicts[0].line), len(verdicts), len(verdicts)
    if len(advice.candidates) > 1:
        found = _search_candidates(endgames, advice, request, search)
        verdicts.sort(key=lambda verdict: verdict.move != found.move)
        verdicts[0] = verdicts[0]._replace(line=found.pv)
        depth, nodes, hits = found.info.depth, found.info.nodes, hits + found.info.tbhits
    lines = tuple(
        Info(
            depth,
            max(depth, len(verdict.line)),
            rank,
            verdict.score,
            verdict.line or (verdict.move,),
            nodes=nodes,
            time=request.elapsed(),
            tbhits=hits,
        )
        for rank, verdict in enumerate(verdicts[: request.multipv], start=1)
    )
    for line in lines:
        if request.on_info:
            request.on_info(line)
    return PlayResult(lines)


def _search_candidates(
    endgames: Endgames, advice: Advice, request: Request, search: Search
) -> PlayResult:
    def show(info: Info) -> None:
        if request.on_info:
            request.on_info(info._replace(score=advice.verdicts[0].score))

    # With all its databases the search would find every candidate won, and look no further.
    return search(
        request._replace(moves=advice.candidates, multipv=1, on_info=show),
        endgames.address(count_pieces(request.board) - 1),
    )
