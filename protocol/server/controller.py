"""What every dialect drives: an engine, the position, and searches that can be interrupted."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from crownhead import Board, CrownheadError, Engine, Limit, Move, MoveError, PlayResult
from crownhead.board import MAX_PERFT_DEPTH
from crownhead.games.base import Solution
from crownhead.protocol.server.scheduler import Scheduler
from crownhead.results import InfoListener


class ProtocolError(CrownheadError):
    """A line cannot be read or obeyed."""


class Controller:
    """Use it from `Dialect.execute`. From `Dialect.interrupt`, use only its `scheduler`."""

    def __init__(self) -> None:
        self._unheard: list[str] = []
        self._on_problem: Callable[[str], None] = self._unheard.append
        self.engine = Engine(on_problem=lambda problem: self._on_problem(problem))
        self.scheduler = Scheduler()
        self._board: Board | None = self.engine.new_board()

    @property
    def board(self) -> Board:
        """The position, which a dialect may push moves on. Raises ProtocolError if refused."""
        if self._board is None:
            raise ProtocolError("the last position was refused; send a good one first")
        return self._board

    def report_problems_to(self, listener: Callable[[str], None]) -> None:
        """For a dialect that can tell its user of a damaged file. It hears of earlier ones too."""
        self._on_problem = listener
        while self._unheard:
            listener(self._unheard.pop(0))

    def refuse_position(self) -> None:
        """Have no position until a good one comes: a move for another is worse than none."""
        self._board = None

    def set_position(self, fen: str | None = None, moves: Iterable[str] = ()) -> None:
        """From the start, if `fen` is None. Raises a CrownheadError, and then has no position."""
        self.refuse_position()
        board = self.engine.new_board(fen)
        try:
            for move in moves:
                board.push(move)
        except MoveError as error:
            raise type(error)(f"move {board.ply() + 1} of the list: {error}") from None
        self._board = board
        self.engine.get_ready(board)

    def set_option(self, name: str, value: object) -> None:
        """Raises OptionError. An option that changes the game also sets up its first position."""
        game = self.engine.new_board().game
        self.engine.configure({name: value})
        start = self.engine.new_board()
        if (start.game.name, start.game.start_fen) != (game.name, game.start_fen):
            self._board = start
        elif self._board is not None:
            self._board.draw_plies = start.draw_plies

    def think(
        self,
        limit: Limit,
        *,
        infinite: bool = False,
        ponder: bool = False,
        multipv: int | None = None,
        root_moves: Sequence[str] | None = None,
        on_info: InfoListener | None = None,
    ) -> PlayResult:
        """Search the position. If infinite or pondering, this returns only when told to."""
        board = self.board
        infinite = infinite or (limit.is_infinite() and not ponder)
        search = self.engine.search if infinite else self.engine.play
        is_endless = infinite or limit.is_infinite()
        with self.scheduler.searching(infinite=is_endless, ponder=ponder) as control:
            result = search(
                board,
                limit,
                multipv=multipv,
                root_moves=root_moves,
                control=control,
                on_info=on_info,
            )
            control.hold(until_stopped=is_endless)
        return result

    def solve(self, on_info: InfoListener | None = None) -> Solution | None:
        """The position's exact value, or None if it is stopped first."""
        board = self.board
        # Without a solver the search may never find a proof, so the end of input stops it.
        with self.scheduler.searching(infinite=not self.engine.can_solve(board)) as control:
            return self.engine.solve(board, control=control, on_info=on_info)

    def divide(self, depth: int) -> Iterator[tuple[Move, int]]:
        """The perft count under each move. Raises ProtocolError if it is stopped."""
        board = self.board.copy()
        if depth > MAX_PERFT_DEPTH:
            raise ProtocolError(f"perft depth must be at most {MAX_PERFT_DEPTH}, not {depth}")
        # Scripts follow a count with `isready` to find its end.
        with self.scheduler.searching(answers_pings=False) as control:

            def poll() -> None:
                if control.stopped:
                    raise ProtocolError("perft was stopped before its end")

            for move in board.legal_moves if depth else ():
                board.push(move)
                yield move, board.perft(depth - 1, poll=poll)
                board.pop()
