"""What the clients of all protocols have in common. They trust nothing that an engine says."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, NamedTuple

from crownhead import AmbiguousMoveError, Board, Limit, MoveError, SearchControl
from crownhead.errors import quote
from crownhead.games.base import Game
from crownhead.protocol.clients.channel import MAX_ANSWER_LINES, Channel, Stop, plain
from crownhead.protocol.clients.errors import EngineError, EngineSetupError

START_SECONDS = 20.0
MAX_NAME_LENGTH = 60
# A win in N moves is kept as this less N, beyond any score in centi-men.
MATE_SCORE = 1_000_000
# Where nobody can lose on time, an engine this much too slow is taken to hang. It is generous,
# since some engines keep to a move time only on average.
HANG_SECONDS = 5
HANG_MOVETIME_FACTOR = 10


class Report(NamedTuple):
    """What one line of an engine's says of its search. `score` is the mover's, and no bound.

    The moves of `pv` are as the engine wrote them. `rank` is 1 for the best line.
    """

    score: int | None = None
    depth: int | None = None
    nodes: int | None = None
    pv: Sequence[str] = ()
    rank: int = 1


class Question(NamedTuple):
    """A search, of a board that has a legal move. After `patience` seconds the engine has failed.

    Unless `is_exact`, the limit's time may be kept to on average. An analysis uses no book.
    """

    board: Board
    limit: Limit
    patience: float
    is_exact: bool = False
    is_analysis: bool = False
    control: SearchControl | None = None
    on_report: Callable[[Report], None] | None = None


class Reply(NamedTuple):
    """A legal move. `seconds` is by our clock; the rest is the engine's word, if given.

    `score` is the last exact one for this move, and `depth` and `pv` are where it was found.
    """

    move: str
    seconds: float
    score: int | None = None
    depth: int | None = None
    nodes: int | None = None
    pv: Sequence[str] = ()


class Count(NamedTuple):
    """An engine's perft, with the leaves under each move as it wrote them, if it did."""

    leaves: int
    by_move: Sequence[tuple[str, int]] = ()


class Client(ABC):
    """One engine process, after its handshake. Close it when done.

    Every call raises an EngineError if the engine fails, and the client is then of no more use.
    """

    protocol: ClassVar[str]
    #: The one game that the protocol is for, if so.
    game: ClassVar[type[Game] | None] = None
    #: Whether it has limits of depth and nodes.
    limits_work: ClassVar = True

    def __init__(self, command: Sequence[str], folder: str | None, patience: float) -> None:
        self.name: str | None = None
        #: The options that it declares, by their names in lower case.
        self.defaults: dict[str, str] = {}
        self._patience = patience
        self._given: dict[str, str] = {}
        self._is_book_off = False
        self.channel = self._open(command, folder)
        try:
            self._greet()
        except BaseException:
            self.channel.kill()
            raise

    def _open(self, command: Sequence[str], folder: str | None) -> Channel:
        return Channel(command, folder)

    @abstractmethod
    def _greet(self) -> None: ...

    def _take_name(self, text: str) -> None:
        self.name = plain(" ".join(text.split())[:MAX_NAME_LENGTH]) or None

    def declares(self, option: str) -> bool:
        return option.lower() in self.defaults

    def value_of(self, option: str) -> str | None:
        """As it was last set, or else declared."""
        return self._given.get(option.lower(), self.defaults.get(option.lower()))

    def set_option(self, name: str, value: str) -> None:
        """Raises EngineSetupError if the engine answers with an error."""
        if refusal := self._send_option(name, value):
            raise EngineSetupError(f"refused the option {name}={value}: {refusal}")
        self._given[name.lower()] = value

    @abstractmethod
    def _send_option(self, name: str, value: str) -> str | None:
        """Returns the engine's complaint, if it has one."""

    def get_ready(self) -> None:  # noqa: B027 (most protocols need nothing)
        """Called when options have been set."""

    def _turn_book_off(self, option: str, off: str, *, wanted: bool) -> None:
        """Or put it back as it was."""
        if (wanted or self._is_book_off) and self.declares(option):
            self._send_option(option, off if wanted else str(self.value_of(option)))
            self._is_book_off = wanted

    def rule_options(self, board: Board) -> dict[str, str]:
        """The options that tell it the board's rules. Raises EngineSetupError for another game."""
        if self.game and not isinstance(board.game, self.game):
            raise EngineSetupError(
                f"cannot play {board.game.name}: protocol={self.protocol} is for {self.game.name}"
            )
        rules = {"DrawPlies": board.draw_plies}
        width, height, _ = board.game.settings
        shape = {} if self.game else {"Game": board.game.name, "Width": width, "Height": height}
        return {name: str(value) for name, value in (shape | rules).items()}

    def check_limit(self, limit: Limit) -> str | None:
        """A warning, if it cannot be told the limit as it is. May raise EngineSetupError."""
        return None

    @abstractmethod
    def new_game(self) -> None: ...

    @abstractmethod
    def go(self, question: Question) -> Reply: ...

    def perft(self, board: Board, depth: int, patience: float) -> Count:
        raise EngineSetupError(f"cannot count moves: protocol={self.protocol} has no perft")

    def parse_move(self, text: str, board: Board) -> str:
        """The legal move that the engine means by `text`. Raises a MoveError."""
        return board.parse_move(text)

    def _read_report(self, line: str, board: Board) -> Report | None:
        return None

    def _search(
        self, request: str, answer: str, question: Question, stop: Stop | None = None
    ) -> tuple[str, Sequence[str]]:
        """The answer, and the lines before it, which are parsed only if and when they count."""
        lines: deque[str] = deque(maxlen=MAX_ANSWER_LINES)

        def note(line: str) -> None:
            lines.append(line)
            if question.on_report and (report := self._read_report(line, question.board)):
                question.on_report(report)

        stop = stop or (Stop(question.control) if question.control else None)
        return self.channel.ask(request, answer, question.patience, note, stop=stop), lines

    def _legal_move(self, text: str | None, board: Board) -> str:
        if not text:
            complaint = self.channel.complaint
            raise EngineError(f"gave no move: {complaint}" if complaint else "gave no move")
        try:
            return self.parse_move(text, board)
        except MoveError as error:
            raise EngineError(f"played {quote(text)}: {error}") from None

    def _reply(self, move: str, seconds: float, board: Board, latest: Iterable[str]) -> Reply:
        """`latest` are the search's lines, the last first."""
        score = depth = nodes = None
        pv: Sequence[str] = ()
        for line in latest:
            if (report := self._read_report(line, board)) is None:
                continue
            nodes = report.nodes if nodes is None else nodes
            if report.rank != 1:
                continue
            if score is None and report.score is not None and self._leads(report, move, board):
                score, depth, pv = report.score, None, report.pv
            depth = report.depth if depth is None else depth
            if None not in (score, depth, nodes):
                break
        return Reply(move, seconds, score, depth, nodes, pv)

    def _leads(self, report: Report, move: str, board: Board) -> bool:
        """A line that names no move is about the best one."""
        try:
            return not report.pv or self.parse_move(report.pv[0], board) == move
        except AmbiguousMoveError:
            return move in board.game.notation.readings(report.pv[0], board.legal_moves)
        except MoveError:
            return False

    def close(self) -> None:
        self.channel.close()


def mate_score(moves: int) -> int:
    """Of a win in so many moves; negative for a loss."""
    score = MATE_SCORE - min(abs(moves), MATE_SCORE // 4)
    return score if moves > 0 else -score


def bounded_score(value: float) -> int:
    return round(max(-MATE_SCORE // 2, min(value, MATE_SCORE // 2)))
