"""The deciding move, balloted moves and the mark for a move that is hard to find."""

from itertools import pairwise
from random import Random

import pytest

from crownhead import Board, Engine, Limit, pdn
from crownhead.analysis import (
    Candidate,
    PositionAnalysis,
    analyse_game,
    analyse_position,
    deciding_move,
    describe_decision,
)
from crownhead.analysis.decision import with_decision
from crownhead.analysis.findings import Findings
from crownhead.analysis.games import Inquiry, balloted_plies, judge_for
from crownhead.analysis.verdicts import verdict_for
from crownhead.move import Color
from crownhead.score import Score
from support.analyses import record_of


def game_of(*chances, result="*"):
    """From Black's chances at the start, and after each move."""
    positions = []
    for ply, pair in enumerate(pairwise(chances)):
        best, played = (
            Candidate("", Score(0), None, (), chances=1 - value if ply % 2 else value)
            for value in pair
        )
        cost = round(best.chances - played.chances, 2)
        assert cost >= 0
        position = PositionAnalysis("", Color(ply % 2), Score(0), None, best, played, cost=cost)
        positions.append(position._replace(verdict=verdict_for(cost)))
    return with_decision(positions, result)


@pytest.mark.parametrize(
    ("chances", "result", "place"),
    [
        ((0.5, 0.5, 0.5), "1/2-1/2", None),
        ((0.5, 0.05, 0.05, 0.01), "0-1", 0),
        ((0.5, 0.05, 0.5, 0.02), "0-1", 2),
        ((0.5, 0.05, 0.5, 0.5), "1/2-1/2", 1),
        ((0.5, 0.22, 0.5, 0.5), "1/2-1/2", None),
        ((0.5, 0.26, 0.26, 0.22, 0.22, 0.01), "0-1", 0),
        ((0.5, 0.3, 0.3), "0-1", 0),
        ((0.5, 0.3, 0.3), "*", None),
        ((0.5, 0.48, 0.5), "0-1", None),
        ((0.02, 0.01, 0.01), "0-1", None),
    ],
    ids=[
        *("no error", "the loser's first", "the last change", "a win let slip", "a passing lead"),
        *("the largest of several slips", "resigned", "unfinished", "lost on time", "always lost"),
    ],
)
def test_the_last_change_of_the_likely_result_decides(chances, result, place):
    positions = game_of(*chances, result=result)
    assert deciding_move(positions) == place
    assert [at for at, p in enumerate(positions) if p.decisive] == [place] * (place is not None)
    if place is not None:
        assert positions[place].verdict.is_serious
        assert not any(position.verdict.is_serious for position in positions[place + 1 :])
        assert "(an estimate)" in describe_decision(positions[place])


@pytest.mark.parametrize("seed", range(8))
def test_in_an_ending_it_is_the_last_that_the_databases_blame(seed):
    engine, random, board = Engine(hash=1), Random(seed), Board("B:WK29,K32:BK1,K4")
    changes = []
    while board.ply() < 24 and not board.is_game_over():
        move, before = random.choice(board.legal_moves), engine.endgames.probe(board).result
        if (after := engine.endgames.probe_moves(board)[move].result) != before:
            changes.append((board.ply(), before, after))
        board.push(move)
    positions = analyse_game(engine, pdn.Record.from_board(board), Limit(depth=2))
    decisive = [(at, *p.change) for at, p in enumerate(positions) if p.decisive]
    assert decisive == changes[-1:]
    assert all("(proved)" in describe_decision(positions[place]) for place, *_ in decisive)


def test_just_beyond_the_databases_the_prover_settles_it_unasked():
    engine, heard = Engine(hash=1, egdb_pieces=4), []
    record = record_of('[FEN "B:W19,20,K23:B12,K14,K17"] 17-22 23-27 14-10 27-23 22-17 19-15 10x26')
    positions = analyse_game(engine, record, Limit(depth=2), on_progress=lambda *n: heard.append(n))
    assert (deciding_move(positions), positions[5].is_proved) == (5, True)
    truth = Engine(hash=1).endgames.probe_moves(positions[5].fen)
    assert positions[5].change == (truth[positions[5].best.move].result, truth["19-15"].result)
    # The prover is not spent on the moves before it.
    assert positions[0].result is None
    assert [done for done, _ in heard] == list(range(1, heard[-1][1] + 1))


def test_a_proof_takes_the_blame_from_a_move_that_only_looked_bad():
    record = record_of('[FEN "W:W19,20,K23:B12,K14,K22"] 23-27 14-10 27-23 *')
    inquiry = Inquiry(record, 80, judge_for(Engine(hash=1), "checkers"))

    def answer(place, move, score, result=None):
        found = Findings((Candidate(move, Score(score), result, (move,)),), 1, False, result)
        return [(at, asked.is_check) for at, asked in inquiry.take(place, found)]

    assert answer(0, "19-15", 0) + answer(1, "14-9", 300) + answer(2, "27-24", -300) == []
    assert answer(3, "10-14", 300) == [(0, True)]
    assert answer(0, "19-15", 0, "draw") == [(1, False), (2, False), (3, False)]
    assert answer(1, "14-9", 0, "draw") + answer(2, "27-24", 0, "draw") == []
    assert answer(3, "10-14", 0, "draw") == []
    assert [(p.result, p.decisive) for p in inquiry.positions] == [("draw", False)] * 3


@pytest.mark.parametrize(
    ("moves", "plies"),
    [
        ("9-13 23-19 6-9 22-18", 3),
        ("11-15 24-20 10-14", 3),
        ("9-13 21-17 10-14", 2),
        ("12-16 23-19 16x23", 1),
        ('[FEN "B:W25-32:B1-8"] 5-9', 0),
        ('[Game "othello"] f5', 0),
    ],
    ids=["in the deck", "transposed", "barred", "barred reply", "set up", "no deck"],
)
def test_a_ballot_is_what_the_deck_holds(moves, plies):
    assert balloted_plies(record_of(f"{moves} *")) == plies


def test_no_player_answers_for_a_ballot():
    # The ballot gives a man away, for the time being.
    positions = analyse_game(Engine(hash=1), record_of("9-13 22-17 13x22 *"), Limit(depth=1))
    assert [(p.balloted, p.cost, p.mark) for p in positions[:2]] == [(True, 0, "")] * 2


@pytest.mark.parametrize(
    ("fen", "move", "mark"),
    [("W:W28,30,31:B18,19,22", "30-26", ""), ("W:WK17,K27:B18,K29,K30", "17-22", "!")],
    ids=["obvious", "hard"],
)
def test_an_only_move_is_praised_if_a_glance_misses_it(fen, move, mark):
    position = analyse_position(Engine(hash=1), fen, Limit(depth=14), move)
    assert (position.verdict, position.forced, position.mark) == ("only", False, mark)


@pytest.mark.system
def test_the_deciding_moves_of_two_of_tinsleys_losses(public_data):
    records = list(pdn.read(public_data / "pdn/english/tinsley.pdn"))
    for number, move in ((458, "29-25"), (684, "25-21")):
        positions = analyse_game(Engine(hash=2), records[number - 1], Limit(nodes=200_000))
        place = deciding_move(positions)
        assert positions[place].played.move == move
        assert not any(p.verdict.is_serious for p in positions[:3] + positions[place + 1 :])
        assert sum(position.mark == "!" for position in positions) < len(positions) / 10
