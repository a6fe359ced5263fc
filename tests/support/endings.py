"""Positions with few pieces."""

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
