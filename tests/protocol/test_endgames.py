import os

import pytest

from crownhead import Board, Engine, Limit, Termination
from crownhead.endgames import Endgames
from crownhead.endgames.worth import PROOF_NODES
from crownhead.protocol.dialects.uci.probe import format_probe
from support.process import Conversation, run, script, starting

FIRST_POSITION = "W:WK19,K23:B12,K28"
PAYNES_DRAW = "W:WK22,K26:B13,K14,K15"


def probe(fen, *options):
    settings = [f"setoption name {option}" for option in options]
    return script(*settings, f"position fen {fen}", "probe")


def test_probe_gives_the_result_of_every_move():
    (line,) = probe(FIRST_POSITION)
    head, moves = line.split(" moves ")
    assert head == "probe win plies 61"
    assert moves.startswith("23-27:win:61 ")
    assert {move.split(":")[0] for move in moves.split()} == set(Board(FIRST_POSITION).legal_moves)


def test_probe_says_when_the_no_progress_rule_draws_a_win():
    assert " byrule draw " in probe("B:WK32:BK1,K2", "DrawPlies value 6")[0]


def test_probe_names_the_moves_that_the_rule_draws():
    (line,) = probe("B:WK1,K2:BK9,K10,K11:H76")
    head, moves = line.split(" moves ")
    *words, drawn = head.split()
    wins = {move.split(":")[0] for move in moves.split() if ":win" in move}
    assert words == ["probe", "win", "plies", "15", "ruledraws"]
    assert wins - set(drawn.split(",")) == {"11-8"}


def test_probe_says_when_its_budget_ran_out(monkeypatch):
    monkeypatch.setitem(PROOF_NODES, True, 1)
    line = format_probe(Endgames(), Board("B:WK1,K13:B5,16,18", draw_plies=30))
    assert line.startswith("probe win plies 139 byrule unknown unproved ")


@pytest.mark.parametrize(
    ("fen", "options"),
    [("B:W21-32:B1-12", []), (FIRST_POSITION, ["EgdbPieces value 0"])],
)
def test_probe_is_unknown_beyond_the_databases(fen, options):
    assert probe(fen, *options) == ["probe unknown"]


def test_a_path_that_is_not_a_folder_is_refused():
    error, answer = probe(FIRST_POSITION, "EgdbPath value /no/such/folder")
    assert error.startswith("info string error: EgdbPath")
    assert answer.startswith("probe win")


def test_a_damaged_file_is_named_once_and_play_goes_on(tmp_path):
    (tmp_path / "endgames").mkdir()
    (tmp_path / "endgames/0m2k-1m1k.wdl").write_bytes(b"CROWN")
    lines = f"isready\nposition fen {FIRST_POSITION}\ngo depth 5\n"
    answers = run(stdin=lines, env=os.environ | {"CROWNHEAD_DATA": str(tmp_path)}).stdout
    assert answers.count("0m2k-1m1k.wdl is truncated") == 1
    assert answers.splitlines()[-1].startswith("bestmove 23-27")


def test_a_database_win_is_reported_as_mate():
    lines = script(f"position fen {FIRST_POSITION}", "go depth 1")
    assert " score mate 31 " in starting("info depth", lines)[-1]


def test_solve_proves_a_database_draw():
    assert script(f"position fen {PAYNES_DRAW}", "solve")[-1].startswith("solved draw score 0")


def test_infinite_analysis_of_an_ending_waits_for_stop():
    with Conversation() as engine:
        engine.send(f"position fen {PAYNES_DRAW}", "go infinite")
        engine.until("info depth")
        engine.send("isready")
        assert not starting("bestmove", engine.until("readyok"))
        engine.send("stop")
        engine.until("bestmove")


@pytest.mark.parametrize("limit", [Limit(time=0.001), Limit(nodes=1)])
def test_the_third_position_is_won_at_any_limit(limit):
    engine, board = Engine(), Board("B:WK14,K22:B5,K13,K21")
    winner = board.turn
    while not board.outcome():
        board.push(engine.play(board, limit).move)
    assert board.outcome() == (Termination.NO_MOVES, winner)


@pytest.mark.parametrize("threads", [1, 2])
def test_the_search_probes_the_databases(threads):
    board = Board("B:W8,K31:BK5,K21,26,K28")
    with_them = Engine(threads=threads).search(board, Limit(depth=6))
    without = Engine(egdb_pieces=0).search(board, Limit(depth=6))
    assert with_them.info.tbhits > 0 == without.info.tbhits
    assert with_them.score.is_proved()
