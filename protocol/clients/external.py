"""Another engine, asked as `Engine` is."""

import math
import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from crownhead import (
    Analysis,
    Board,
    Limit,
    LimitError,
    OptionError,
    PlayResult,
    SearchControl,
)
from crownhead.board import Position, as_board
from crownhead.errors import CrownheadError, quote
from crownhead.games import DEFAULT_GAME
from crownhead.options import parse_integer
from crownhead.protocol.clients.client import (
    HANG_MOVETIME_FACTOR,
    HANG_SECONDS,
    Client,
    Question,
)
from crownhead.protocol.clients.command import (
    CLIENTS,
    Command,
    choose_protocol,
    find_program,
    parse_command,
    start,
)
from crownhead.protocol.clients.errors import EngineError, EngineSetupError
from crownhead.protocol.clients.gtp import GtpClient
from crownhead.protocol.clients.inquiry import Inquiry
from crownhead.results import InfoListener
from crownhead.search.budget import plan
from crownhead.search.turns import Turns


class ExternalEngine:
    """An engine in a process of its own, which starts at once. Close it when done.

    `command` is a text as for `match --engine`, or its words. `timeout` is the seconds after which
    a search has hung. Every failure is an EngineError, and the next call starts the engine anew.
    """

    def __init__(
        self,
        command: str | os.PathLike[str] | Sequence[str],
        protocol: str | None = None,
        options: Mapping[str, object] | None = None,
        *,
        folder: str | None = None,
        timeout: float | None = None,
    ) -> None:
        named = _read_command(command)
        self.protocol = choose_protocol(protocol or named.protocol, named.words)
        self.name = named.name or named.words[0]
        self._words, self._folder, self._timeout = named.words, folder or named.folder, timeout
        self._options = _option_texts(options or {}) | _option_texts(dict(named.options))
        self._turns = Turns()
        self._client: Client | None = None
        with self._running() as client:
            self.name = named.name or client.name or self.name

    def files(self) -> list[Path]:
        """Its program, and the other files that its command or options name."""
        words = [*find_program(self._words, self._folder), *self._options.values()]
        paths = (Path(self._folder or ".", word) for word in words)
        return list(filter(os.path.isfile, paths))

    def configure(self, options: Mapping[str, object] | None = None, **keywords: object) -> None:
        """Set options, by the engine's own names for them."""
        given = _option_texts({**(options or {}), **keywords})
        with self._turns.take(), self._running() as client:
            _set_options(client, given)
            self._options |= given

    def new_game(self) -> None:
        with self._turns.take(), self._running() as client:
            client.new_game()

    def play(
        self,
        board: Position,
        limit: Limit,
        *,
        multipv: int | None = None,
        root_moves: Iterable[str] | None = None,
        control: SearchControl | None = None,
        on_info: InfoListener | None = None,
    ) -> PlayResult:
        """Choose a move as in a game. One that comes with no score has 0, at depth 0."""
        search = self._prepare(board, limit, multipv, root_moves, control, is_analysis=False)
        with self._turns.take():
            return search(on_info)

    def search(
        self,
        board: Position,
        limit: Limit,
        *,
        multipv: int | None = None,
        root_moves: Iterable[str] | None = None,
        control: SearchControl | None = None,
        on_info: InfoListener | None = None,
    ) -> PlayResult:
        """Analyse in this thread, without the engine's book. It must give a score."""
        search = self._prepare(board, limit, multipv, root_moves, control, is_analysis=True)
        with self._turns.take():
            return search(on_info)

    def analyse(
        self,
        board: Position,
        limit: Limit | None = None,
        *,
        multipv: int | None = None,
        root_moves: Iterable[str] | None = None,
    ) -> Analysis:
        """Start `search` in the background, and stream its results."""
        limit, control = limit or Limit(), SearchControl()
        search = self._prepare(board, limit, multipv, root_moves, control, is_analysis=True)
        return Analysis(self._turns.take(control if limit.is_infinite() else None), search, control)

    def close(self) -> None:
        """End the process. The engine can still be used."""
        with self._turns.take():
            if self._client:
                self._client.close()
            self._client = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _running(self) -> Iterator[Client]:
        try:
            if self._client is None:
                self._client = start(self._words, self.protocol, self._folder, self._timeout)
                self._end = weakref.finalize(self, self._client.channel.kill)
                self._is_new = True
                _set_options(self._client, self._options)
            yield self._client
        except BaseException as error:
            # What it would say next cannot be known, even after Ctrl-C.
            if self._client:
                self._end()
            self._client = None
            if isinstance(error, EngineError):
                raise type(error)(f"{self.name} {error}") from None
            raise

    def _prepare(
        self,
        board: Position,
        limit: Limit,
        multipv: int | None,
        root_moves: Iterable[str] | None,
        control: SearchControl | None,
        *,
        is_analysis: bool,
    ) -> Callable[[InfoListener | None], PlayResult]:
        """Check a request now, and return what carries it out."""
        if multipv is not None and multipv < 1:
            raise LimitError(f"multipv must be 1 or more, not {multipv}")
        kind = CLIENTS[self.protocol]
        board = as_board(board, kind.game.name if kind.game else DEFAULT_GAME).copy()
        multipv = multipv or parse_integer(self._options.get("multipv", "")) or 1
        moves = list(dict.fromkeys(map(board.parse_move, root_moves or ())))
        seconds = plan(limit, board.turn, 0).max_seconds
        if kind is GtpClient and (is_analysis or moves or limit.is_infinite()):
            raise LimitError(f"{self.name} can only play for a time: GTP has no scores and no stop")
        if (limit.depth or limit.nodes) and not kind.limits_work:
            raise LimitError(f"{self.name} can be given only a time, and no depth or nodes")
        if clock := limit.clock(board.turn):
            seconds = max(seconds, clock / HANG_MOVETIME_FACTOR)
        usual = HANG_SECONDS + HANG_MOVETIME_FACTOR * seconds if seconds else math.inf
        patience = math.inf if limit.is_infinite() else self._timeout or usual
        question = Question(board, limit, patience, True, is_analysis, control)

        def search(on_info: InfoListener | None) -> PlayResult:
            with self._running() as client:
                self._set_up(client, board, multipv)
                return Inquiry(client, multipv, on_info).answer(question, moves)

        return search

    def _set_up(self, client: Client, board: Board, multipv: int) -> None:
        wanted = client.rule_options(board) | {"MultiPV": str(multipv)}
        changed = {
            name: value
            for name, value in wanted.items()
            if client.value_of(name) not in (None, value)
        }
        if changed:
            _set_options(client, changed)
        if self._is_new:
            client.new_game()
            self._is_new = False


def _read_command(command: str | os.PathLike[str] | Sequence[str]) -> Command:
    if isinstance(command, str):
        named = parse_command(command)
        if named.limits:
            raise LimitError(f"here an engine takes no {next(iter(named.limits))}= of its own")
        return named
    words = (os.fspath(command),) if isinstance(command, os.PathLike) else tuple(map(str, command))
    if not words:
        raise CrownheadError("an engine needs a command")
    return Command(words, choose_protocol(None, words), None, None, (), {})


def _option_texts(options: Mapping[str, object]) -> dict[str, str]:
    texts = {
        name.lower(): str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in options.items()
    }
    for text in map("=".join, texts.items()):
        if not text.isprintable():
            raise OptionError(f"an option is plain text on one line, not {quote(text)}")
    return texts


def _set_options(client: Client, options: Mapping[str, str]) -> None:
    for name, value in options.items():
        if not client.declares(name):
            raise EngineSetupError(f"has no option {quote(name)}")
        client.set_option(name, value)
    client.get_ready()
