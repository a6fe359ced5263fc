"""Positions with few pieces."""

import functools
import math

from crownhead import Board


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


def shuffled_board(material, random, draw_plies, plies):
    """A game with a count, whose kings go to and fro, so that some positions have come twice."""
    while True:
        count = random.randrange(max(draw_plies - plies, 1))
        board = Board(f"{random_board(material, random).fen()}:H{count}", draw_plies=draw_plies)
        while board.ply() < plies and not board.outcome():
            back = ["-".join(reversed(move.split("-"))) for move in board.move_stack[-2:-1]]
            goes_back = back and back[0] in board.legal_moves and random.random() < 0.9
            board.push(back[0] if goes_back else random.choice(board.legal_moves))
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
