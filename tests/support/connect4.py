"""Connect-4 on plain lists, as a check on the bitboards."""

from functools import cache

from crownhead import Board


def board_after(moves, **size):
    board = Board("connect4", **size)
    for move in moves:
        board.push(move)
    return board


def wins(columns, column):
    """Whether the top stone of `column` stands in a line of four."""
    row = len(columns[column]) - 1

    def run(right, up):
        x, y = column + right, row + up
        length = 0
        while 0 <= x < len(columns) and 0 <= y < len(columns[x]):
            if columns[x][y] != columns[column][row]:
                break
            x, y, length = x + right, y + up, length + 1
        return length

    return any(run(x, y) + run(-x, -y) >= 3 for x, y in [(0, 1), (1, 0), (1, 1), (1, -1)])


def drop(columns, column):
    stone = "XO"[sum(map(len, columns)) % 2]
    return (*columns[:column], columns[column] + stone, *columns[column + 1 :])


def open_columns(columns, height):
    return [column for column, stones in enumerate(columns) if len(stones) < height]


@cache
def exact_score(columns, height):
    """Plain minimax, in the solver's unit."""
    children = {column: drop(columns, column) for column in open_columns(columns, height)}
    if any(wins(child, column) for column, child in children.items()):
        return (len(columns) * height + 1 - sum(map(len, columns))) // 2
    return max((-exact_score(child, height) for child in children.values()), default=0)
