import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from crownhead import Board, Engine, Limit, SearchControl
from crownhead.endgames import Endgames, Probe, Worth
from crownhead.endgames.worth import PROOF_NODES
from support.endings import Oracle, random_board, repeating_board

THIRD_POSITION = "B:WK14,K22:B5,K13,K21"
DRAWN_BY_THE_COUNT = "B:WK13,K28:BK19,K20,K32:H62"
# Under a tight rule its outcome rests on stretches far ahead.
HARD_TO_SETTLE = "B:WK1,K13:B5,16,18"
MATERIALS = [(0, 2, 0, 1), (0, 2, 1, 0), (0, 3, 0, 1), (1, 1, 0, 1)]
INSTANT = Limit(time=1e-6)


def played(fen, moves, **rules):
    board = Board(fen, **rules)
    for move in moves.split():
        board.push(move)
    return board


def compare_with_oracle(endgames, engine, oracle, board, seen):
    truths = {move: oracle.result_of(board, move) for move in board.legal_moves}
    winners = {"win": board.turn, "loss": board.turn.other}
    for limit in (INSTANT, Limit(nodes=1)):
        engine.new_game()
        for line in engine.search(board, limit, multipv=99).lines:
            move, claimed = line.pv[0], "win" if line.score > 0 else "loss"
            assert truths[move] == claimed or not line.score.is_proved(), (board, move)
            assert line.score.is_proved() or limit is INSTANT or truths[move] == "draw"
            if line.score.is_mate():
                within = 2 * abs(line.score.mate()) - (claimed == "win")
                assert oracle.wins_after(board, move, winners[claimed], within), (board, move)
    worths = endgames.worth_of_moves(board)
    assert {move: worth.result for move, worth in worths.items()} == truths, board
    worth = endgames.worth(board)
    assert worth.result == next(r for r in ("win", "draw", "loss") if r in truths.values())
    assert not worth.plies or oracle.wins(board, winners[worth.result], worth.plies), board
    unrepeated = Board(board.fen(count=True), draw_plies=board.draw_plies)
    seen["by repetition"] += endgames.worth_of_moves(unrepeated) != worths
    seen["by rule"] += worth.is_drawn_by_rule
    seen["longer than the rule"] += (worth.plies or 0) > board.draw_plies


def test_claims_under_a_tight_rule_agree_with_plain_minimax(shipped):
    random, engine, oracle, seen = Random(1), Engine(hash=1), Oracle(shipped.probe), Counter()
    for _ in range(60):
        rule, start = random.randint(2, 6), random_board(random.choice(MATERIALS), random)
        board = Board(f"{start.fen()}:H{random.randrange(rule)}", draw_plies=rule)
        if board.legal_moves:
            compare_with_oracle(shipped, engine, oracle, board, seen)
    assert seen["by rule"]
    assert seen["longer than the rule"]


def test_claims_after_repetitions_agree_with_plain_minimax(shipped):
    random, engine, oracle, seen = Random(2), Engine(hash=1), Oracle(shipped.probe), Counter()
    for _ in range(25):
        board = repeating_board(shipped, (0, 2, 0, 1), random)
        compare_with_oracle(shipped, engine, oracle, board, seen)
    assert seen["by repetition"] > 5


@pytest.mark.parametrize("limit", [INSTANT, Limit(time=0.01), Limit(depth=1)])
def test_a_game_that_the_count_draws_is_not_called_won_at_any_limit(limit):
    info = Engine(hash=1).search(Board(DRAWN_BY_THE_COUNT), limit).info
    assert info.score == 0


def test_each_line_has_the_score_of_its_own_move():
    board = Board("B:WK1,K2:BK9,K10,K11:H76")
    lines = Engine(hash=1).search(board, Limit(depth=6), multipv=3).lines
    assert (lines[0].pv[0], [str(line.score) for line in lines]) == (
        "11-8",
        ["mate 8", "cp 0", "cp 0"],
    )


def test_a_later_stretch_that_is_too_long_draws(shipped):
    # The man is crowned at once, and then two kings need more than ten plies to catch one.
    board = Board("B:WK1:B27,K28", draw_plies=10)
    assert shipped.worth(board) == Worth("draw", None, shipped.probe(board))
    assert shipped.probe(board).result == "win"


def test_a_win_longer_than_the_rule_is_mate_if_it_makes_progress(shipped):
    assert shipped.worth(Board(THIRD_POSITION)) == Worth("win", 113, Probe("win", 113))


def test_with_no_time_a_win_longer_than_the_rule_still_has_its_length():
    assert Endgames().worth(Board(THIRD_POSITION), seconds=0)[:2] == ("win", 113)
    assert Engine(hash=1).search(Board(THIRD_POSITION), INSTANT).score.mate() == 57


@pytest.mark.parametrize(("draw_plies", "plies"), [(39, 81), (38, None)])
def test_the_longest_stretch_of_a_shortest_win_is_exact(shipped, draw_plies, plies):
    """With a ply less the win needs a detour."""
    board = Board("B:WK13,21:BK10,K29", draw_plies=draw_plies)
    assert shipped.worth(board) == Worth("win", plies, Probe("win", 81))


def test_when_the_budget_runs_out_nothing_is_claimed():
    stopped = SearchControl()
    stopped.stop()
    worth = Endgames().worth(Board(HARD_TO_SETTLE, draw_plies=30), control=stopped)
    assert worth == Worth(None, None, Probe("win", 139))


def test_repetitions_while_the_game_was_drawn_cost_a_win_no_proof():
    board = played("W:WK11,17:BK1,K28", "11-16 28-24 16-11 24-28 11-7")
    assert Endgames().worth(board, seconds=0)[:2] == ("win", 59)


def test_a_search_with_no_limit_goes_on_until_it_knows(monkeypatch):
    monkeypatch.setitem(PROOF_NODES, True, 500)
    board, scores = Board("B:WK5,14:B27,K30,K32", draw_plies=12), []
    Engine(hash=1).search(board, Limit(), on_info=lambda info: scores.append(info.score))
    assert scores[0] > 0 == scores[-1]


@pytest.mark.parametrize(
    "board",
    [
        Board("B:WK32:BK1,K2:H80"),
        played("B:WK32:BK1,K2", "1-5 32-27 5-1 27-32 1-5 32-27 5-1 27-32"),
    ],
)
def test_a_game_that_is_drawn_already_has_no_winner(shipped, board):
    assert shipped.worth(board).is_drawn_by_rule
    assert {worth.result for worth in shipped.worth_of_moves(board).values()} == {"draw"}
    assert Engine(hash=1).search(board, Limit(depth=1)).score == 0


def test_a_capture_into_the_databases_is_answered_under_the_rule():
    endgames, fen = Endgames(max_pieces=3), "B:W18,K32:BK1,K14"
    assert endgames.worth(Board(fen)) is None
    assert endgames.worth_of_moves(Board(fen))["14x23"].result == "win"
    assert endgames.worth_of_moves(Board(fen, draw_plies=4))["14x23"].is_drawn_by_rule


def test_a_missing_file_is_not_taken_for_a_draw(alone):
    for path in alone.glob("0m2k-0m1k.*"):
        path.unlink()
    assert Endgames(alone).worth(Board("B:WK1:B27,K28", draw_plies=30)).result is None


@pytest.mark.parametrize(("draw_plies", "is_proved"), [(80, True), (0, True), (10, False)])
def test_the_search_claims_a_database_win_only_where_no_rule_can_draw_it(draw_plies, is_proved):
    board, heard = Board("B:W8,K31:BK5,K21,26,K28", draw_plies=draw_plies), []
    result = Engine(hash=1).search(board, Limit(depth=6), on_info=heard.append)
    assert result.score > 9000
    assert result.score.is_proved() == any(info.score.is_proved() for info in heard) == is_proved
    assert (result.info.wdl.wins == 1000) == is_proved


@pytest.mark.skipif(sys.platform != "linux", reason="other systems give a thread more")
def test_a_deep_proof_fits_a_small_stack():
    """Under a tight rule the proof of a long win runs through many stretches."""
    script = """if True:
        import threading
        from crownhead import Board
        from crownhead.endgames import Endgames
        endgames, board = Endgames(), Board("B:WK1,K13:B5,16,18", draw_plies=30)
        def prove():
            endgames.address(4)
            print(endgames.worth(board, nodes=300_000).probe)
        threading.stack_size(88 << 10)
        threading.Thread(target=prove).start()
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "win in 139 plies\n")


def test_with_files_missing_what_is_claimed_is_true(shipped, alone):
    random, oracle, claims = Random(3), Oracle(shipped.probe), 0
    for name in ("0m2k-0m1k.wdl", "0m2k-1m0k.dtm", "0m3k-0m1k.dtm"):
        (alone / name).unlink()
    engine = Engine(hash=1, egdb_path=str(alone))
    for _ in range(40):
        board = random_board(random.choice(MATERIALS), random)
        board.draw_plies = random.randint(3, 5)
        for move, worth in engine.endgames.worth_of_moves(board).items():
            assert not worth or worth.result in (None, oracle.result_of(board, move)), (board, move)
        if (score := engine.search(board, Limit(depth=4)).score).is_proved():
            assert oracle.wins(board, board.turn if score > 0 else board.turn.other), board
            claims += 1
    assert claims
