"""The host of DLLs, under Wine."""

import os
import subprocess
from pathlib import Path

import pytest

from crownhead import Board, Limit
from crownhead.protocol.checkerboard import installer
from crownhead.protocol.clients import EngineSetupError, ExternalEngine
from support.matches import run_match, saved_summary

pytestmark = [
    pytest.mark.system,
    pytest.mark.skipif("CROWNHEAD_TEST_WINDOWS" not in os.environ, reason=".ci/windows runs these"),
]


def compile_dll(source, path):
    subprocess.run(["x86_64-w64-mingw32-gcc", "-w", "-shared", source, "-o", path], check=True)
    return path


@pytest.fixture(scope="module")
def dll(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "Jeux de société"
    folder.mkdir()
    return compile_dll(Path(__file__).with_name("engine.c"), folder / "test.dll")


def test_the_arguments_arrive_and_the_move_and_the_status_come_back(dll):
    with ExternalEngine(dll) as engine:
        assert engine.name == "Test engine"
        info = engine.play(Board(), Limit(black_clock=600, black_inc=15)).info
        assert (info.pv, info.depth, info.score) == (("11-15",), 9, 82)
        assert info.nodes == 60_000 << 16 | 1500
        analysis = engine.analyse(Board())
        analysis.stop()
        assert analysis.move == "11-15"


def test_an_option_reaches_neither_the_registry_nor_another_copy(dll):
    with ExternalEngine(dll, options={"dbpath": "données"}) as one, ExternalEngine(dll) as other:
        assert one._client._command("get dbpath") == "données"
        assert other._client._command("get dbpath") == ""


@pytest.mark.parametrize(
    ("fault", "ending", "reason"),
    [
        ("crash", "crash", "exception 0xC0000005"),
        ("hang", "hang", "sent no `moved`"),
        ("illegal", "illegal move", "made no legal move"),
    ],
)
def test_a_fault_only_forfeits(dll, tmp_path, fault, ending, reason):
    engines = [f"{dll} protocol=checkerboard option.fault={fault}", "crownhead"]
    limits = "--movetime", 10, "--timeout", 2
    run_match(tmp_path, engines, "--games", 1, "--openings", "start", *limits)
    (game,) = saved_summary(tmp_path)["forfeited_games"]
    assert game["termination"] == ending
    assert reason in game["reason"]


def test_a_dll_that_is_no_engine_is_named(tmp_path):
    (tmp_path / "empty.c").write_text("int nothing;")
    with pytest.raises(EngineSetupError, match="lacks getmove"):
        ExternalEngine(compile_dll(tmp_path / "empty.c", tmp_path / "empty.dll"))


def test_our_own_dll_gives_its_move_and_its_score(tmp_path):
    (tmp_path / "engines").mkdir()
    with ExternalEngine(installer.install(tmp_path, name="hosted")) as engine:
        result = engine.search("W:W22,25,26,29-32:B1-3", Limit(time=0.3))
    assert result.score > 100
    assert len(result.pv) > 1
