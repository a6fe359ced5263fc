"""Choosing a move where the databases know the result of every one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from crownhead.endgames.progress import MAX_PROGRESS_PLIES, Progress
from crownhead.move import Move
from crownhead.score import PROVED_SCORE, Result, Score, result_of
from crownhead.search.control import SearchControl

if TYPE_CHECKING:
    from crownhead.board import Board
    from crownhead.ext.checkers.endgames.reader import Reader
    from crownhead.ext.search.interface import State

DRAWN_LINE_PLIES = 12
#: A draw in which only one side can go wrong, and all but always does, would score this.
MAX_DRAW_SCORE = 50
# The search for progress takes up to a few microseconds a node. Where it is the only guide, it may
# go past these nodes, to its whole share of a time limit.
PROGRESS_NODES = 300_000
PROGRESS_SHARE = 0.7
# The winner has these however short the time: a few milliseconds late is better than a draw.
# Without distances the tables are larger, and a node is dearer.
SURE_NODES = {True: 20_000, False: 2000}


class Verdict(NamedTuple):
    """What the databases say of a move, for its maker.

    `result` and `plies` are as in `Probe`. `score` also heeds repetition and the no-progress
    rule. `traps` counts the replies that lose, where the move draws.
    """

    move: Move
    result: Result
    plies: int | None
    score: Score
    traps: int = 0
    line: tuple[Move, ...] = ()


class Advice(NamedTuple):
    """`verdicts` run from the best move to the worst.

    `candidates` is the best move alone, unless an ending without distances leaves several that
    the databases cannot tell apart: then a search should choose among them.
    """

    verdicts: tuple[Verdict, ...]
    candidates: tuple[Move, ...]


def probe_move(reader: Reader, state: State, move: Move) -> tuple[Result, int | None] | None:
    state.push(move.encode())
    fields = state.fields()
    state.pop()
    if (result := reader.result(fields)) is None:
        return None
    plies = reader.plies(fields)
    return result_of(-result), None if plies is None else plies + 1


class Adviser:
    """Works on its own copy of one board."""

    def __init__(
        self, reader: Reader, board: Board, seconds: float, control: SearchControl
    ) -> None:
        self._reader = reader
        self._control = control
        self._board = board.copy()
        self._deadline = perf_counter() + seconds
        # A game that the rules have drawn may go on, since a GUI may count differently.
        if 0 < board.draw_plies <= board.state.reversible_plies():
            self._board.draw_plies = 0
        limit = self._board.draw_plies
        self._plies_left = limit - board.state.reversible_plies() if limit else None

    def advise(self, moves: list[Move], lines: int) -> Advice | None:
        probes = {move: probe_move(self._reader, self._board.state, move) for move in moves}
        known = {move: probe for move, probe in probes.items() if probe}
        can_win = any(result == "win" for result, _ in known.values())
        if not known or (len(known) < len(moves) and not can_win):
            return None
        verdicts = sorted((self._judge(move, *probe) for move, probe in known.items()), key=_rank)
        if verdicts[0].score.is_proved():
            verdicts = sorted(self._weigh_progress(verdicts), key=_rank)
        # Draws rank by their traps before their scores, yet no move may show more than a better.
        scores = accumulate((verdict.score for verdict in verdicts), min)
        verdicts = [v._replace(score=score) for v, score in zip(verdicts, scores, strict=True)]
        best = verdicts[0]
        is_open = best.score.is_proved() and not best.score.is_mate()
        candidates = [v.move for v in verdicts if v.score == best.score] if is_open else [best.move]
        if len(candidates) > 1 and best.result == "win":
            candidates = self._least_repeated(candidates)
            verdicts.sort(key=lambda verdict: verdict.move not in candidates)
        verdicts[:lines] = [v._replace(line=self._line(v)) for v in verdicts[:lines]]
        return Advice(tuple(verdicts), tuple(candidates))

    @contextmanager
    def _after(self, move: Move) -> Iterator[State]:
        self._board.push(move)
        try:
            yield self._board.state
        finally:
            self._board.pop()

    def _is_late(self) -> bool:
        return perf_counter() > self._deadline

    def _is_drawn_by_rule(self) -> bool:
        outcome = self._board.outcome()
        return outcome is not None and outcome.is_draw_by_rule

    def _can_draw_by_rule(self) -> bool:
        for reply in self._board.legal_moves:
            with self._after(reply):
                if self._is_drawn_by_rule():
                    return True
        return False

    def _least_repeated(self, moves: list[Move]) -> list[Move]:
        """A win never needs to come back to a position, and a short search would go in circles."""
        visits = {}
        for move in moves:
            with self._after(move) as state:
                visits[move] = state.occurrences()
        return [move for move in moves if visits[move] == min(visits.values())]

    def _judge(self, move: Move, result: Result, plies: int | None) -> Verdict:
        with self._after(move) as state:
            may_repeat = result == "win" and state.reversible_plies()
            if self._is_drawn_by_rule() or (may_repeat and self._can_draw_by_rule()):
                return Verdict(move, result, plies, Score(0))
            if result == "draw":
                traps, _ = self._reader.count_mistakes(state.fields())
                score, line = self._follow_draw()
                return Verdict(move, result, plies, score, traps, (move, *line))
        unknown_length = Score(PROVED_SCORE - MAX_PROGRESS_PLIES)
        score = unknown_length if plies is None else Score.win_in(plies)
        return Verdict(move, result, plies, score if result == "win" else -score)

    def _follow_draw(self) -> tuple[Score, list[Move]]:
        """Let each side set the most traps in turn, and score who then has the harder time."""
        board, line = self._board, []
        burden, weight = 0.0, MAX_DRAW_SCORE / 2
        for ply in range(DRAWN_LINE_PLIES - 1):
            if ply >= 2 and self._is_late():
                break
            mistakes, count = self._reader.count_mistakes(board.state.fields())
            if board.outcome() or not (move := self._trickiest_draw()):
                break
            burden += (-weight if ply % 2 else weight) * mistakes / count
            weight /= 1 + ply % 2
            board.push(move)
            line.append(move)
        for _ in line:
            board.pop()
        return Score(round(burden)), line

    def _trickiest_draw(self) -> Move | None:
        state, traps = self._board.state, {}
        for move in state.moves():
            state.push(move.encode())
            if self._reader.result(fields := state.fields()) == 0:
                traps[move] = self._reader.count_mistakes(fields)[0], -state.occurrences()
            state.pop()
        return self._board.game.move_type(max(traps, key=traps.__getitem__)) if traps else None

    def _weigh_progress(self, verdicts: list[Verdict]) -> list[Verdict]:
        """Rescore the moves of a decided ending by how soon its winner can force progress."""
        best, left = verdicts[0], self._plies_left
        peers = [v for v in verdicts if v.result == best.result and v.score.is_proved()]
        others = [v for v in verdicts if v not in peers]
        has_distances = all(verdict.plies for verdict in peers)
        if has_distances and (left is None or (best.plies or 0) <= left):
            return verdicts
        seconds = PROGRESS_SHARE * (self._deadline - perf_counter())
        nodes = PROGRESS_NODES if has_distances or seconds == inf else 0
        is_winner = best.result == "win"
        self._reader.allow(
            self._control.flags, seconds, SURE_NODES[has_distances] * is_winner, nodes
        )
        progress = Progress(self._reader, self._board.state, is_winner, left)
        return (_heed_rule if has_distances else _rank_by_progress)(peers, progress) + others

    def _line(self, verdict: Verdict) -> tuple[Move, ...]:
        if verdict.line or verdict.plies is None:
            return verdict.line or (verdict.move,)
        board = self._board.copy()
        board.push(verdict.move)
        line = [verdict.move]
        for plies in range(verdict.plies - 1, 0, -1):
            if board.outcome() or (len(line) > 1 and self._is_late()):
                break
            if (index := self._reader.next_in_line(board.state.fields(), plies)) is None:
                break
            line.append(board.legal_moves[index])
            board.push(line[-1])
        return tuple(line)


def _heed_rule(verdicts: list[Verdict], progress: Progress) -> list[Verdict]:
    """Keep the order of the distances, but for moves that the no-progress rule draws."""
    drawn = []
    for index, verdict in enumerate(verdicts):
        is_in_time = progress.prove([verdict.move], enough=1)
        if not is_in_time and progress.is_conclusive:
            drawn.append(verdict._replace(score=Score(0)))
        elif verdict.result == "win":
            rest = verdicts[index:]
            if not is_in_time:  # rather a way that is proved already than one in doubt
                proved = progress.prove([v.move for v in rest], enough=1)
                rest.sort(key=lambda v: v.move not in proved)
            if rest[0] == verdicts[0]:
                return verdicts
            # A detour for the rule's sake, whose length is not known.
            return drawn + [
                v._replace(score=Score(PROVED_SCORE - rank)) for rank, v in enumerate(rest, 1)
            ]
    drawn_moves = {verdict.move for verdict in drawn}
    return drawn + [verdict for verdict in verdicts if verdict.move not in drawn_moves]


def _rank_by_progress(verdicts: list[Verdict], progress: Progress) -> list[Verdict]:
    """Without distances the winner hurries to make progress, and the loser puts it off."""
    moves, is_winner = [verdict.move for verdict in verdicts], verdicts[0].result == "win"
    found = progress.quickest(moves) if is_winner else progress.prove(moves, enough=len(moves))
    is_rest_drawn = progress.is_conclusive and not (is_winner and found)

    def score(move: Move) -> Score:
        if move not in found and is_rest_drawn:
            return Score(0)
        proved = Score(PROVED_SCORE - found.get(move, MAX_PROGRESS_PLIES + 1))
        return proved if is_winner else -proved

    return [verdict._replace(score=score(verdict.move)) for verdict in verdicts]


def _rank(verdict: Verdict) -> tuple[int, ...]:
    """Best first. Of moves that draw, those that only a rule keeps from winning lead."""
    if verdict.score.is_proved():
        return (0 if verdict.score > 0 else 4, -verdict.score)
    if verdict.result == "win":
        return (1, verdict.plies or 0)
    if verdict.result == "loss":
        return (3, -(verdict.plies or 0))
    return (2, -verdict.traps, -verdict.score)
