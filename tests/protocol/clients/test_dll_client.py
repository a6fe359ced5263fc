"""What a DLL is told, with a script in place of its host. test_checkerboard.py has the real one."""

import sys
from contextlib import closing

import pytest

from crownhead import Board, Limit
from crownhead.protocol.clients import EngineSetupError, ExternalEngine
from crownhead.protocol.clients.checkerboard import pack_clock
from crownhead.protocol.clients.client import MATE_SCORE, Question
from crownhead.protocol.clients.command import start
from crownhead.protocol.clients.status import count_nodes, read_status
from support.fake_host import install_as_wine, write_dll

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows runs the real host")
QUICK = Limit(time=0.05)


@pytest.fixture
def dll(tmp_path, monkeypatch):
    install_as_wine(tmp_path, monkeypatch)
    return tmp_path / "an engine.dll"


def heard(dll, prefix):
    lines = dll.with_suffix(".log").read_text().splitlines()
    return [line.removeprefix(prefix).strip() for line in lines if line.startswith(prefix)]


def shuffled_kings(plies):
    board = Board("W:W5,21,22:BK4,2,3,20", draw_plies=0)
    board.push("5-1")
    for ply in range(plies):
        board.push(("4-8", "1-5", "8-4", "5-1")[ply % 4])
    return board


def test_the_clock_is_packed_as_checkerboard_was_seen_to():
    assert pack_clock(315, 15) == (8, 0x7B0C05DC)
    assert pack_clock(1.02, 0.02) == (4, 1020 << 16 | 20)
    assert pack_clock(10**6, 0) == (12, 0xFFFF << 16)


def test_a_dll_gets_the_board_the_clock_and_the_history(dll):
    board = shuffled_kings(2)
    clocks = Limit(black_clock=315, white_clock=1, black_inc=15)
    with closing(start([str(write_dll(dll))], "checkerboard")) as client:
        client.new_game()
        board.push(client.go(Question(board, clocks, 60)).move)
        board.push("21-17")
        client.go(Question(board, Limit(time=2), 60))
        client.go(Question(Board(), Limit(time=2), 60, is_exact=True))
    _warm_up, first, second, third = (line.split() for line in heard(dll, "getmove"))
    assert first[1:] == ["2", "50.000000", "9", str(0x7B0C05DC)]
    assert (second[3], third[3]) == ("0", "3")
    assert [third[0][8 * x + y] for x, y in ((6, 0), (7, 1), (7, 7), (1, 7), (0, 1))] == [*"66550"]
    assert heard(dll, "command set gamehist")[1] == "B:WK1,21,22:B2,3,K4,20 4-8 1-5"


def test_time_that_is_saved_on_one_move_is_offered_for_the_next(dll):
    with closing(start([str(write_dll(dll))], "checkerboard")) as client:
        for _ in range(2):
            client.go(Question(Board(), Limit(time=1000), 60))
    first, second = (float(line.split()[2]) for line in heard(dll, "getmove"))
    assert (first, round(second, -1)) == (1000, 1400)


@pytest.mark.parametrize(("name", "is_whole"), [("Kingsrow", True), ("Cake 1.89g", False)])
def test_only_cake_s_history_is_cut_to_its_buffer(dll, name, is_whole):
    board = shuffled_kings(78)
    with ExternalEngine(write_dll(dll, name=name)) as engine:
        engine.play(board, QUICK)
    command = heard(dll, "command")[-1]
    fen, *moves = command.split()[2:]
    assert (len(moves) == 78, len(command) > 255) == (is_whole, is_whole)
    replayed = Board(fen)
    for move in moves:
        replayed.push(move)
    assert replayed == board


@pytest.mark.parametrize("value", [30, -30])
def test_scores_are_the_mover_s_whichever_way_the_engine_counts(dll, value):
    # It gives this value even where White is far ahead, so -30 is from Black's side.
    statuses = [f"status depth 9 value={value} pv MOVE", "stopped depth 11 value=0 pv MOVE"]
    with ExternalEngine(write_dll(dll, statuses=statuses)) as engine:
        info = engine.search("W:W21-32:B1-12", QUICK).info
        assert (info.score, info.depth) == (30, 9)
        assert engine.search(Board(), QUICK).score == value


def test_a_move_from_an_unfinished_depth_is_played_but_not_analysed(dll):
    statuses = ["status best:12-16 depth 6, value 3", "stopped best:MOVE depth 7, value 0"]
    with ExternalEngine(write_dll(dll, statuses=statuses)) as engine:
        assert engine.play(Board(), QUICK).move == Board().legal_moves[0] != "12-16"
        info = engine.search(Board(), QUICK).info
        assert (info.pv, info.score, info.depth) == (("12-16",), 3, 6)


def test_the_book_is_off_only_while_analysing(dll):
    write_dll(dll, statuses=["status value=5"])
    with ExternalEngine(f"{dll} option.book=2", options={"Hash": 8}) as engine:
        engine.search(Board(), QUICK)
        engine.play(Board(), QUICK)
    assert heard(dll, "command set book") == ["2", "0", "2"]
    assert heard(dll, "command set hashsize") == ["8"]


def test_one_that_overdraws_is_told_to_move_and_asked_again_if_it_has_not(dll):
    with ExternalEngine(write_dll(dll, stalls_at=2)) as engine:
        assert engine.play(Board(), Limit(black_clock=0.01)).move == Board().legal_moves[0]
    assert len(heard(dll, "getmove")) == 3


def test_one_that_tells_of_its_loading_is_waited_for(dll):
    write_dll(dll, loads_for=1.2, statuses=["status value=-300"])
    with closing(start([str(dll)], "checkerboard")) as client:
        client._patience = 1
        client.new_game()
        assert client.go(Question(Board("W:W21-32:B1-12"), QUICK, 60)).score == 300


def test_what_cannot_be_run_is_named(dll, monkeypatch):
    def refusal():
        with pytest.raises(EngineSetupError) as caught:
            ExternalEngine(dll)
        return str(caught.value)

    assert "No such file" in refusal()
    dll.write_text("hello")
    assert "is not a DLL" in refusal()
    write_dll(dll, machine=0x14C)
    assert "is a 32-bit DLL" in refusal()
    write_dll(dll, gametype="22")
    assert "not English checkers" in refusal()
    monkeypatch.setenv("PATH", "")
    assert "Wine is missing" in refusal()


STATUSES = {
    "depth 15/31/14.2  time 0.12s  value=-24  nodes 6123  5102kN/s  pv 11-15 22x15 ": (-24, 15, 2),
    "depth 15/31/14.2  time 0.12s  value<24  nodes 6123  5102kN/s  pv 11-15": (None, 15, 1),
    "interrupt: best 10-15 value -12": (-12, None, 1),
    "d13  11-15: 4   9-14: 2   9-13:(-20)": (4, 13, 0),
    "value=-6, depth 17/19.4/33, 4.8s, 1033 kN/s, pv 25-22 2-6 23-18": (-6, 17, 3),
    "11-7* (0.111), 11-6* (0.111)": (0, None, 0),
    "best: 1- 5 time 0.30, depth 25, value  -18  nodes 2000157, evals 877553": (-18, 25, 1),
    ":-)  Eval: 52  Depth: 14/25 (3/7)  Move: 11-15   Time: 0.31s": (52, 14, 1),
    "book: 11-15 +12; depth 21/34, 0.10 s, 4200 kN/s; pv 11-15 23-19": (12, 21, 2),
    "18x9 win in 3; depth 5/5, 0.00 s, 0 kN/s; pv 18x9": (MATE_SCORE - 3, 5, 1),
    "forced capture": (None, None, 0),
    "score 0.25": (None, None, 0),
}


@pytest.mark.parametrize("text", STATUSES)
def test_a_status_gives_its_score_depth_and_moves(text):
    report = read_status(text, sign=1)
    assert (report.score, report.depth, len(report.pv)) == STATUSES[text]


def test_nodes_are_counted_or_else_follow_from_the_speed():
    assert count_nodes(["nodes 5 7kN/s", "nodes 9 7kN/s"], 2) == 9
    assert count_nodes(["nodes 5 7kN/s", "interrupt"], 2) == 14_000
    assert count_nodes(["only move"], 2) is None
