"""UCI and UGI, spoken as one dialect. docs/protocol.md is the reference."""

from __future__ import annotations

import re
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, ClassVar

from crownhead import BLACK, WHITE, Info, Limit, __version__
from crownhead.errors import quote
from crownhead.options import OPTIONS, find_option, format_value
from crownhead.protocol.dialects.uci.go import parse_go
from crownhead.protocol.dialects.uci.text import HELP, format_book_move, format_info, format_option
from crownhead.protocol.server.controller import Controller, ProtocolError, numbering_moves
from crownhead.protocol.server.dialect import Dialect, read_count, split_word
from crownhead.protocol.server.streams import Output
from crownhead.score import result_of

if TYPE_CHECKING:
    from crownhead.proofs import Finding

# Those of the specifications, which count after unknown words. Ours do not: `fen` and `moves` are
# also the rest of a mistyped `position`.
_STANDARD_COMMAND = re.compile(
    r"(?i)(?<!\S)(uci|ugi|debug|isready|setoption|register|ucinewgame|uginewgame"
    r"|position|go|stop|ponderhit|query|quit)(?!\S)"
)


class Uci(Dialect):
    position_commands = ("position", "moves")
    empty_answers: ClassVar = {"go": "bestmove (none)", "solve": "solved unknown", "book": "bookok"}

    def __init__(self, controller: Controller, output: Output) -> None:
        super().__init__(controller, output)
        self._is_ugi = False
        scheduler = controller.scheduler
        self.interruptions = {
            "stop": scheduler.stop,
            "ponderhit": scheduler.ponderhit,
            "quit": scheduler.quit,
            "isready": self._isready,
        }
        self.commands = {
            "uci": lambda _: self._handshake("uci"),
            "ugi": lambda _: self._handshake("ugi"),
            "ucinewgame": self._new_game,
            "uginewgame": self._new_game,
            "debug": lambda _: None,
            "register": lambda _: None,
            "options": self._list_options,
            "setoption": self._setoption,
            "position": self._position,
            "go": self._go,
            "perft": partial(self._count, by_move=False),
            "split": partial(self._count, by_move=True),
            "solve": self._solve,
            "probe": self._probe,
            "book": lambda _: self.send(
                *map(format_book_move, controller.engine.book_moves(controller.board)), "bookok"
            ),
            "query": self._query,
            "moves": self._moves,
            "movelist": lambda _: self._moves(""),
            "fen": lambda _: self.send(f"fen {self._fen()}"),
            "d": self._draw,
            "eval": self._eval,
            "help": lambda _: self.send(HELP),
        }

    def split(self, line: str) -> tuple[str, str]:
        command, rest = split_word(line)
        # A script's comment may well say "go" or "quit".
        if command.lower() not in self.commands and not line.startswith("#"):
            found = _STANDARD_COMMAND.search(line)
            command, rest = split_word(line[found.start() :] if found else line)
        return command.lower(), rest

    def unknown(self, word: str) -> None:
        if not self._is_ugi:  # UGI asks for silence.
            raise ProtocolError(f"unknown command {quote(word)}; help lists them")

    def complain(self, cause: str) -> None:
        self.send(f"info string error: {cause}")

    def _handshake(self, name: str) -> None:
        self._is_ugi = name == "ugi"
        if "OwnBook" not in self.controller.given_options:
            self.controller.engine.configure(OwnBook=not self._is_ugi)
        self.send(f"id name Crownhead {__version__}", "id author The Crownhead authors")
        self._list_options()
        self.send(f"{name}ok")

    def _list_options(self, _: str = "") -> None:
        options = {**OPTIONS, "OwnBook": OPTIONS["OwnBook"]._replace(default=not self._is_ugi)}
        self.send(*map(format_option, options.values()))

    def _isready(self) -> None:
        self.in_turn("isready", self.controller.get_ready)
        self.controller.scheduler.ping(lambda: self.send("readyok"))

    def _new_game(self, _: str) -> None:
        self.controller.engine.new_game()
        # A client starts the clock before it sends the first position.
        self.controller.get_ready()

    def _setoption(self, text: str) -> None:
        keyword, rest = split_word(text)
        if keyword.lower() != "name" or not rest:
            raise ProtocolError("write setoption name NAME value VALUE")
        name, *value = re.split(r"\svalue(?:\s|$)", rest, maxsplit=1, flags=re.IGNORECASE)
        option = find_option(name.strip())
        if not value:
            raise ProtocolError(f"setoption name {option.name} needs a value")
        self.controller.set_option(option.name, value[0])
        if option.name in ("Hash", "Threads"):
            self.controller.get_ready()

    def _position(self, text: str) -> None:
        words = text.split()
        keywords = [*map(str.lower, words), "moves"]
        split = keywords.index("moves")
        start, moves = words[:split], words[split + 1 :]
        if keywords[:split] == ["startpos"]:
            self.controller.set_position(None, moves)
        elif split > 1 and keywords[0] == "fen":
            self.controller.set_position(" ".join(start[1:]), moves)
        else:
            raise ProtocolError(
                f"position takes startpos or fen F, then moves M..., not {quote(' '.join(start))}"
            )

    def _moves(self, text: str) -> None:
        board = self.controller.board
        if not text:
            self.send(" ".join(["moves", *board.legal_moves]))
        with numbering_moves(board):
            for move in text.split():
                board.push(move)

    def _fen(self) -> str:
        board = self.controller.board
        return board.fen(count=board.starts_with_count)

    def _go(self, text: str) -> None:
        go = parse_go(text, self.controller.board)
        if go.ignored:
            is_endless = go.limit.is_infinite() and not go.mate and go.perft is None
            warning = "; with no limit, the search runs until stop" if is_endless else ""
            self.send(f"info string ignored {quote(' '.join(go.ignored))}{warning}")
        if go.perft is not None:
            self._perft(go.perft, by_move=True)
            return
        search = partial(self.controller.think, infinite=go.infinite)
        if go.mate and not go.infinite:
            search = partial(self.controller.find_mate, go.mate)
        result = search(
            go.limit, ponder=go.ponder, root_moves=go.searchmoves, on_info=self._send_info
        )
        if result.move is None:
            self.send("bestmove (none)")
            return
        # A UGI runner waits for ever on a `bestmove` of more than two words.
        ponder = f" ponder {result.ponder}" if result.ponder and not self._is_ugi else ""
        for info in result.lines:
            self._send_info(info)
        self.send(f"bestmove {result.move}{ponder}")

    def _send_info(self, info: Info) -> None:
        self.send(format_info(info, mate_in_plies=self._is_ugi))

    def _count(self, text: str, *, by_move: bool) -> None:
        depth = text.lower().removeprefix("depth").strip()
        self._perft(read_count("perft", depth, least=0), by_move=by_move)

    def _perft(self, depth: int, *, by_move: bool) -> None:
        total = 0
        for move, leaves in self.controller.divide(depth):
            if by_move:
                self.send(f"{move}: {leaves}")
            total += leaves
        self.send(f"nodes {total if depth else 1}")

    def _solve(self, text: str) -> None:
        board = self.controller.board
        go, start = parse_go(text, board), perf_counter()
        others = ("searchmoves", "ponder", "mate", "perft")
        if ignored := " ".join([*go.ignored, *(word for word in others if getattr(go, word))]):
            self.send(f"info string ignored {quote(ignored)}")
        told, told_seconds = False, 0

        def tell(found: Finding) -> None:
            nonlocal told, told_seconds
            if (seconds := perf_counter() - start) > told_seconds + 1:
                told_seconds = int(seconds)
                rate = int(found.nodes / seconds)
                self.send(f"info nodes {found.nodes} nps {rate} time {int(1000 * seconds)}")
            if found.bounds.claims(board.turn) and not found.result and not told:
                told = True
                self.send(f"info string {found.bounds.describe(board.turn)}")

        limit = Limit() if go.infinite else go.limit
        solution = self.controller.solve(limit, self._send_info, tell)
        if solution is None:
            self.send("solved unknown")
            return
        result = result_of(solution.score)
        move = solution.pv[0] if solution.pv else "(none)"
        self.send(f"solved {result} score {solution.score} move {move}")

    def _probe(self, _: str) -> None:
        from crownhead.protocol.dialects.uci.probe import format_probe

        self.send(format_probe(self.controller.engine.endgames, self.controller.board))

    def _query(self, text: str) -> None:
        board = self.controller.board
        outcome = board.outcome()
        results = {BLACK: "p1win", WHITE: "p2win", None: "draw"}
        answers = {
            "p1turn": format_value(board.turn is BLACK),
            "gameover": format_value(outcome is not None),
            "result": results[outcome.winner] if outcome else "none",
        }
        if text.lower() not in answers:
            raise ProtocolError(f"query takes {', '.join(answers)}, not {quote(text)}")
        self.send(f"response {answers[text.lower()]}")

    def _draw(self, _: str) -> None:
        board = self.controller.board
        status = f"{board.game.player_names[board.turn.value]} to move"
        if reason := board.reason():
            status += f"; the game is over, {board.result()} ({reason})"
        self.send(str(board), "", status, f"FEN: {self._fen()}")

    def _eval(self, _: str) -> None:
        board, engine = self.controller.board, self.controller.engine
        rows = {**engine.evaluation_terms(board), "total": engine.evaluate(board)}
        self.send(
            f"Static score for {board.game.player_names[board.turn.value]}, who is to move:",
            *(f"  {name:<16}{value:+6d}" for name, value in rows.items()),
        )
