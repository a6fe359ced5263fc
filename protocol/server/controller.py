"""What every dialect drives: an engine, the position, and searches that can be interrupted."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from crownhead import Board, CrownheadError, Engine, Info, Limit, Move, MoveError, PlayResult
from crownhead.board import MAX_PERFT_DEPTH
from crownhead.games.base import Solution
from crownhead.limit import MAX_COUNT, MAX_DEPTH
from crownhead.protocol.server.scheduler import Scheduler
from crownhead.results import InfoListener

if TYPE_CHECKING:
    from crownhead.proofs.proof import FindingListener

# Where the databases say whether there is a mate, a search only chooses among equal moves.
KNOWN_ENDING_DEPTH = 8
# After the end of input, so that a script that is piped in gets its easy proofs.
PROOF_GRACE_SECONDS = 10


class ProtocolError(CrownheadError):
    """A line cannot be read or obeyed."""


@contextmanager
def numbering_moves(board: Board) -> Iterator[None]:
    """While a list of moves is played on `board`: makes an error say which move it is about."""
    first = board.ply()
    try:
        yield
    except MoveError as error:
        raise type(error)(f"move {board.ply() - first + 1} of the list: {error}") from None


class Controller:
    """Use it from `Dialect.execute`. From `Dialect.interrupt`, use only its `scheduler`."""

    #: Hears of each damaged file. The dialect sets it.
    on_problem: Callable[[str], None]

    def __init__(self) -> None:
        self.engine = Engine(on_problem=lambda problem: self.on_problem(problem))
        self.scheduler = Scheduler()
        #: The options that the user has set, which no dialect's default may undo.
        self.given_options: set[str] = set()
        self._board: Board | None = self.engine.new_board()

    @property
    def board(self) -> Board:
        """The position, which a dialect may push moves on. Raises ProtocolError if refused."""
        if self._board is None:
            raise ProtocolError("the last position was refused; send a good one first")
        return self._board

    def refuse_position(self) -> None:
        """Have no position until a good one comes: a move for another is worse than none."""
        self._board = None

    def set_position(
        self,
        fen: str | None = None,
        moves: Iterable[str] = (),
        push: Callable[[Board, str], None] = Board.push,
    ) -> None:
        """From the start, if `fen` is None. Raises a CrownheadError, and then has no position."""
        self.refuse_position()
        board = self.engine.new_board(fen)
        with numbering_moves(board):
            for move in moves:
                push(board, move)
        self._board = board
        self.get_ready()

    def get_ready(self) -> None:
        """Do now the setting up that a search would pay for out of its clock."""
        self.engine.get_ready(self._board)

    def set_option(self, name: str, value: object) -> None:
        """Raises OptionError. An option that changes the game also sets up its first position."""
        game = self.engine.new_board().game
        self.engine.configure({name: value})
        self.given_options.add(name)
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
        root_moves: Sequence[str] | None = None,
        on_info: InfoListener | None = None,
    ) -> PlayResult:
        """Search the position. If infinite or pondering, this returns only when told to."""
        board = self.board
        infinite = infinite or (limit.is_infinite() and not ponder)
        search = self.engine.search if infinite else self.engine.play
        is_endless = infinite or limit.is_infinite()
        with self.scheduler.searching(infinite=is_endless, ponder=ponder) as control:
            result = search(board, limit, root_moves=root_moves, control=control, on_info=on_info)
            control.hold(until_stopped=is_endless)
        return result

    def find_mate(
        self,
        moves: int,
        limit: Limit,
        *,
        ponder: bool,
        root_moves: Sequence[str] | None,
        on_info: InfoListener,
    ) -> PlayResult:
        """Search until a mate in so many moves is found or ruled out, or until the limit."""
        board, engine = self.board, self.engine
        probe = engine.endgames.probe(board)
        is_known = probe is not None and (probe.result != "win" or probe.plies is not None)
        depth = min(KNOWN_ENDING_DEPTH if is_known else 2 * moves, limit.depth or MAX_DEPTH)
        # Under a limit of nodes a textbook search deepens too, and so finds the shortest mate.
        limit = replace(limit, depth=depth, nodes=limit.nodes or MAX_COUNT)
        usual = engine.options["Algorithm"]
        with self.scheduler.searching(ponder=ponder) as control:

            def stop_at_mate(info: Info) -> None:
                on_info(info)
                if info.multipv == 1 and info.score.is_mate() and not control.pondering:
                    control.stop()

            # The usual search prunes, and ends a line where it enters the databases.
            engine.configure(Algorithm="best" if is_known else "negascout")
            try:
                result = engine.search(
                    board, limit, root_moves=root_moves, control=control, on_info=stop_at_mate
                )
            finally:
                engine.configure(Algorithm=usual)
            control.hold(until_stopped=False)
        return result

    def solve(
        self, limit: Limit, on_info: InfoListener, on_progress: FindingListener
    ) -> Solution | None:
        """The position's exact value, or None if the limit or a stop comes first."""
        board, engine = self.board, self.engine
        # Without a solver there may never be an answer, so the end of input stops it.
        is_endless = limit.is_infinite() and not engine.can_solve(board)
        grace = PROOF_GRACE_SECONDS if engine.can_prove(board) else 0
        with self.scheduler.searching(infinite=is_endless, grace=grace) as control:
            return engine.solve(
                board, limit, control=control, on_info=on_info, on_progress=on_progress
            )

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
