import _thread
import threading
from concurrent.futures import ThreadPoolExecutor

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
from crownhead.search import memory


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


@pytest.mark.parametrize(
    ("name", "content"),
    [("meminfo", "MemAvailable: 200000 kB\nSwapFree: 0 kB\n"), ("limit", "209715200\n")],
)
def test_a_hash_that_would_be_granted_but_not_fit_is_refused(name, content, tmp_path, monkeypatch):
    (tmp_path / "self").mkdir()
    (tmp_path / "self/status").write_text("RssAnon:\t  9000 kB\n")
    (tmp_path / name).write_text(content)
    monkeypatch.setattr(memory, "_PROC", tmp_path)
    monkeypatch.setattr(memory, "_GROUP_LIMITS", [tmp_path / "limit"])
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
