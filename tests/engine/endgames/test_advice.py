from random import Random

import pytest

from crownhead import Board, Engine, Limit, Termination
from crownhead.endgames import Endgames
from crownhead.search.control import SearchControl
from support.endings import random_board

FIRST_POSITION = "W:WK19,K23:B12,K28"
THIRD_POSITION = "B:WK14,K22:B5,K13,K21"
THREE_KINGS_AGAINST_TWO = "W:WK5,K13,K17:BK1,K6"
PAYNES_DRAW = "W:WK22,K26:B13,K14,K15"
TWO_KINGS_AGAINST_ONE = "B:WK32:BK1,K2"


def best(endgames, board):
    return endgames.advise(board).verdicts[0]


def play_out(board, first, second):
    while not board.outcome():
        board.push(best(second if board.ply() % 2 else first, board).move)
    return board.outcome()


@pytest.mark.parametrize("fen", [FIRST_POSITION, THIRD_POSITION, THREE_KINGS_AGAINST_TWO])
def test_a_standard_position_is_won_against_best_defence(shipped, fen):
    board = Board(fen)
    winner, plies = board.turn, shipped.probe(board).plies
    assert play_out(board, shipped, shipped) == (Termination.NO_MOVES, winner)
    assert board.ply() == plies


def test_the_line_of_a_win_runs_to_the_end_of_the_game(shipped):
    board = Board(FIRST_POSITION)
    verdict = best(shipped, board)
    for move in verdict.line:
        board.push(move)
    assert board.result() == "0-1"
    assert verdict.score.mate() == (len(verdict.line) + 1) // 2


def test_with_no_time_the_move_is_still_the_best(shipped):
    board = Board(THIRD_POSITION)
    hurried = shipped.advise(board, seconds=0).verdicts[0]
    assert (hurried.plies, len(hurried.line)) == (shipped.probe(board).plies, 2)


def losing_replies(endgames, board, move):
    board = board.copy()
    board.push(move)
    return sum(probe.result == "loss" for probe in endgames.probe_moves(board).values())


def test_a_draw_leaves_the_opponent_the_most_ways_to_go_wrong(shipped):
    random, choices = Random(3), 0
    while choices < 20:
        board = random_board((1, 1, 1, 1), random)
        if shipped.probe(board).result == "draw":
            draws = [m for m, probe in shipped.probe_moves(board).items() if probe.result == "draw"]
            traps = {move: losing_replies(shipped, board, move) for move in draws}
            assert traps[best(shipped, board).move] == max(traps.values())
            choices += len(set(traps.values())) > 1


def test_a_draw_has_a_drawn_line_and_favours_the_side_that_presses(shipped):
    board = Board(PAYNES_DRAW)
    verdict = best(shipped, board)
    assert -50 <= verdict.score < 0
    assert len(verdict.line) >= 6
    for move in verdict.line:
        board.push(move)
        assert shipped.probe(board).result == "draw"


def test_only_the_given_moves_are_ranked(shipped):
    advice = shipped.advise(Board(FIRST_POSITION), ["19-24", "19-15"], lines=2)
    assert [(v.move, v.result, v.line[0]) for v in advice.verdicts] == [
        ("19-15", "win", "19-15"),
        ("19-24", "loss", "19-24"),
    ]


def test_a_win_too_slow_for_the_no_progress_rule_scores_as_a_draw(shipped):
    plies = shipped.probe(Board(TWO_KINGS_AGAINST_ONE)).plies
    in_time, too_late = (Board(TWO_KINGS_AGAINST_ONE, draw_plies=n) for n in (plies, plies - 1))
    assert best(shipped, in_time).score.is_mate()
    verdict = best(shipped, too_late)
    assert (verdict.result, verdict.score) == ("win", 0)


def test_under_a_tight_rule_a_slower_win_makes_progress_even_with_no_time(shipped):
    random, detours = Random(4), 0
    for _ in range(60):
        board = random_board((1, 1, 0, 1), random)
        board.draw_plies = 12
        score = best(shipped, board).score if board.legal_moves else None
        if score and score > 0 and not score.is_mate():
            detours += 1
            while not board.ply() or board.state.reversible_plies():
                assert not board.outcome(), board.root()
                shipped.forget()
                board.push(shipped.advise(board, seconds=0).verdicts[0].move)
    assert detours


def test_a_lost_side_takes_a_third_repetition(shipped):
    board = Board(TWO_KINGS_AGAINST_ONE)
    for move in ["1-5", "32-27", "5-1", "27-32", "1-5", "32-27", "5-1"]:
        board.push(move)
    verdict = best(shipped, board)
    assert (verdict.move, verdict.result, verdict.score) == ("27-32", "loss", 0)


@pytest.mark.parametrize("fen", [FIRST_POSITION, TWO_KINGS_AGAINST_ONE])
def test_results_alone_win_against_best_defence(shipped, fen, alone):
    for path in alone.glob("*.dtm"):
        path.unlink()
    results_alone, board = Endgames(alone), Board(fen)
    winner = board.turn
    assert results_alone.probe(board) == ("win", None)
    assert play_out(board, results_alone, shipped) == (Termination.NO_MOVES, winner)


@pytest.mark.parametrize("draw_plies", [32, 33])
def test_results_alone_know_when_the_rule_draws(alone, draw_plies):
    for path in alone.glob("*.dtm"):
        path.unlink()
    verdict = best(Endgames(alone), Board("B:WK10:BK2,K9", draw_plies=draw_plies))
    assert verdict.score.is_proved() == (draw_plies == 33)


def test_a_win_is_played_though_another_move_leads_to_a_missing_file(alone):
    for path in alone.glob("0m2k-0m1k.*"):
        path.unlink()
    advice = Endgames(alone).advise(Board("B:WK17:B27,K18"))
    assert advice.verdicts[0].result == "win"
    assert not {"27-31", "27-32"} & {verdict.move for verdict in advice.verdicts}


def test_lines_share_a_depth_and_none_scores_more_than_the_one_before():
    engine, random = Engine(hash=1), Random(6)
    for _ in range(60):
        lines = engine.search(random_board((1, 1, 1, 1), random), Limit(nodes=1), multipv=9).lines
        scores = [line.score for line in lines]
        assert scores == sorted(scores, reverse=True)
        assert len({line.depth for line in lines}) == 1


def test_with_no_time_a_win_that_lets_the_reply_repeat_is_a_draw():
    board = Board(TWO_KINGS_AGAINST_ONE)
    for move in ["1-5", "32-28", "5-1", "28-32", "1-5", "32-27", "5-1", "27-31", "2-6", "31-27"]:
        board.push(move)
    stopped = SearchControl()
    stopped.stop()
    # After 6-2, 27-32 brings the first position for the third time.
    assert Endgames().worth_of_moves(board, control=stopped)["6-2"].is_drawn_by_rule
