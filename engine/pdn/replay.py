"""Checks written moves against the rules, and spells each out in full."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from crownhead.board import Board
from crownhead.errors import CrownheadError, InvalidFenError, InvalidMoveError
from crownhead.games.notation import Notation
from crownhead.pdn.notation import HYPHENS
from crownhead.pdn.raw import PdnError
from crownhead.pdn.record import Line, Node
from crownhead.pdn.syntax import WrittenLine, join_comments

if TYPE_CHECKING:
    from crownhead.ext.search.interface import State


class Replay:
    """Replays the lines of one record."""

    def __init__(self, start: Board, notation: Notation) -> None:
        self._game = start.game
        self._notation = notation
        self._start = start.state
        self._first_side = start.state.side()
        self._branches: list[tuple[Node, tuple[int, ...], int]] = []

    def main_line(self, written: WrittenLine, nodes: list[Node]) -> None:
        """Append the moves to `nodes`. Raises PdnError, and then keeps all that is sound."""
        try:
            self._play(written, self._start, 0, nodes)
        finally:
            # Variations come last, so that an error in one leaves the main line whole.
            self._play_variations()

    def _play_variations(self) -> None:
        errors = []
        while self._branches:
            node, fields, ply = self._branches.pop()
            lines = []
            for written in node.variations:
                assert isinstance(written, WrittenLine)
                line = Line([], written.comment)
                try:
                    state = self._game.kernel.State(fields)
                    if written.setup is not None:
                        state, line.setup = self._set_up(written.setup, written.line_number)
                    self._play(written, state, ply, line.nodes)
                except PdnError as error:
                    error.cause = f"in a variation, {error.cause}"
                    errors.append(error)
                if line.nodes or line.setup:
                    lines.append(line)
            node.variations = tuple(lines)
        if errors:
            raise min(errors, key=lambda error: error.line)

    def _play(self, written: WrittenLine, state: State, ply: int, nodes: list[Node]) -> None:
        read_move = self._notation.read_move
        index = 0
        while index < len(written.nodes):
            node, line_number = written.nodes[index], written.line_numbers[index]
            index += 1
            try:
                move = read_move(node.move)
                if not (move.isascii() and state.push(move.encode())):
                    if self._fill_in(written, index - 1, move, state):
                        index -= 1
                        continue
                    move, index = self._work_out(state, written.nodes, index - 1)
                    move = self._game.match_move(move, state.moves(), state.fields())
                    state.push(move.encode())
            except CrownheadError as error:
                place = f"move {(ply + self._first_side) // 2 + 1} (ply {ply + 1})"
                raise PdnError(_as_written(str(error), node.move), line_number, place) from None
            node.move = move
            nodes.append(node)
            if node.variations:
                state.pop()
                self._branches.append((node, state.fields(), ply))
                state.push(move.encode())
            if node.setup is not None:
                fen, node.setup = node.setup, None
                state, node.setup = self._set_up(fen, line_number)
            ply += 1

    def _set_up(self, fen: str, line_number: int) -> tuple[State, str]:
        try:
            board = Board(self._game, self._notation.read_fen(fen.translate(HYPHENS), None))
        except InvalidFenError as error:
            raise PdnError(f"the set-up cannot be used: {error}", line_number) from None
        return board.state, board.fen(count=True)

    def _fill_in(self, written: WrittenLine, index: int, move: str, state: State) -> bool:
        """Give a node to each of the moves that are run together here, or to one left unsaid."""
        *earlier, last = self._notation.split_moves(move, state.fields())
        implied = self._notation.implied_move
        if earlier:
            written.nodes[index].move = last
        elif implied and state.moves() == [implied]:
            earlier = [implied]
        written.nodes[index:index] = map(Node, earlier)
        written.line_numbers[index:index] = [written.line_numbers[index]] * len(earlier)
        return bool(earlier)

    def _work_out(self, state: State, nodes: list[Node], index: int) -> tuple[str, int]:
        """The move that one written in part or in hops means, and where the next move stands."""
        move, end = self._join_hops(nodes, index)
        node = nodes[index]
        for hop in nodes[index + 1 : end]:
            node.comment = join_comments(node.comment, hop.comment)
            node.nags += hop.nags
            node.variations += hop.variations
            node.setup = hop.setup
        readings = self._notation.readings(move, state.moves())
        if len(readings) > 1 and node.setup is None:
            reach = [self._reach(_after(state, reading), nodes, end) for reading in readings]
            if reach.count(max(reach)) == 1:
                move = readings[reach.index(max(reach))]
        return move, end

    def _join_hops(self, nodes: Sequence[Node], index: int) -> tuple[str, int]:
        notation = self._notation
        move, end = notation.read_move(nodes[index].move), index + 1
        with suppress(InvalidMoveError):
            while end < len(nodes) and nodes[end - 1].setup is None:
                if not (whole := notation.join_hops(move, notation.read_move(nodes[end].move))):
                    break
                move, end = whole, end + 1
        return move, end

    def _reach(self, state: State, nodes: Sequence[Node], index: int) -> int:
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


def _after(state: State, move: str) -> State:
    child = type(state)(state.fields())
    child.push(move.encode())
    return child
