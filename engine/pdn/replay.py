"""Checks written moves against the rules, and spells each out in full."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from crownhead.board import Board
from crownhead.errors import CrownheadError, InvalidFenError, InvalidMoveError
from crownhead.games.notation import Notation
from crownhead.pdn.notation import HYPHENS
from crownhead.pdn.raw import PdnError
from crownhead.pdn.record import Line, Node
from crownhead.pdn.syntax import join_comments

if TYPE_CHECKING:
    from crownhead.ext.search.interface import State


class Replay:
    """Replays the lines of one record."""

    def __init__(self, start: Board, notation: Notation) -> None:
        self._game = start.game
        self._notation = notation
        self._start = start.state
        self._first_side = start.state.side()
        # An error in a variation waits, so that the main line is left whole.
        self._errors: list[PdnError] = []

    def main_line(self, written: list[Node], nodes: list[Node]) -> None:
        """Append the moves to `nodes`. Raises PdnError, and then keeps all that is sound."""
        try:
            self._play(written, self._start, 0, nodes)
        finally:
            if self._errors:
                raise self._errors[0]

    def _variation(self, written: Line, state: State, ply: int) -> Line:
        line = Line([], written.comment)
        try:
            if written.setup is not None:
                state, line.setup = self._set_up(written.setup, written.line_number)
            self._play(written.nodes, state, ply, line.nodes)
        except PdnError as error:
            self._errors.append(PdnError(f"in a variation, {error.cause}", error.line, error.move))
        return line

    def _play(self, written: list[Node], state: State, ply: int, nodes: list[Node]) -> None:
        read_move = self._notation.read_move
        # Settling a move may alter what stands after it in `written`, and the loop follows that.
        for index, node in enumerate(written):
            try:
                move = read_move(node.move)
                if not (move.isascii() and state.push(move.encode())):
                    self._separate(written, index, move, state)
                    node = written[index]
                    move = self._settle(written, index, state)
                    state.push(move.encode())
            except CrownheadError as error:
                place = f"move {(ply + self._first_side) // 2 + 1} (ply {ply + 1})"
                cause = _as_written(str(error), node.move)
                raise PdnError(cause, node.line_number, place) from None
            node.move = move
            nodes.append(node)
            if node.variations:
                state.pop()
                lines = [self._variation(line, _after(state), ply) for line in node.variations]
                node.variations = tuple(line for line in lines if line.nodes or line.setup)
                state.push(move.encode())
            if node.setup is not None:
                fen, node.setup = node.setup, None
                state, node.setup = self._set_up(fen, node.line_number)
            ply += 1

    def _set_up(self, fen: str, line_number: int) -> tuple[State, str]:
        try:
            board = Board(self._game, self._notation.read_fen(fen.translate(HYPHENS), None))
        except InvalidFenError as error:
            raise PdnError(f"the set-up cannot be used: {error}", line_number) from None
        return board.state, board.fen(count=True)

    def _separate(self, written: list[Node], index: int, move: str, state: State) -> None:
        """Give a node to each of the moves that are run together here, and to one left unsaid."""
        node, implied = written[index], self._notation.implied_move
        moves = list(self._notation.split_moves(move, state.fields()))
        if len(moves) > 1:
            node.move = moves[-1]
        is_unsaid = self._notation.read_move(moves[0]) != implied
        if implied and is_unsaid and state.moves() == [implied]:
            moves.insert(0, implied)
        written[index:index] = (Node(each, line_number=node.line_number) for each in moves[:-1])

    def _settle(self, written: list[Node], index: int, state: State) -> str:
        """The legal move that is meant by one written loosely, in part or in hops."""
        node, legal = written[index], state.moves()
        move, end = self._join_hops(written, index)
        for hop in written[index + 1 : end]:
            node.comment = join_comments(node.comment, hop.comment)
            node.nags += hop.nags
            node.variations += hop.variations
            node.setup = hop.setup
        del written[index + 1 : end]
        readings = self._notation.readings(move, legal)
        if len(readings) > 1 and node.setup is None:
            reach = [self._reach(_after(state, each), written, index + 1) for each in readings]
            if reach.count(max(reach)) == 1:
                move = readings[reach.index(max(reach))]
        return self._game.match_move(move, legal, state.fields())

    def _join_hops(self, nodes: list[Node], index: int) -> tuple[str, int]:
        notation = self._notation
        move, end = notation.read_move(nodes[index].move), index + 1
        with suppress(InvalidMoveError):
            while end < len(nodes) and nodes[end - 1].setup is None:
                if not (whole := notation.join_hops(move, notation.read_move(nodes[end].move))):
                    break
                move, end = whole, end + 1
        return move, end

    def _reach(self, state: State, nodes: list[Node], index: int) -> int:
        """How far into `nodes` play can go on from `state`, under any reading of the moves."""
        states, readings = [state], self._notation.readings
        while index < len(nodes):
            try:
                move, end = self._join_hops(nodes, index)
                children = [_after(s, m) for s in states for m in readings(move, s.moves())]
            except InvalidMoveError:
                break
            if not children:
                break
            states, index = list({child.key(): child for child in children}.values()), end
            if nodes[end - 1].setup is not None:
                break
        return index


def _as_written(cause: str, move: str) -> str:
    """Put the file's spelling of the move into a message that opens with ours."""
    return re.sub(r"^[0-9]\S*(?= is )", lambda _: move, cause)


def _after(state: State, *moves: str) -> State:
    """A copy, with the moves played."""
    copy = type(state)(state.fields())
    for move in moves:
        copy.push(move.encode())
    return copy
