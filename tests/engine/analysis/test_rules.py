"""A position is judged in its own game, under repetition and the no-progress rule."""

from random import Random

import pytest

from crownhead import Board, Engine, Limit
from crownhead.analysis import analyse_game, analyse_position
from crownhead.pdn import Record
from support.analyses import RULED_DRAW, loses_within, record_of, wins_within

DEPTH = Limit(depth=6)
FIRST_POSITION = "W:WK19,K23:B12,K28"
# Beyond the databases, and hopeless for White.
SEVEN_KINGS = "W:WK32:BK1,K2,K3,K4,K7,K8"
SHUFFLE = "32-28 1-5 28-32 5-1 "


@pytest.fixture
def engine():
    return Engine(hash=1, evaluation="classic")


def board_after(fen, moves, **rules):
    board = Board(fen, **rules)
    for move in moves.split():
        board.push(move)
    return board


def results(position):
    return {candidate.result for candidate in position.moves}


@pytest.mark.parametrize("fen", [f"{FIRST_POSITION}:H78", "B:WK32:BK1,K2,K3,K4,K7,K8:H79"])
def test_a_win_that_cannot_come_in_time_is_a_draw(engine, fen):
    position = analyse_position(engine, Board(fen), DEPTH)
    assert (position.fen, position.result, position.score) == (fen, "draw", 0)
    assert "win" not in results(position)


def test_a_position_that_a_rule_has_drawn_has_no_best_move(engine):
    for board in (Board(f"{FIRST_POSITION}:H80"), board_after(SEVEN_KINGS, SHUFFLE * 2)):
        position = analyse_position(engine, board, DEPTH)
        assert (position.result, position.best) == ("draw", None)


@pytest.mark.parametrize(("draw_plies", "result"), [(2, "draw"), (80, "win"), (0, "win")])
def test_the_rule_is_the_boards_or_for_a_record_the_engines(engine, draw_plies, result):
    board = Board(FIRST_POSITION, draw_plies=draw_plies)
    assert analyse_position(engine, board, DEPTH).result == result
    engine.configure(draw_plies=draw_plies)
    assert analyse_game(engine, Record(fen=FIRST_POSITION), DEPTH)[0].result == result


def test_no_move_is_blamed_once_every_move_draws(engine):
    positions = analyse_game(engine, record_of(RULED_DRAW), DEPTH)
    assert (len(positions[-1].moves), results(positions[-1])) == (9, {"draw"})
    assert [p.verdict for p in positions[::2] if p.verdict.is_error] == []
    assert positions[-1].fen.endswith(":H79")


def test_the_move_that_lets_the_win_run_out_of_time_is_blamed(engine):
    engine.configure(draw_plies=7)
    record = record_of('[FEN "W:WK10,K19:BK4"] 19-23 4-8 23-27 8-4 27-31 4-8 31-27 1/2-1/2')
    start = Board(record.fen, draw_plies=7)
    assert wins_within(start, 9)
    assert not loses_within(board_after(record.fen, "19-23 4-8 23-27", draw_plies=7), 9)
    positions = analyse_game(engine, record, DEPTH)
    [blamed] = [p for p in positions if p.verdict.is_error]
    assert (blamed.result, blamed.played.result, blamed.turn) == ("win", "draw", start.turn)


@pytest.mark.parametrize("seed", range(6))
def test_every_claim_agrees_with_trying_everything(engine, seed):
    """Two kings against one, with moves often taken back so that positions come again."""
    random, board = Random(seed), Board("W:WK10,K19:BK4", draw_plies=10)
    while not board.is_game_over():
        back = ["-".join(move.split("-")[::-1]) for move in board.move_stack[-2:-1]]
        moves = [move for move in back if move in board.legal_moves and random.random() < 0.7]
        board.push(random.choice(moves or board.legal_moves))
    engine.configure(draw_plies=10)
    positions = analyse_game(engine, Record.from_board(board), DEPTH)
    for position in reversed(positions):
        board.pop()
        if board.state.reversible_plies() < board.ply():
            continue
        for candidate in position.moves:
            board.push(candidate.move)
            plies = 11 - board.ply()
            truth = "win" if loses_within(board, plies) else "draw"
            if candidate.result == "loss" and board.turn is not positions[0].turn:
                truth = "loss"  # White gives a king away, and the rest is too long to try
            elif wins_within(board, plies):
                truth = "loss"
            assert candidate.result == truth, (board.move_stack, candidate)
            if (mate := candidate.score.mate() or 0) > 0:
                assert loses_within(board, 2 * mate - 2), (board.move_stack, candidate)
            board.pop()


@pytest.mark.parametrize("fen", [FIRST_POSITION, "W:WK14,K19,K22,K27,K31,K32:BK1"])
def test_a_player_who_marks_time_in_a_won_ending_is_not_blamed(engine, fen):
    moves = (
        "23-27 28-32 27-23 32-28 23-27" if fen == FIRST_POSITION else "32-28 1-5 28-32 5-1 32-28"
    )
    positions = analyse_game(engine, record_of(f'[FEN "{fen}"] {moves} *'), DEPTH)
    assert not any(position.verdict.is_error for position in positions[::2])


def test_the_move_that_allows_a_third_repetition_is_the_blunder(engine):
    fen, moves = "B:WK32:BK1,K2,K3,K4,K7,K8", "1-5 32-28 5-1 28-32 " * 2
    positions = analyse_game(engine, record_of(f'[FEN "{fen}"] {moves} 1/2-1/2'), DEPTH)
    assert [place for place, p in enumerate(positions) if p.verdict.is_error] == [6]
    board = board_after(fen, moves)
    board.pop()
    saved = analyse_position(engine, board, DEPTH)
    assert (saved.best.move, saved.best.result, saved.fen) == ("28-32", "draw", board.fen())


@pytest.mark.parametrize(
    ("result", "is_blunder"), [("1/2-1/2", True), ("*", False), ("1-0", False)]
)
def test_a_third_repetition_costs_the_win_only_if_it_ended_the_game(engine, result, is_blunder):
    record = record_of(f'[FEN "{SEVEN_KINGS}"] {SHUFFLE * 2} {result}')
    assert (analyse_game(engine, record, DEPTH)[-1].verdict == "blunder") == is_blunder


@pytest.mark.parametrize(
    "text",
    [
        f'[FEN "{FIRST_POSITION}:H78"] 23-27 28-32 19-23 *',
        f'[FEN "{FIRST_POSITION}:H78"] 23-27 28-32 0-1',
        f'[FEN "{FIRST_POSITION}"] {"23-27 28-32 27-23 32-28 " * 3} 1/2-1/2',
    ],
    ids=["past the count", "won at the count", "past a third repetition"],
)
def test_a_rule_that_the_record_passes_by_does_not_apply(engine, text):
    positions = analyse_game(engine, record_of(text), DEPTH)
    assert {position.result for position in positions[::2]} == {"win"}
    assert not any(position.verdict.is_error for position in positions[::2])


def test_a_win_beyond_a_capture_is_claimed_only_if_it_comes_in_time(engine):
    # After 22-18 and an exchange White has First Position, which takes far more than four plies.
    fen = "W:WK19,K23,22,26:B12,K28,14"
    assert analyse_position(engine, Board(fen), DEPTH).result == "win"
    hurried = analyse_position(engine, Board(fen, draw_plies=4), Limit(depth=3))
    assert (hurried.result, hurried.best.describe()) == (None, "win or draw")


def test_a_search_that_is_cut_short_proves_no_loss(engine):
    board, engine = Board("B:WK6,14,16,27:B12,K19,22"), Engine(hash=1)
    assert not analyse_position(engine, board, Limit(depth=14)).score.is_proved()
    for nodes in range(60, 160, 10):
        for played in board.legal_moves:
            assert analyse_position(engine, board, Limit(nodes=nodes), played).result != "loss"


def test_a_margin_is_not_carried_back_past_replies_that_are_unsolved(engine):
    random, board = Random(1), Board("othello")
    while not board.is_game_over():
        board.push(random.choice(board.legal_moves))
    positions = analyse_game(engine, Record.from_board(board), Limit(depth=4))
    exact = 0
    for position in reversed(positions[-12:]):
        if position.played.exact is not None:
            exact += 1
            assert position.played.exact == -engine.solve(board).score
        board.pop()
    assert exact >= 4
