import _thread
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

from crownhead import (
    Board,
    Engine,
    IllegalMoveError,
    Limit,
    LimitError,
    OptionError,
    SearchControl,
)
from crownhead.files.folders import SHIPPED_DATA
from crownhead.search import memory, tree


def test_play_gives_a_legal_move_and_leaves_the_board_alone():
    board = Board()
    with Engine() as engine:
        result = engine.play(board, Limit(depth=8))
    assert board == Board()
    board.push(result.move)
    assert result.ponder in board.legal_moves


def test_a_finished_game_has_no_move():
    result = Engine().play(Board("W:W29:B22,25"), Limit(depth=3))
    assert (result.move, result.score.mate()) == (None, 0)
    assert result.score < 0


def test_analyse_streams_each_depth():
    analysis = Engine().analyse(Board(), Limit(depth=6))
    infos = list(analysis)
    assert [info.depth for info in infos] == [1, 2, 3, 4, 5, 6]
    assert (analysis.move, analysis.score) == (infos[-1].pv[0], infos[-1].score)


def test_an_endless_analysis_stops_with_its_block():
    with Engine().analyse(Board()) as analysis:
        next(info for info in analysis if info.depth == 5)
    assert 5 <= analysis.wait().info.depth < 100


def test_an_endless_analysis_gives_way_to_the_next_search():
    engine = Engine()
    analysis = engine.analyse(Board())
    assert engine.play(Board(), Limit(depth=2)).move
    assert analysis.move


def test_an_analysis_with_a_limit_ends_before_what_is_asked_next():
    engine = Engine()
    analysis = engine.analyse(Board(), Limit(depth=12))
    engine.configure(evaluation="classic")
    assert analysis.wait().info[:5] == Engine().search(Board(), Limit(depth=12)).info[:5]


def test_endless_analyses_from_several_threads_give_way_to_each_other():
    engine = Engine(hash=1)
    with ThreadPoolExecutor(4) as pool:
        analyses = list(pool.map(lambda _: engine.analyse(Board()), range(12)))
    engine.new_game()
    assert all(analysis.move for analysis in analyses)


@pytest.mark.parametrize(("threads", "cores", "running"), [(256, 2, 2), (16, 5, 5), (3, 8, 3)])
def test_no_more_threads_search_than_there_are_cores(threads, cores, running, monkeypatch):
    monkeypatch.setattr(tree, "available_cores", lambda: cores)
    control, others, counts = SearchControl(), set(threading.enumerate()), []

    def count_threads(info):
        counts.append(1 + len(set(threading.enumerate()) - others))
        if counts.count(running) == 3 or info.depth == 22:
            control.stop()

    Engine(threads=threads).search(Board(), Limit(), control=control, on_info=count_threads)
    assert max(counts) == running
    assert set(threading.enumerate()) <= others


def test_a_search_does_without_the_threads_that_the_system_refuses(monkeypatch):
    def refuse(target):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(tree, "available_cores", lambda: 4)
    monkeypatch.setattr(tree, "start_thread", refuse)
    alone = Engine().search(Board(), Limit(depth=9)).info
    two, four = (Engine(threads=n).search(Board(), Limit(depth=9)).info for n in (2, 4))
    assert four[:5] == alone[:5]
    # With threads asked for, a search also reuses its own tasks' results, which spares some nodes.
    assert two.nodes == four.nodes <= alone.nodes


def test_our_threads_do_not_take_the_systems_stack_size():
    program = """if True:
        import threading
        from crownhead import Board, Engine, Limit
        threading.stack_size(64 << 10)
        board = Board("B:WK29,K30,K31,K32:BK1,K2,K3,K4")
        print(Engine(threads=2).analyse(board, Limit(nodes=500_000)).move, threading.stack_size())
    """
    move, size = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert (move[0] in "1234", int(size)) == (True, 64 << 10)


def test_what_was_found_under_one_draw_rule_is_not_used_under_another():
    fen, engine = "B:WK6,14,16,27:B12,K19,22,K30", Engine(egdb_pieces=0)
    engine.search(Board(fen), Limit(depth=14))
    tight = engine.search(Board(fen, draw_plies=4), Limit(depth=9)).info
    fresh = Engine(egdb_pieces=0).search(Board(fen, draw_plies=4), Limit(depth=9)).info
    assert tight[:6] == fresh[:6]


@pytest.mark.parametrize("pieces", [0, 5])
def test_a_game_that_a_rule_has_drawn_gets_a_move_but_no_mate(pieces):
    engine, fen = Engine(egdb_pieces=pieces), "B:W14:BK10"
    assert engine.search(Board(f"{fen}:H79"), Limit(depth=4)).score.mate() == 1
    drawn = engine.search(Board(f"{fen}:H80"), Limit(depth=4))
    assert (drawn.move, drawn.score) == ("10x17", 0)
    assert engine.solve(Board(f"{fen}:H80")).score == 0


def test_root_moves_are_the_only_ones_searched():
    engine = Engine()
    assert engine.play(Board(), Limit(depth=6), root_moves=["9x13"]).move == "9-13"
    with pytest.raises(IllegalMoveError):
        engine.play(Board(), Limit(depth=6), root_moves=["1-5"])


def test_a_search_stopped_before_it_starts_still_has_a_move():
    control = SearchControl()
    control.stop()
    assert Engine().search(Board(), Limit(), control=control).info.depth == 1


def test_a_forced_move_takes_no_time_from_the_clock():
    board = Board()
    board.push("11-15")
    board.push("22-18")
    assert Engine().play(board, Limit(black_clock=3600, white_clock=3600)).info.nodes < 5000


@pytest.mark.parametrize(
    "wait",
    [
        lambda engine: engine.play(Board(), Limit(time=600), multipv=2),
        lambda engine: engine.analyse(Board(), Limit(time=600)).wait(),
        lambda engine: list(engine.analyse(Board(), Limit(time=600))),
        lambda engine: Board().perft(30),
    ],
)
def test_ctrl_c_stops_a_search_and_the_engine_lives_on(wait):
    engine = Engine(threads=2)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        wait(engine)
    assert engine.play(Board(), Limit(depth=3)).move


def test_an_error_in_a_listener_ends_the_search():
    with pytest.raises(ZeroDivisionError):
        Engine().search(Board(), Limit(), on_info=lambda info: 1 / 0)


def test_engines_in_one_process_do_not_disturb_each_other():
    def search(_):
        info = Engine(hash=4).search(Board(), Limit(depth=13)).info
        return info.nodes, info.pv

    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(search, range(3))) == {search(None)}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"Hash": 0}, "Hash must be a whole number from 1"),
        ({"Hash": "1_0"}, "Hash must be a whole number"),
        ({"Ponder": "maybe"}, "true or false"),
        ({"Evaluation": "psychic"}, "one of"),
        ({"Contempt": 1}, "no option is called 'Contempt'"),
    ],
)
def test_a_bad_option_changes_nothing(options, cause):
    engine = Engine(multi_pv=3)
    before = dict(engine.options)
    with pytest.raises(OptionError, match=cause):
        engine.configure({"MultiPV": 5, **options})
    assert engine.options == before


@pytest.mark.parametrize(
    "limit", [{"depth": 0}, {"nodes": -1}, {"depth": 2.5}, {"time": -1}, {"time": float("nan")}]
)
def test_a_bad_limit_is_refused(limit):
    with pytest.raises(LimitError, match=next(iter(limit))):
        Limit(**limit)


@pytest.mark.parametrize("shortage", ["machine", "container"])
def test_a_hash_that_would_be_granted_but_not_fit_is_refused(shortage, tmp_path, monkeypatch):
    room = 200 << 20
    if shortage == "machine":
        held = SimpleNamespace(rss=9 << 20)
        monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=room))
        monkeypatch.setattr(psutil.Process, "memory_info", lambda _: held)
    else:
        (tmp_path / "limit").write_text(f"{room}\n")
        monkeypatch.setattr(memory, "_CGROUP_LIMITS", [tmp_path / "limit"])
    engine = Engine(hash=100)
    with pytest.raises(OptionError, match="cannot give a Hash of 300"):
        engine.configure(hash=300)
    assert engine.options["Hash"] == 100
    assert engine.play(Board(), Limit(depth=2)).move


@pytest.mark.parametrize("option", ["WeightsFile", "BookFile", "EgdbPath"])
def test_a_path_may_be_in_quotes_and_start_from_home(option, monkeypatch):
    name = {"WeightsFile": "checkers.weights", "BookFile": "checkers.book"}.get(option, "endgames")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(SHIPPED_DATA))
    problems = []
    Engine({option: f'"~/{name}"'}, problems.append).get_ready()
    assert problems == []
