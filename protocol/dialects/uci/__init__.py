"""UCI and UGI, spoken as one dialect. docs/protocol.md is the reference."""

import re
from collections.abc import Callable

from crownhead import BLACK, WHITE, Info, __version__
from crownhead.errors import quote
from crownhead.options import OPTIONS, find_option, format_value
from crownhead.protocol.dialects.uci.go import parse_go
from crownhead.protocol.dialects.uci.text import (
    HELP,
    format_book_move,
    format_info,
    format_option,
    format_probe,
)
from crownhead.protocol.server.controller import Controller, ProtocolError
from crownhead.protocol.server.dialect import Dialect
from crownhead.protocol.server.streams import Output
from crownhead.score import result_of


def _split(line: str) -> tuple[str, str]:
    """The first word in lower case, and the rest."""
    word, rest, *_ = [*line.split(maxsplit=1), "", ""]
    return word.lower(), rest


class Uci(Dialect):
    def __init__(self, controller: Controller, output: Output) -> None:
        super().__init__(controller, output)
        self._is_ugi = False
        controller.report_problems_to(
            lambda cause: self.send(f"info string error: {cause}; left out")
        )
        scheduler = controller.scheduler
        self.interruptions = {
            "stop": scheduler.stop,
            "ponderhit": scheduler.ponderhit,
            "quit": scheduler.quit,
            "isready": self._isready,
        }
        self._commands: dict[str, Callable[[str], None]] = {
            "uci": lambda _: self._handshake("uci"),
            "ugi": lambda _: self._handshake("ugi"),
            "ucinewgame": self._new_game,
            "uginewgame": self._new_game,
            "debug": lambda _: None,
            "setoption": self._setoption,
            "position": self._position,
            "go": self._go,
            "solve": self._solve,
            "probe": lambda _: self.send(
                format_probe(controller.engine.endgames, controller.board)
            ),
            "book": lambda _: self.send(
                *map(format_book_move, controller.engine.book_moves(controller.board)), "bookok"
            ),
            "query": self._query,
            "moves": lambda _: self.send(" ".join(["moves", *controller.board.legal_moves])),
            "fen": lambda _: self.send(f"fen {controller.board.fen()}"),
            "d": self._draw,
            "eval": self._eval,
            "help": lambda _: self.send(HELP),
        }

    def command_of(self, line: str) -> str:
        return _split(line)[0]

    def execute(self, line: str) -> None:
        command, rest = _split(line)
        if command not in self._commands:
            raise ProtocolError(f"unknown command {quote(line.split()[0])}; help lists them")
        self._commands[command](rest)

    def refuse(self, line: str, cause: str) -> None:
        command = _split(line)[0]
        self.send(f"info string error: {cause}")
        if command == "position":
            self.controller.refuse_position()
        elif command == "go":
            self.send("bestmove (none)")
        elif command == "solve":
            self.send("solved unknown")
        elif command == "book":
            self.send("bookok")

    def _handshake(self, name: str) -> None:
        self._is_ugi = name == "ugi"
        self.send(
            f"id name Crownhead {__version__}",
            "id author The Crownhead authors",
            *map(format_option, OPTIONS.values()),
            f"{name}ok",
        )

    def _isready(self) -> None:
        self.in_turn("isready", self.controller.engine.open_files)
        self.controller.scheduler.ping(lambda: self.send("readyok"))

    def _new_game(self, _: str) -> None:
        self.controller.engine.new_game()
        # A client starts the clock before it sends the first position.
        self.controller.engine.get_ready()

    def _setoption(self, text: str) -> None:
        keyword, rest = _split(text)
        if keyword != "name" or not rest:
            raise ProtocolError("write setoption name NAME value VALUE")
        name, *value = re.split(r"\svalue(?:\s|$)", rest, maxsplit=1, flags=re.IGNORECASE)
        option = find_option(name.strip())
        if not value:
            raise ProtocolError(f"setoption name {option.name} needs a value")
        self.controller.set_option(option.name, value[0])
        if option.name in ("Hash", "Threads"):
            self.controller.engine.get_ready()

    def _position(self, text: str) -> None:
        words = text.split()
        split = words.index("moves") if "moves" in words else len(words)
        start, moves = words[:split], words[split + 1 :]
        if start == ["startpos"]:
            self.controller.set_position(None, moves)
        elif len(start) > 1 and start[0] == "fen":
            self.controller.set_position(" ".join(start[1:]), moves)
        else:
            raise ProtocolError(
                f"position takes startpos or fen F, then moves M..., not {quote(' '.join(start))}"
            )

    def _go(self, text: str) -> None:
        go = parse_go(text.split())
        if go.perft is not None:
            self._perft(go.perft)
            return
        result = self.controller.think(
            go.limit,
            infinite=go.infinite,
            ponder=go.ponder,
            root_moves=go.searchmoves,
            on_info=self._send_info,
        )
        if result.move is None:
            self.send("bestmove (none)")
            return
        # A UGI runner waits for ever on a `bestmove` of more than two words.
        ponder = f" ponder {result.ponder}" if result.ponder and not self._is_ugi else ""
        self.send(*map(format_info, result.lines), f"bestmove {result.move}{ponder}")

    def _send_info(self, info: Info) -> None:
        self.send(format_info(info))

    def _perft(self, depth: int) -> None:
        total = 0
        for move, leaves in self.controller.divide(depth):
            self.send(f"{move}: {leaves}")
            total += leaves
        self.send(f"nodes {total if depth else 1}")

    def _solve(self, _: str) -> None:
        solution = self.controller.solve(self._send_info)
        if solution is None:
            self.send("solved unknown")
            return
        result = result_of(solution.score)
        move = solution.pv[0] if solution.pv else "(none)"
        self.send(f"solved {result} score {solution.score} move {move}")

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
        self.send(str(board), "", status, f"FEN: {board.fen()}")

    def _eval(self, _: str) -> None:
        board, engine = self.controller.board, self.controller.engine
        rows = {**engine.evaluation_terms(board), "total": engine.evaluate(board)}
        self.send(
            f"Static score for {board.game.player_names[board.turn.value]}, who is to move:",
            *(f"  {name:<16}{value:+6d}" for name, value in rows.items()),
        )
