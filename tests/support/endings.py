"""Positions with few pieces."""

import functools
import math

from crownhead import Board
from crownhead.endgames.building import Build, Crew
from crownhead.endgames.material import endings_up_to

CREW = Crew(memory=4 * 10**9)


def build(pieces, folder):
    Build(endings_up_to(pieces), folder, CREW).run()


def fen_of(material, squares, turn="B"):
    """Black has the material's first men and kings. None if a man would stand crowned."""
    men, kings, other_men, _ = material
    black, white = squares[: men + kings], squares[men + kings :]
    if any(s > 28 for s in black[:men]) or any(s < 5 for s in white[:other_men]):
        return None

    def listed(side, men):
        return ",".join(f"{'K' * (index >= men)}{square}" for index, square in enumerate(side))

    return f"{turn}:W{listed(white, other_men)}:B{listed(black, men)}"


def random_board(material, random):
    while True:
        squares = random.sample(range(1, 33), sum(material))
        if fen := fen_of(material, squares, random.choice("BW")):
            return Board(fen)


def repeating_board(endgames, material, random):
    """A short win whose best line has been played some way and taken back, twice or nearly so."""
    while True:
        board = random_board(material, random)
        if not 5 <= (plies := endgames.probe(board).plies or 0) <= 9:
            continue
        line = endgames.advise(board).verdicts[0].line[: random.choice([2, 2, 4])]
        pairs = [line[first : first + 2] for first in range(0, len(line), 2)]
        back = ["-".join(reversed(move.split("-"))) for pair in reversed(pairs) for move in pair]
        moves = ([*line, *back] * 2)[: 4 * len(line) - random.randrange(3)]
        for ply, move in enumerate(moves):
            if move not in board.legal_moves or board.outcome():
                break
            board.push(move)
            if ply == 0:  # so that the first position does not come a third time
                board = Board(board.fen())
        else:
            board.draw_plies = board.state.reversible_plies() + plies + random.randrange(3)
            if not board.outcome():
                return board


class Oracle:
    """Minimax over the position, the count and the history, with `Board` as the only referee.

    `probe` only orders the moves, and cuts off lines that would not win even if no rule drew them.
    After progress no earlier position can come again, and the count alone tells lines apart.
    """

    def __init__(self, probe):
        self.probe = functools.cache(lambda fen: probe(Board(fen)))
        self.wins_afresh = functools.cache(
            lambda fen, rule, *aim: self._search(Board(fen, draw_plies=rule), *aim, afresh=True)
        )

    def wins(self, board, winner, within=math.inf, afresh=False):
        if outcome := board.outcome():
            return outcome.winner == winner
        result, plies = self.probe(board.fen())
        if result != ("win" if board.turn == winner else "loss") or plies > within:
            return False
        if afresh or not board.state.reversible_plies():
            return self.wins_afresh(board.fen(count=True), board.draw_plies, winner, within)
        return self._search(board, winner, within, afresh)

    def wins_after(self, board, move, winner, within=math.inf, afresh=False):
        board.push(move)
        wins = self.wins(board, winner, within - 1, afresh)
        board.pop()
        return wins

    def result_of(self, board, move):
        for winner, result in ((board.turn, "win"), (board.turn.other, "loss")):
            if self.wins_after(board, move, winner):
                return result
        return "draw"

    def _search(self, board, winner, within, afresh):
        def plies_after(move):
            board.push(move)
            plies = self.probe(board.fen()).plies
            board.pop()
            return plies or 0

        moves = sorted(board.legal_moves, key=plies_after, reverse=board.turn != winner)
        combine = any if board.turn == winner else all
        return combine(self.wins_after(board, move, winner, within, afresh) for move in moves)
