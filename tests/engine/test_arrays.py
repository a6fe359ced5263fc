import threading
from random import Random
from zlib import crc32

import pytest

from crownhead import Board, Engine, IllegalMoveError, InvalidFenError, InvalidMoveError
from crownhead.endgames import Endgames

np = pytest.importorskip("numpy")

from crownhead import arrays  # noqa: E402
from crownhead.apps.bench import arrays as benchmark  # noqa: E402

# Two routes to one square, a king's circuit, the longest jump, and ended games.
ODD = ["B:W14,15,22,23:B10,11", "W:WK10:B14,15,22,23", "B:W9,10,11,17,18,19,25,26,27:BK5", "B:W5"]


@pytest.fixture(scope="module")
def boards():
    random, found = Random(1), [*map(Board, ODD), *(Board(fen).mirror() for fen in ODD)]
    for _ in range(6):
        board = Board()
        while board.legal_moves and board.ply() < 120:
            board.push(random.choice(board.legal_moves))
            found.append(Board(board.fen()))
    return found


def test_every_form_of_a_position_leads_back_to_it(boards):
    rows = arrays.positions(boards)
    fens = [board.fen() for board in boards]
    planes = arrays.planes(rows)
    strided = np.asfortranarray(rows.astype(">i8"))
    for form in (fens, np.array(fens), iter(boards), planes, planes.astype(np.float32), strided):
        assert np.array_equal(arrays.positions(form), rows)
    assert arrays.boards(rows) == boards


def test_planes_look_like_the_diagram():
    [planes] = arrays.planes("W:W21,K29:B1,K8")
    assert np.argwhere(planes[:4]).tolist() == [[0, 0, 1], [1, 1, 6], [2, 5, 0], [3, 7, 0]]
    assert planes[4].all()


def test_the_mask_has_the_legal_moves_and_each_plays_as_on_a_board(boards):
    places, indices = np.nonzero(arrays.legal_mask(boards))
    moves = [arrays.MOVES[index] for index in indices]
    assert sorted(zip(places, moves, strict=True)) == sorted(
        (place, move) for place, board in enumerate(boards) for move in board.legal_moves
    )
    assert np.array_equal(arrays.move_indices(moves), indices)
    children = arrays.boards(arrays.play(arrays.positions(boards)[places], indices))
    for place, move, child in zip(places, moves, children, strict=True):
        (board := boards[place].copy()).push(move)
        assert board == child


def test_stepping_every_move_gives_the_published_perft():
    rows = arrays.positions(Board())
    for _ in range(6):
        places, indices = np.nonzero(arrays.legal_mask(rows))
        rows = arrays.play(rows[places], indices)
    assert len(rows) == 36_768


def test_the_indices_never_change():
    """Users' networks are trained on them."""
    assert len(set(arrays.MOVES)) == len(arrays.MOVES) == 1426
    assert crc32(" ".join(arrays.MOVES).encode()) == 0x8529C957


def test_a_mirror_has_the_mirrored_moves(boards):
    mirrored = arrays.mirror(boards)
    assert arrays.boards(mirrored) == [board.mirror() for board in boards]
    masks = arrays.legal_mask(mirrored)[:, arrays.MIRRORED_MOVES]
    assert np.array_equal(masks, arrays.legal_mask(boards))


@pytest.mark.parametrize("evaluation", ["learned", "classic"])
def test_scores_are_the_engines(boards, evaluation):
    scores = arrays.evaluate(boards, Engine(evaluation=evaluation))
    assert scores.tolist() == list(map(Engine(evaluation=evaluation).evaluate, boards))


def test_results_are_the_databases(boards):
    endgames, random = Endgames(max_pieces=4), np.random.default_rng(1)
    endings = [benchmark.random_endings(150, pieces, random) for pieces in (2, 3, 4, 5)]
    given = boards[:50] + arrays.boards(np.concatenate(endings))
    values = {"win": 1, "draw": 0, "loss": -1}
    expected = [values[probe.result] if (probe := endgames.probe(b)) else np.nan for b in given]
    assert np.array_equal(arrays.probe(given, endgames), expected, equal_nan=True)
    assert {1, 0, -1} < set(expected)


def test_threads_may_share_an_engine_through_more_than_one_chunk(boards):
    rows, scores, found = np.tile(arrays.positions(boards), (200, 1)), arrays.evaluate(boards), []
    assert len(rows) > 1 << 16
    threads = [threading.Thread(target=lambda: found.append(arrays.evaluate(rows))) for _ in "ab"]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert np.array_equal(found, [np.tile(scores, 200)] * 2)


def test_no_positions_give_no_answers():
    functions = arrays.planes, arrays.mirror, arrays.legal_mask, arrays.evaluate, arrays.probe
    assert [len(function([])) for function in functions] == [0] * 5
    assert len(arrays.play(arrays.planes([]), [])) == 0


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ([16, 16, 0, 0], "two pieces"),
        ([16, 32, 64, 0], "neither colour"),
        ([16, 1, 0, 0], "crowning row"),
        ([2**13 - 1, 0, 0, 0], "more than 12"),
        ([16, 32, 0, 2], "side to move"),
        ([-1, 32, 0, 0], "not a uint32"),
    ],
)
def test_a_row_that_cannot_stand_is_named(row, cause):
    with pytest.raises(InvalidFenError, match=f"position 1 .*{cause}"):
        arrays.evaluate(np.array([[16, 32, 0, 0], row]))


@pytest.mark.parametrize(
    ("place", "value"), [((0, 0, 0), 1), ((1, 0, 1), 1), ((4, 3, 3), 1), ((0, 0, 1), 2)]
)
def test_so_are_planes(place, value):
    planes = arrays.planes(Board())
    planes[0][place] = value
    with pytest.raises(InvalidFenError, match="position 0"):
        arrays.positions(planes)


def test_other_mistakes_are_refused():
    for given in (np.zeros(4, int), np.zeros((1, 4)), [Board("othello")], [5]):
        with pytest.raises(InvalidFenError):
            arrays.positions(given)
    with pytest.raises(IllegalMoveError, match="position 1"):
        arrays.play([Board(), Board()], [*arrays.move_indices("11-15"), 10**6])
    with pytest.raises(InvalidMoveError):
        arrays.play([Board()], [0, 1])
    with pytest.raises(InvalidMoveError, match="every landing square"):
        arrays.move_indices(["10x26"])


def test_the_benchmark_times_each_function():
    names = [line.partition(":")[0] for line in benchmark.measure(Engine(egdb_pieces=4), 200)]
    assert names == ["evaluate", "probe 4 pieces", "planes", "legal mask"]
