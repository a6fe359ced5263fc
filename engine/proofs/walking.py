"""What strategies and the databases say of a position, and the lines of play that they give."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from crownhead.board import Board
from crownhead.move import Move
from crownhead.proofs.bounds import Bounds
from crownhead.proofs.strategy import Strategy

if TYPE_CHECKING:
    from crownhead.endgames import Endgames
    from crownhead.search.control import SearchControl

# How much of a proof is counted after each reply, to find the one that resists longest.
MAX_REACH = 100


def children(board: Board) -> Iterator[tuple[Move, Board]]:
    for move in board.legal_moves:
        yield move, after(board, move)


def after(board: Board, move: Move) -> Board:
    child = board.copy()
    child.push(move)
    return child


def ending(board: Board, endgames: Endgames) -> Bounds | None:
    """The result, where the game is over or the databases answer."""
    if not board.legal_moves:
        return Bounds("loss", "loss")
    probe = endgames.probe(board)
    return probe and Bounds(probe.result, probe.result)


def given_move(strategies: Sequence[Strategy], board: Board) -> Move | None:
    return next(filter(None, (strategy.move(board) for strategy in strategies)), None)


def bounds_at(strategies: Sequence[Strategy], board: Board, endgames: Endgames) -> Bounds:
    bounds = Bounds()
    for strategy in strategies:
        if covers(strategy, board, endgames):
            bounds = bounds.narrowed(strategy.claim.bounds(board.turn))
    return ending(board, endgames) or bounds


def covers(strategy: Strategy, board: Board, endgames: Endgames) -> bool:
    """Whether the strategy's claim stands in this position."""
    if end := ending(board, endgames):
        return end.narrowed(strategy.claim.bounds(board.turn)) == end
    if board.turn is strategy.claim.side:
        return bool(strategy.move(board))
    return all(covers(strategy, child, endgames) for _, child in children(board))


def bounds_of_moves(
    strategies: Sequence[Strategy], board: Board, endgames: Endgames
) -> dict[Move, Bounds]:
    given = given_move(strategies, board)
    ordered = sorted(children(board), key=lambda child: child[0] != given)
    return {move: bounds_at(strategies, child, endgames).opposite() for move, child in ordered}


def main_line(
    strategies: Sequence[Strategy],
    board: Board,
    endgames: Endgames,
    choose_reply: Callable[[Board], Move],
) -> list[Move]:
    board, line = board.copy(), list[Move]()
    while not ending(board, endgames) and not (line and board.state.occurrences() > 1):
        if not any(covers(strategy, board, endgames) for strategy in strategies):
            break
        line.append(given_move(strategies, board) or choose_reply(board))
        board.push(line[-1])
    return line


def longest_resistance(strategies: Sequence[Strategy], board: Board) -> Move:
    def reach(start: Board) -> int:
        queue, seen = [start], set[str]()
        for position in queue:
            is_wanted = len(seen) < MAX_REACH and position.fen() not in seen
            if is_wanted and (move := given_move(strategies, position)):
                seen.add(position.fen())
                queue += (child for _, child in children(after(position, move)))
        return len(seen)

    return max(children(board), key=lambda child: reach(child[1]))[0]


def progresses_in_time(
    strategy: Strategy, board: Board, endgames: Endgames, control: SearchControl
) -> bool:
    """Whether a win comes to a capture or a man's move before this game's rules can draw it."""
    # For each position that is safe, the most plies without progress that it is safe with.
    safe: dict[str, int] = {}

    def is_safe(position: Board) -> bool:
        plies = position.state.reversible_plies()
        if not plies or safe.get(position.fen(), 0) >= plies or not position.legal_moves:
            return True
        if position.is_game_over() or control.stopped:
            return False
        if position.turn is strategy.claim.side and (move := strategy.move(position)):
            holds = is_safe(after(position, move))
        else:
            is_open = position.turn is not strategy.claim.side and not endgames.probe(position)
            holds = is_open and all(is_safe(child) for _, child in children(position))
        safe[position.fen()] = plies
        return holds

    return is_safe(board)
