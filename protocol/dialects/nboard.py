"""The protocol of the NBoard Othello GUI, version 2. See docs/othello.md."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from typing import NamedTuple

from crownhead import Board, Info, Limit, SearchControl
from crownhead.games.base import Solution
from crownhead.games.othello import DISC, PASS, Othello, count_empties
from crownhead.options import FULL_STRENGTH
from crownhead.protocol.dialects.ggf import Record, read_game
from crownhead.protocol.server.controller import Controller
from crownhead.protocol.server.dialect import Dialect, read_count, split_word
from crownhead.protocol.server.streams import Output

DEFAULT_DEPTH = 12
# An endgame is solved from this many more empty squares than the depth, but not from more than
# take some seconds.
EXACT_PAST_DEPTH = 6
MAX_EXACT_EMPTIES = 24
# A quick search gives the user something to look at while the solver works.
PREVIEW_DEPTH = 8
EXACT = "100%"
WIN_OR_LOSS = "100%W"


class Hint(NamedTuple):
    """A line of play, in the units that NBoard shows."""

    pv: Sequence[str]
    discs: float
    depth: int | str
    nodes: int
    #: The protocol cannot say that a value is only a bound, so such a one is left out.
    is_bound: bool = False

    @classmethod
    def of_search(cls, info: Info) -> "Hint":
        hint = cls(info.pv, info.score / DISC, info.depth, info.nodes, info.lowerbound)
        if info.score.is_proved():
            # The search knows who wins, but not by how much.
            return hint._replace(discs=1 if info.score > 0 else -1, depth=WIN_OR_LOSS)
        return hint

    @classmethod
    def of_solution(cls, solution: Solution) -> "Hint":
        return cls(solution.pv, solution.score, EXACT, solution.nodes)


def _format_move(move: str) -> str:
    return "PA" if move == PASS else move.upper()


class NBoard(Dialect):
    game = Othello
    position_commands = ("set game", "move")

    def __init__(self, controller: Controller, output: Output) -> None:
        super().__init__(controller, output)
        self._depth = DEFAULT_DEPTH
        self._record = Record()
        self._start = 0.0
        self.interruptions = {"quit": controller.scheduler.quit}
        self.commands = {
            "nboard": lambda _: self.send("set myname Crownhead"),
            "set game": self._set_game,
            "set depth": self._set_depth,
            "move": lambda text: self._record.push(controller.board, text),
            "ping": lambda number: self.send(f"pong {number}"),
            "go": self._go,
            "hint": self._hint,
            "analyze": self._analyze,
            "learn": lambda _: self.send("learned"),
        }

    def split(self, line: str) -> tuple[str, str]:
        command, rest = split_word(line)
        if command == "set":
            name, rest = split_word(rest)
            command += f" {name}"
        return command, rest

    def interrupt(self, line: str) -> bool:
        if self.split(line)[0] == "ping":
            # The `pong` waits its turn: whatever follows it is taken to be about the new position.
            self.controller.scheduler.stop()
        return super().interrupt(line)

    def complain(self, cause: str) -> None:
        self.send(f"status error: {cause}")

    def _set_game(self, text: str) -> None:
        self._record = read_game(text)
        self.controller.set_position(self._record.fen, self._record.moves)

    def _set_depth(self, text: str) -> None:
        self._depth = read_count("set depth", text)

    def _go(self, _: str) -> None:
        board = self.controller.board
        # A game that goes on after its clock has run out is not being timed.
        clock = max(self._record.clocks.get(board.turn, 0.0), 0.0) or None
        gain = self._record.increments.get(board.turn, 0.0)
        limit = Limit(
            depth=self._depth, black_clock=clock, white_clock=clock, black_inc=gain, white_inc=gain
        )
        with self._working("Thinking") as control:
            if self.controller.engine.options["Level"] == FULL_STRENGTH:
                verdict = self._judge(board, limit, control)
            else:
                choice = self.controller.engine.play(board, limit, control=control)
                verdict = Hint.of_search(choice.info)
            self._show(verdict)
        move = _format_move(verdict.pv[0] if verdict.pv else PASS)
        discs = "" if verdict.is_bound else f"{verdict.discs:.2f}"
        self.send(f"=== {move}/{discs}/{perf_counter() - self._start:.2f}")

    def _hint(self, text: str) -> None:
        count, board = read_count("hint", text or "1"), self.controller.board
        is_exact = self._should_solve(board)
        with self._working("Analysing") as control:
            self.controller.engine.search(
                board,
                Limit(depth=min(self._depth, PREVIEW_DEPTH) if is_exact else self._depth),
                multipv=count,
                control=control,
                on_info=lambda info: self._show(Hint.of_search(info)),
            )
            for verdict in self._solve_best(board, count, control) if is_exact else ():
                self._show(verdict)

    def _analyze(self, _: str) -> None:
        board = self.controller.board.copy()
        with self._working("Analysing the game") as control:
            # From the end backwards, so that each search builds on the one before it.
            for ply in reversed(range(board.ply() + 1)):
                verdict = self._judge(board, Limit(depth=self._depth), control)
                if control.stopped:
                    break
                self.send(f"analysis {ply} {verdict.discs:.2f}")
                if ply:
                    board.pop()

    @contextmanager
    def _working(self, status: str) -> Iterator[SearchControl]:
        self._start = perf_counter()
        self.send(f"status {status}")
        with self.controller.scheduler.searching() as control:
            yield control
        self.send("status")

    def _should_solve(self, board: Board) -> bool:
        reach = min(self._depth + EXACT_PAST_DEPTH, MAX_EXACT_EMPTIES)
        return count_empties(board.state.fields()) <= reach or board.is_game_over()

    def _judge(self, board: Board, limit: Limit, control: SearchControl) -> Hint:
        engine = self.controller.engine
        if self._should_solve(board):
            if solution := engine.solve(board, limit, control=control):
                return Hint.of_solution(solution)
            # The move's time is spent.
            limit = Limit(depth=min(self._depth, PREVIEW_DEPTH))
        return Hint.of_search(engine.search(board, limit, control=control).info)

    def _solve_best(self, board: Board, count: int, control: SearchControl) -> list[Hint]:
        """The best moves with their exact margins; none if the work is stopped."""
        solve = partial(self.controller.engine.solve, control=control)
        if count == 1:
            best = solve(board)
            return [Hint.of_solution(best)] if best else []
        verdicts, nodes = [], 0
        for move in board.legal_moves:
            board.push(move)
            reply = solve(board)
            board.pop()
            if reply is None:
                return []
            nodes += reply.nodes
            verdicts.append(Hint((move, *reply.pv), -reply.score, EXACT, 0))
        verdicts.sort(key=lambda verdict: -verdict.discs)
        return [verdict._replace(nodes=nodes) for verdict in verdicts[:count]]

    def _show(self, verdict: Hint) -> None:
        if verdict.pv and not verdict.is_bound:
            line = "-".join(map(_format_move, verdict.pv))
            self.send(
                f"search {line} {verdict.discs:.2f} 0 {verdict.depth}",
                f"nodestats {verdict.nodes} {perf_counter() - self._start:.2f}",
            )
