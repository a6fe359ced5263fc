"""Playing for a win: contempt, and graded database draws."""

import random

import pytest

from crownhead import BLACK, Board, Engine, Limit
from crownhead.endgames import Endgames
from crownhead.games.checkers import kernel
from crownhead.openings import two_move

LIMIT = Limit(nodes=2000)
ONE_PLY = dict.fromkeys(["nodes", "target_seconds", "max_seconds", "algorithm", "draw_plies"], 0)
ONE_PLY |= {"depth": 1, "multipv": 1, "textbook_table": False}


def quiet_positions(pieces, count):
    """Level ones, from quick games."""
    chance, engine, found = random.Random(1), Engine(hash=1, own_book=False), []
    while len(found) < count:
        board = Board()
        for _ in range(4):
            board.push(chance.choice(board.legal_moves))
        while len(board.piece_map()) > pieces and not board.is_game_over():
            board.push(engine.search(board, Limit(depth=3)).move)
        is_open = not board.is_game_over() and board.state.is_quiet()
        if is_open and abs(engine.search(board, Limit(depth=6)).score) < 60:
            found.append(Board(board.fen()))
    return found


def end_of(board, line):
    board = board.copy()
    for move in line:
        board.push(move)
    return board


@pytest.fixture(scope="module")
def middle_games():
    return quiet_positions(18, 60)


def played(boards, **options):
    engine = Engine(hash=1, own_book=False, **options)
    return [engine.play(board, LIMIT) for board in boards]


def test_contempt_keeps_pieces_on():
    def pieces_after_30_plies(contempt):
        engine, counts = Engine(hash=1, own_book=False, keep_pieces=contempt), []
        for opening in two_move():
            board = opening.board()
            while board.ply() < 30 and not board.is_game_over():
                board.push(engine.play(board, Limit(nodes=500)).move)
            counts.append(len(board.piece_map()))
        return sum(counts) / len(counts)

    assert pieces_after_30_plies(50) > pieces_after_30_plies(0) + 0.5


def test_reported_scores_leave_the_contempt_out(middle_games):
    plain, pressed = (played(middle_games, keep_pieces=contempt) for contempt in (0, 40))
    gaps = [ours.score - true.score for ours, true in zip(pressed, plain, strict=True)]
    assert abs(sum(gaps) / len(gaps)) < 4


@pytest.mark.parametrize(
    "ask",
    [
        lambda engine, board: engine.search(board, LIMIT),
        lambda engine, board: engine.play(board, Limit(depth=8)),
        lambda engine, board: engine.play(board, LIMIT, multipv=2),
    ],
)
def test_analysis_has_no_contempt(ask, middle_games):
    plain, proud = (ask(Engine(hash=1, keep_pieces=size), middle_games[0]).info for size in (0, 50))
    assert (plain.score, plain.pv, plain.nodes) == (proud.score, proud.pv, proud.nodes)


def test_play_leaves_no_contempt_in_the_table_for_analysis(middle_games):
    gaps = []
    for board in middle_games[:20]:
        engine = Engine(hash=1, own_book=False, keep_pieces=50)
        before = engine.search(board, Limit(depth=5)).score
        engine.new_game()
        engine.play(board, Limit(nodes=20_000))
        gaps.append(engine.search(board, Limit(depth=5)).score - before)
    assert abs(sum(gaps) / len(gaps)) < 3


def test_a_new_contempt_starts_from_an_empty_table(middle_games):
    board, engine = middle_games[0], Engine(hash=1, own_book=False, keep_pieces=50)
    engine.play(board, Limit(nodes=20_000))
    engine.configure(keep_pieces=0)
    changed, fresh = engine.play(board, LIMIT).info, played([board], keep_pieces=0)[0].info
    assert (changed.depth, changed.score, changed.pv) == (fresh.depth, fresh.score, fresh.pv)


def test_a_database_draw_counts_by_its_looks_and_never_below_zero():
    endgames, chance, searcher = Endgames(), random.Random(1), kernel.Searcher(1, 1)
    plain, pressing = kernel.Evaluator(), kernel.Evaluator()
    pressing.use_tablebase(endgames.address())
    pressing.press(BLACK.value, 0)
    grades = {}
    while len(grades) < 60:
        a, b, c, d, e = chance.sample(range(5, 29), 5)
        board = Board(chance.choice([f"B:W{a},K{b}:BK{c},{d},{e}", f"B:W{a},K{b},{c}:BK{d},{e}"]))
        end = end_of(board, moves := board.legal_moves[:1])
        if moves and is_calm(end) and endgames.probe(end).result == "draw":
            searcher.prepare(board.state, pressing, moves, bytearray(2), **ONE_PLY)
            searcher.run(None, False)
            grades[-plain.score(end.state)] = grade = searcher.lines()[0][2]
            assert pressing.unpressed(end.state, grade) == 0
    assert [grades[looks] for looks in sorted(grades)] == sorted(grades.values())
    assert {grade for looks, grade in grades.items() if looks <= 0} == {0}
    assert 10 < max(grades.values()) <= 20


def is_calm(board):
    turned = Board("BW"[board.turn.other.value] + board.fen()[1:])
    return board.state.is_quiet() and turned.state.is_quiet()
