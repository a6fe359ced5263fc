import signal
import threading
from random import Random

import pytest

from crownhead import Board, Engine, Limit, SearchControl
from support import connect4 as reference
from support.connect4 import board_after


def assert_solves(engine, board, score):
    """The score is right, and the line is a legal way to a game that ends with that score."""
    solution = engine.solve(board)
    assert solution.score == score, board.fen()
    end = board.copy()
    for move in solution.pv:
        end.push(move)
    winner, (width, height, _) = end.outcome().winner, board.game.settings
    margin = 1 + (width * height - len(end.piece_map())) // 2
    assert score == {None: 0, board.turn: margin}.get(winner, -margin)
    assert board.game.proved_score(board.state.fields(), score).mate() == (
        (len(solution.pv) + 1) // 2 * (1 if score > 0 else -1) if score else None
    )


def late_position(width, height, empty_cells, random):
    """A random game in which nobody has taken a win, and if possible nobody has one to take."""
    while True:
        columns, moves = ("",) * width, []
        while len(moves) < width * height - empty_cells:
            choices = reference.open_columns(columns, height)
            calm = [c for c in choices if not reference.wins(reference.drop(columns, c), c)]
            if not calm:
                break
            column = random.choice(calm)
            columns = reference.drop(columns, column)
            moves.append(str(column + 1))
        else:
            return columns, moves


def striped_position(width, height, random):
    """A large board with a few cells left, on a pattern that holds no line."""
    heights = [height] * width
    while True:
        left = random.randrange(width - 3)
        for _ in range(12):
            column = random.randrange(left, left + 4)
            heights[column] = max(0, heights[column] - 1)
        columns = tuple(
            "".join("XO"[(x // 2 + y) % 2] for y in range(heights[x])) for x in range(width)
        )
        stones = "".join(columns)
        if stones.count("X") - stones.count("O") in (0, 1):
            rows = ("".join(c.ljust(height, "-")[y] for c in columns) for y in range(height))
            return columns, "/".join(list(rows)[::-1])
        heights = [height] * width


@pytest.mark.parametrize(
    ("width", "height"), [(4, 4), (5, 5), (7, 6), (6, 7), (8, 3), (9, 2), (11, 1), (4, 10), (10, 6)]
)
def test_late_positions_have_the_score_of_plain_minimax(width, height):
    engine, random = Engine(hash=1), Random(width * height)
    for _ in range(15):
        columns, moves = late_position(width, height, random.randint(1, 10), random)
        board = board_after(moves, width=width, height=height)
        assert_solves(engine, board, reference.exact_score(columns, height))


@pytest.mark.parametrize(("width", "height"), [(8, 7), (9, 8), (13, 9), (16, 10)])
def test_large_boards_have_the_score_of_plain_minimax(width, height):
    engine, random = Engine(hash=1), Random(width)
    for _ in range(15):
        columns, fen = striped_position(width, height, random)
        assert_solves(engine, Board("connect4", fen), reference.exact_score(columns, height))


@pytest.mark.parametrize(
    ("width", "height", "score"),
    # John Tromp's table: all are drawn but 6x4 and 6x6, which the last stone wins.
    [(w, h, -1 if (w, h) in [(6, 4), (6, 6)] else 0) for w in (4, 5, 6) for h in (4, 5, 6)],
)
def test_empty_boards_have_their_published_values(width, height, score):
    assert_solves(Engine(), Board("connect4", width=width, height=height), score)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("Test_L3_R1", 300),
        ("Test_L2_R1", 300),
        ("Test_L1_R1", 300),
        ("Test_L2_R2", 100),
        ("Test_L1_R2", 10),
        ("Test_L1_R3", 1),
        ("9x5_endgame_L1", 300),
        ("9x5_midgame_L1", 300),
        ("10x6_endgame_L1", 300),
        ("10x6_midgame_L1", 300),
    ],
)
def test_the_public_sets_are_solved(public_data, name, count):
    prefix = name.split("_")[0]
    width, height, first = (7, 6, 1) if prefix == "Test" else (*map(int, prefix.split("x")), 0)
    engine = Engine()
    for line in (public_data / "connect4" / f"{name}.txt").read_text().splitlines()[:count]:
        digits, score = line.split()
        moves = [str(int(digit) + 1 - first) for digit in digits]
        assert_solves(engine, board_after(moves, width=width, height=height), int(score))


def test_a_table_that_overflows_changes_no_score():
    # From Pascal Pons's set L1_R2.
    assert_solves(Engine(hash=1), board_after("2416615552"), 4)


def test_the_table_is_kept_until_a_new_game():
    engine, board = Engine(hash=1), board_after("2531276566711153")
    first = engine.solve(board)
    assert engine.solve(board).nodes < first.nodes
    engine.new_game()
    assert engine.solve(board) == first


def test_a_finished_game_has_its_score_and_no_line():
    assert Engine().solve(board_after("1212121"))[:2] == (-18, ())


def test_a_quick_win_is_found_on_the_largest_board():
    assert_solves(Engine(hash=1), board_after("8899", width=16, height=10), 77)


@pytest.mark.parametrize("limit", [Limit(nodes=1000), Limit(time=0.01)])
def test_a_limit_ends_the_solve_and_leaves_the_table_sound(limit):
    engine, board = Engine(), Board("connect4", width=6, height=6)
    assert engine.solve(board, limit) is None
    assert engine.solve(board).score == -1


def test_another_thread_can_stop_the_solve():
    control = SearchControl()
    threading.Timer(0.02, control.stop).start()
    assert Engine().solve(Board("connect4", width=9, height=8), control=control) is None


def test_ctrl_c_interrupts_the_solve():
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        Engine().solve(Board("connect4", width=8, height=7))


def test_play_is_perfect_once_the_end_is_in_reach():
    # From Pons's set L2_R2: the mover wins with the 39th stone.
    board = board_after("2531276566711153")
    assert Engine().play(board, Limit(nodes=10**6)).score.mate() == 12
