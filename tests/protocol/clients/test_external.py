import sys

import pytest

from crownhead import Board, Engine, Limit, LimitError, OptionError, Score
from crownhead.protocol.clients import EngineCrashError, EngineError, ExternalEngine
from support.fake_engine import command
from support.matches import CROWNHEAD

SHOT = "B:W18,21,23,26,27,28:B6,9,10,11,12,13"


@pytest.fixture(scope="module", params=["uci", "hub"])
def engine(request):
    with ExternalEngine(CROWNHEAD, request.param, {"Hash": 1}) as engine:
        yield engine


def test_a_search_gives_what_the_engine_itself_does(engine):
    expected = Engine(hash=1).search(Board(SHOT), Limit(depth=9)).info
    engine.new_game()
    heard = []
    info = engine.search(SHOT, Limit(depth=9), on_info=heard.append).info
    assert engine.name.startswith("Crownhead")
    assert (info.score, info.pv, info.depth) == (expected.score, expected.pv, 9)
    assert info.nodes == expected.nodes
    assert heard[0].depth < heard[-1].depth


@pytest.mark.parametrize("fen", ["W:W18:B14", "W:WK14,K15:BK1", "B:WK14,K15:BK1", "B:W18:B"])
def test_wins_keep_their_length_through_forced_moves_and_at_the_end(engine, fen):
    limit = Limit(depth=15)
    assert engine.search(fen, limit).score == Engine(hash=1).search(Board(fen), limit).score


def test_root_moves_are_ranked_by_what_follows_them(engine):
    board = Board("B:W22,30,31,32:B1,2,3,14")
    best, worst = engine.search(board, Limit(depth=6), root_moves=["14-17", "1-5"], multipv=2).lines
    assert (best.pv[0], worst.pv[:2], worst.multipv) == ("1-5", ("14-17", "22x13"), 2)
    assert best.score > worst.score + 50


@pytest.mark.parametrize("moves", [None, ["9-13", "11-15"]])
def test_an_endless_analysis_gives_way_to_the_next_request(engine, moves):
    analysis = engine.analyse(Board(), root_moves=moves)
    assert next(iter(analysis)).pv
    assert engine.play(Board("W:W18:B14"), Limit(time=1)).move == "18x9"
    assert analysis.move in (moves or Board().legal_moves)


def test_uci_gives_several_lines_and_plays_any_game():
    with ExternalEngine(CROWNHEAD) as engine:
        lines = engine.search(Board(), Limit(depth=4), multipv=3).lines
        assert len({line.pv[0] for line in lines}) == 3
        small = Board("connect4", width=5, height=4)
        assert engine.play(small, Limit(depth=2)).move in small.legal_moves
        assert len(engine.search(Board(), Limit(depth=2)).lines) == 1


def test_after_a_crash_the_engine_starts_anew(tmp_path):
    with ExternalEngine(command("crash", "--once", tmp_path / "once")) as engine:
        with pytest.raises(EngineCrashError, match=r"^Fake exited .*out of cheese"):
            engine.play(Board(), Limit(depth=1))
        result = engine.play(Board(), Limit(depth=1))
        assert (result.score, result.info.depth) == (Score(0), 0)
        assert sys.executable in map(str, engine.files())


def test_what_cannot_be_done_is_refused():
    with ExternalEngine(command()) as engine:
        with pytest.raises(EngineError, match="gave no score"):
            engine.search(Board(), Limit(depth=1))
        with pytest.raises(EngineError, match="has no option 'colour'"):
            engine.configure(colour=1)
        with pytest.raises(OptionError, match="one line"):
            engine.configure({"Skill Level": "1\nquit"})
    with pytest.raises(LimitError, match="no depth="):
        ExternalEngine("crownhead depth=3")
