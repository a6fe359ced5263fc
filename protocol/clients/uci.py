"""Drives an engine over UCI or UGI."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from time import perf_counter
from typing import ClassVar

from crownhead import BLACK, WHITE, Board, Limit
from crownhead.games.base import Game
from crownhead.protocol.clients.channel import KEPT_LINE_LENGTH, Channel
from crownhead.protocol.clients.client import (
    Client,
    Count,
    Question,
    Reply,
    Report,
    bounded_score,
    mate_score,
)
from crownhead.protocol.clients.errors import EngineError

# Only the default game's start is the same whatever the engine's options are.
_STARTPOS = Board().starting_fen

_OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s+\S+(?:\s+default\s+(\S+))?")
_ERROR = re.compile(r"info\s+string\s+error:?\s*(.*)", re.IGNORECASE)
_FREE_TEXT = re.compile(r"\sstring\b")
_DEPTH = re.compile(r"\sdepth\s+([0-9]{1,9})\b")
_NODES = re.compile(r"\snodes\s+([0-9]{1,18})\b")
_SCORE = re.compile(r"\sscore\s+(cp|mate)\s+([-+]?[0-9]{1,9})(?!\S)")
_BOUND = re.compile(r"\b(?:lower|upper)bound\b", re.IGNORECASE)
_RANK = re.compile(r"\s(?:multipv\s+([0-9]{1,9})?|refutation\b|currline\b)")
_PV = re.compile(r"\spv\s+(.*)")
_MOVE_IN_HAND = re.compile(r"\scurrmove\s+(\S+)")
_PERFT_TOTAL = re.compile(r"(?:nodes(?: searched)?|total):?\s+([0-9]{1,18})\b", re.IGNORECASE)
_PERFT_MOVE = re.compile(r"([^\s:]{1,80})\s*[: ]\s*([0-9]{1,18})")


class UciClient(Client):
    protocol = "uci"
    _clock_prefixes: ClassVar = ("b", "w")
    _counts_mate_in_plies: ClassVar = False

    def _open(self, command: Sequence[str], folder: str | None) -> Channel:
        return Channel(command, folder, _ERROR)

    def _greet(self) -> None:
        self.channel.ask(self.protocol, f"{self.protocol}ok", self._patience, self._note_identity)

    def _note_identity(self, line: str) -> None:
        words = line.split()
        if words[:2] == ["id", "name"]:
            self._take_name(" ".join(words[2:]))
        elif option := _OPTION.match(line[:KEPT_LINE_LENGTH]):
            self.defaults[option[1].lower()] = option[2] or ""

    def _send_option(self, name: str, value: str) -> str | None:
        self._settle(f"setoption name {name} value {value}")
        return self.channel.complaint

    def new_game(self) -> None:
        self._settle(f"{self.protocol}newgame")

    def _settle(self, request: str) -> None:
        self.channel.ask(f"{request}\nisready", "readyok", self._patience)

    def go(self, question: Question) -> Reply:
        board = question.board
        self._turn_book_off("ownbook", "false", wanted=question.is_analysis)
        request = f"isready\n{_position(board)}\ngo {self.limits(question.limit)}"
        started = perf_counter()
        answer, lines = self._search(request, "bestmove", question)
        seconds = perf_counter() - started
        text = next(iter(answer.split(maxsplit=2)[1:]), None)
        move = self._legal_move(None if text == "(none)" else text, board)
        # What comes before `readyok` is left over from the last search.
        return self._reply(move, seconds, board, takewhile("readyok".__ne__, reversed(lines)))

    @classmethod
    def limits(cls, limit: Limit) -> str:
        """The words after `go`."""
        movetime = None if limit.time is None else max(round(1000 * limit.time), 1)
        fixed = {"movetime": movetime, "nodes": limit.nodes, "depth": limit.depth}
        words = [f"{key} {value}" for key, value in fixed.items() if value]
        for color, prefix in zip((BLACK, WHITE), cls._clock_prefixes, strict=True):
            if (clock := limit.clock(color)) is not None:
                words.append(f"{prefix}time {max(int(1000 * clock), 1)}")
                words.append(f"{prefix}inc {round(1000 * limit.increment(color))}")
        if limit.remaining_moves:
            words.append(f"movestogo {limit.remaining_moves}")
        return " ".join(words) or "infinite"

    def _read_report(self, line: str, board: Board) -> Report | None:
        if not line.startswith("info"):
            return None
        line = _FREE_TEXT.split(line)[0]
        moves = _PV.search(line) or _MOVE_IN_HAND.search(line)
        rank = _RANK.search(line)
        return Report(
            self._exact_score(line),
            int(found[1]) if (found := _DEPTH.search(line)) else None,
            int(found[1]) if (found := _NODES.search(line)) else None,
            moves[1].split() if moves else (),
            # A line that is beside the best and has no rank of its own gets 0.
            1 if not rank else max(int(rank[1]), 1) if rank[1] else 0,
        )

    def _exact_score(self, line: str) -> int | None:
        found = _SCORE.search(line)
        if not found or _BOUND.search(line):
            return None
        value = int(found[2])
        if found[1] == "cp":
            return bounded_score(value)
        if self._counts_mate_in_plies:
            value = (value + 1) // 2 if value > 0 else value // 2
        # `mate 0` names no winner, and cannot be true while there is a move to play.
        return mate_score(value) if value else None

    def perft(self, board: Board, depth: int, patience: float) -> Count:
        lines: list[str] = []
        last = self.channel.ask(
            f"{_position(board)}\ngo perft {depth}",
            "nodes",
            patience,
            lines.append,
            is_last=lambda line: (
                _PERFT_TOTAL.match(line) or line.startswith("bestmove") or self.channel.complaint
            ),
        )
        if not (total := _PERFT_TOTAL.match(last)):
            raise EngineError(f"gave no count for `go perft`: {self.channel.complaint or 'a move'}")
        moves = (found for line in lines if (found := _PERFT_MOVE.fullmatch(line)))
        return Count(int(total[1]), [(found[1], int(found[2])) for found in moves])


class UgiClient(UciClient):
    protocol = "ugi"
    _clock_prefixes = ("p1", "p2")
    _counts_mate_in_plies = True


def _position(board: Board) -> str:
    start = _start(board.game, board.starting_fen)
    return f"{start} moves {' '.join(board.move_stack)}" if board.ply() else start


@lru_cache(maxsize=16)
def _start(game: Game, fen: str) -> str:
    if fen == _STARTPOS:
        return "position startpos"
    # The user's spelling may be one that only we can read.
    return f"position fen {Board(game, fen).fen(count=True)}"
