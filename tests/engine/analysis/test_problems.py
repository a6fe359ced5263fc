"""Problems, puzzles and proofs in an analysis, held against the databases."""

import pytest

from crownhead import Board, Engine, Limit
from crownhead.analysis import (
    analyse_game,
    analyse_position,
    deciding_move,
    find_puzzles,
    solve_problem,
)
from crownhead.endgames import Endgames
from crownhead.pdn import Record
from support.analyses import record_of

LIMIT = Limit(nodes=2000)
TRUTH = Endgames()
# Numbers 1, 28 and 30 of Gould's Problem Book.
FIRST_POSITION, DRAWN, LOST = "W:WK23,K27:B12,K28", "W:WK10,K15:BK3,K4,K12", "W:WK27,32:BK18,K19,28"
# One move wins, one draws and one loses.
MIXED = "W:WK4,K11,15:BK2,K8"


@pytest.fixture
def engine():
    return Engine(hash=1)


def keeping(fen):
    result = TRUTH.probe(Board(fen)).result
    return {move for move, probe in TRUTH.probe_moves(Board(fen)).items() if probe.result == result}


def replay(board, line):
    for step in line:
        assert step.fen == board.fen()
        assert (set(step.holds), step.unproved) == (keeping(step.fen), ())
        assert step.move in step.holds
        board.push(step.move)
    return board


@pytest.mark.parametrize(
    ("fen", "result"), [(FIRST_POSITION, "win"), (DRAWN, "draw"), (LOST, "loss")]
)
def test_every_line_can_be_played_and_names_every_move_that_holds(engine, fen, result):
    problem = solve_problem(engine, fen, LIMIT)
    end = replay(Board(fen), problem.line)
    assert (problem.result, not end.legal_moves) == (result, result != "draw")
    assert problem.defences
    for ply, line in problem.defences:
        assert not problem.is_solvers(ply)
        assert line[0].move != problem.line[ply].move
        replay(Board(problem.line[ply].fen), line)
    assert {slip.line[0] for slip in problem.tries} == set(Board(fen).legal_moves) - keeping(fen)


def test_a_dual_is_slower_if_the_databases_say_so(engine):
    for step in solve_problem(engine, FIRST_POSITION, LIMIT).line[::2]:
        plies = {move: probe.plies for move, probe in TRUTH.probe_moves(Board(step.fen)).items()}
        assert set(step.slower) == {move for move in step.holds if plies[move] > plies[step.move]}


def test_the_no_progress_rule_applies_only_with_a_count():
    engine = Engine(hash=1, draw_plies=4)
    results = [solve_problem(engine, FIRST_POSITION + count, LIMIT).result for count in ("", ":H2")]
    assert results == ["win", "draw"]


def test_the_first_published_move_that_changes_the_result_is_named(engine):
    sound = ["27-32", "28-24", "23-18"]
    assert solve_problem(engine, FIRST_POSITION, LIMIT, published=sound).flaw is None
    flaw = solve_problem(engine, FIRST_POSITION, LIMIT, published=[*sound[:2], "32-28"]).flaw
    assert (flaw.ply, flaw.line[0], flaw.result) == (2, "32-28", "draw")


def test_a_finished_game_has_a_result_and_no_line(engine):
    problem = solve_problem(engine, "B:W22:B", LIMIT)
    assert (problem.result, problem.line, problem.tries) == ("loss", (), ())


def test_beyond_the_databases_a_result_is_proved_or_called_an_estimate():
    engine = Engine(hash=4, egdb_pieces=4)
    guessed = solve_problem(engine, MIXED, LIMIT)
    assert (guessed.result, bool(guessed.line[0].unproved)) == (None, True)
    proved = solve_problem(engine, MIXED, LIMIT, prove=60)
    assert proved.result == TRUTH.probe(Board(MIXED)).result
    replay(Board(MIXED), proved.line)


def test_proofs_turn_scores_into_the_results_that_larger_databases_give():
    engine, board = Engine(hash=4, egdb_pieces=4), Board(MIXED)
    assert analyse_position(engine, board, LIMIT).result is None
    position = analyse_position(engine, board, LIMIT, all_moves=True, prove=60)
    truth = {move: probe.result for move, probe in TRUTH.probe_moves(board).items()}
    assert {move.move: move.result for move in position.moves} == truth
    for move in truth:
        board.push(move)
        [played] = analyse_game(engine, Record.from_board(board), Limit(depth=1), prove=60)
        assert (played.is_proved, played.played.result) == (True, truth[move])
        assert (deciding_move([played]) is None) == (move in keeping(MIXED))
        board.pop()


def test_no_win_is_taken_from_a_proof_where_the_rule_is_near():
    engine, fen = Engine(hash=4, egdb_pieces=2), "W:WK10,K19:BK4"
    found = [analyse_position(engine, fen + c, Limit(depth=1), prove=60) for c in ("", ":H76")]
    assert [position.result == "win" for position in found] == [True, False]


@pytest.mark.parametrize(
    ("fen", "goals"),
    [
        ("W:WK17,K27:B18,K29,K30", ["win"]),
        ("W:WK10,K23:BK5,11,K17", ["draw"]),
        ("W:W28,30,31:B18,19,22", []),
        (FIRST_POSITION, []),
        (LOST, []),
    ],
    ids=["to win", "to draw", "seen at a glance", "several wins", "lost anyway"],
)
def test_a_puzzle_has_one_answer_that_a_glance_misses(engine, fen, goals):
    puzzles = find_puzzles(engine, Record(fen=fen), 2000)
    assert [puzzle.goal for puzzle in puzzles] == goals
    for puzzle in puzzles:
        assert (keeping(fen), puzzle.is_proved) == ({puzzle.solution[0]}, True)
        glance = Engine(hash=1, egdb_pieces=0).search(Board(fen), Limit(depth=2)).move
        assert glance == puzzle.tempting[0] != puzzle.solution[0]


@pytest.mark.parametrize("played", ["17-22", "27-24"], ids=["found", "missed"])
def test_a_game_gives_a_puzzle_whatever_was_played(engine, played):
    record = record_of(f'[FEN "W:WK17,K27:B18,K29,K30"] {played} *')
    [puzzle] = find_puzzles(engine, record, 2000)
    assert (puzzle.ply, puzzle.solution[0], puzzle.played) == (0, "17-22", played)


def test_a_deeper_point_gets_a_higher_grade(engine):
    easy, hard = (
        find_puzzles(engine, Record(fen=fen), 2000)[0].grade
        for fen in ("W:W7,K18:B10,K11", "B:WK31,K32:BK22,K23,28")
    )
    assert 1 <= easy < hard <= 5
