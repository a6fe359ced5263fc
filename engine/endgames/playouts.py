"""Plays won endings out, with no time to think, against the longest defence."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from time import perf_counter
from typing import TYPE_CHECKING, Literal, NamedTuple

from crownhead.board import DEFAULT_DRAW_PLIES, Board
from crownhead.games.checkers.fen import format_fen

if TYPE_CHECKING:
    from crownhead.endgames.catalogue import Catalogue
    from crownhead.endgames.database import Endgames

LONGEST_WINS = 10
# A larger lead wins by itself.
_MAX_LEAD = 2
_POSITIONS_PER_SLICE = 2000
_DEFENCE_NODES = 2000
_VERDICT_NODES = 30_000_000

Ending = Literal["won", "drawn by rule", "missed", "unsettled"]


class Playout(NamedTuple):
    """A game that is not won is `missed` if its start is proved to win under the game's rules."""

    board: Board
    ending: Ending
    #: Of each of the winner's moves.
    seconds: list[float]


def longest_wins(catalogue: Catalogue, pieces: int) -> list[Board]:
    """The longest stretches of different slices, each with the count at which it is just in time.

    One that is too long for the usual rule has a rule of its own length.
    """
    losses = [loss for m, loss in catalogue.slowest_losses.items() if m.pieces == pieces]
    boards = []
    for plies, fields in sorted(losses, reverse=True)[:LONGEST_WINS]:
        rule = max(plies, DEFAULT_DRAW_PLIES)
        boards.append(Board(f"{format_fen(fields)}:H{rule - plies}", draw_plies=rule))
    return boards


def random_wins(catalogue: Catalogue, pieces: int, count: int, seed: int) -> list[Board]:
    """Won or lost positions, from all the slices alike in which neither side is far ahead."""
    reader, random = catalogue.reader(), Random(seed)
    slices = [
        material
        for material in catalogue.tallies
        if material.pieces == pieces and abs(2 * sum(material[:2]) - pieces) <= _MAX_LEAD
    ]
    samples = (reader.scatter(tuple(material), _POSITIONS_PER_SLICE) for material in slices)
    decided = [wins for sample in samples if (wins := list(filter(reader.wdl, sample)))]
    chosen = random.choices(decided, k=count) if decided else []
    return [Board(format_fen(random.choice(wins))) for wins in chosen]


def play_out(boards: list[Board], winner: Endgames, defender: Endgames) -> Iterator[Playout]:
    """Two instances, so that the winner learns nothing from the defender's searches."""
    for start in boards:
        board, seconds, probe = start.copy(), [], winner.probe(start)
        color = board.turn if probe and probe.result == "win" else board.turn.other
        winner.forget()
        while not (outcome := board.outcome()):
            began = perf_counter()
            if board.turn == color:
                advice = winner.advise(board, seconds=0)
                seconds.append(perf_counter() - began)
            else:
                advice = defender.advise(board, lines=0, nodes=_DEFENCE_NODES)
            if advice is None:
                break
            board.push(advice.verdicts[0].move)
        is_won = outcome is not None and outcome.winner == color
        yield Playout(board, "won" if is_won else _excuse(start, defender), seconds)


def _excuse(start: Board, endgames: Endgames) -> Ending:
    worth = endgames.worth(start, nodes=_VERDICT_NODES)
    if worth is None or worth.result is None:
        return "unsettled"
    return "drawn by rule" if worth.result == "draw" else "missed"
