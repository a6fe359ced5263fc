"""The dialect of Checkers Player, a Tk GUI and match runner."""

from typing import ClassVar

from crownhead import Board, Info, Limit
from crownhead.errors import quote
from crownhead.games.checkers import Checkers
from crownhead.options import OPTIONS, Option, format_value
from crownhead.protocol.server.controller import Controller, ProtocolError
from crownhead.protocol.server.dialect import Dialect, read_count, read_seconds, split_word
from crownhead.protocol.server.streams import Output

# The GUI reads 32 bytes every 10 ms, so whatever is said before the move delays it.
QUIET_SECONDS = 0.5
PV_MOVES = 8

_TYPES = {"check": "bool", "spin": "int", "combo": "string"}
# A name or a value is at most 10 characters, which leaves no room for paths. The client has no
# clock or pondering, shows one line, and insists on its own draw rule.
PARAMETERS = {
    name.replace("BookVariety", "Variety"): OPTIONS[name]
    for name in (
        *("Hash", "Threads", "OwnBook", "BookVariety", "EgdbPieces"),
        *("Level", "Seed", "Algorithm", "Evaluation"),
    )
}


def parse_limit(words: list[str]) -> Limit:
    """From the arguments of GO. Raises ProtocolError."""
    values = dict(zip(words, [*words[1:], ""], strict=False))
    return Limit(
        time=read_seconds("maxtime", values["maxtime"]) if "maxtime" in values else None,
        depth=read_count("maxdepth", values["maxdepth"]) if "maxdepth" in values else None,
    )


def format_info(info: Info) -> str:
    return (
        f"INFO nodes {info.nodes} depth {info.depth} eval {int(info.score)} "
        f"time {info.time:.3f} pv {' '.join(info.pv[:PV_MOVES])}"
    )


def is_over(board: Board) -> bool:
    """As the client counts. It wants no move once a game is drawn, and gives up if we disagree."""
    state = board.state
    if state.occurrences() == 3 and board == board.root():
        # It leaves the start of the game out of its repetitions.
        return state.reversible_plies() >= board.draw_plies
    return board.is_game_over()


class CheckersPlayer(Dialect):
    game = Checkers
    greeting = ("READY",)
    position_commands = ("NEWGAME", "MOVE")
    empty_answers: ClassVar = {"GO": "BESTMOVE none"}

    def __init__(self, controller: Controller, output: Output) -> None:
        super().__init__(controller, output)
        self.interruptions = {"STOP": controller.scheduler.stop, "QUIT": controller.scheduler.quit}
        self.commands = {
            "INIT": lambda _: controller.get_ready(),
            "NEWGAME": self._new_game,
            "MOVE": lambda move: controller.board.push(move),
            "GO": self._go,
            "GETNAME": lambda _: self.send("NAME Crownhead"),
            "GETPARAMETERS": lambda _: self.send(" ".join(["PARAMETERS", *PARAMETERS])),
            "GETPARAMETER": self._get_parameter,
            "SETPARAMETER": self._set_parameter,
        }

    def unknown(self, word: str) -> None:
        raise ProtocolError(f"unknown command {quote(word)}")

    def _new_game(self, text: str) -> None:
        words = text.split()
        fen = words.pop(0) if words and words[0][0].isalpha() else None
        self.controller.engine.new_game()
        self.controller.set_position(fen, words)

    def _go(self, text: str) -> None:
        board, words = self.controller.board, text.split()
        move = None
        if not is_over(board):
            result = self.controller.think(parse_limit(words), on_info=self._send_info)
            self._send_info(result.info, is_last=True)
            move = result.move
        if move and "dontplaymove" not in words:
            board.push(move)
        self.send(f"BESTMOVE {move or 'none'}")

    def _send_info(self, info: Info, *, is_last: bool = False) -> None:
        # The protocol cannot say that a score is only a bound.
        if (is_last or info.time >= QUIET_SECONDS) and not info.lowerbound:
            self.send(format_info(info))

    def _get_parameter(self, text: str) -> None:
        option = _parameter(name := split_word(text)[0])
        value = format_value(self.controller.engine.options[option.name])
        self.send(f"PARAMETER {name} {_TYPES[option.type]} {value}")

    def _set_parameter(self, text: str) -> None:
        name, value = split_word(text)
        self.controller.set_option(_parameter(name).name, value)


def _parameter(name: str) -> Option:
    if name not in PARAMETERS:
        raise ProtocolError(
            f"no parameter is called {quote(name)}; there are {', '.join(PARAMETERS)}"
        )
    return PARAMETERS[name]
