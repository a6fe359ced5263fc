"""The DLL under Wine, with a scripted engine: what it is sent, and what happens when it fails."""

import pytest

from crownhead import Board
from support.checkerboard import (
    EXACT_TIME,
    INFINITE,
    LOSS,
    UNKNOWN,
    WIN,
    eventually,
    windows_path,
)

pytestmark = pytest.mark.system

INFO = "info depth 3 seldepth 5 multipv 1 score {} nodes 90 nps 9000 time 10 pv 11-15 22-18"
GOOD_ANSWER = (INFO.format("cp 7"), "bestmove 11-15")


@pytest.fixture
def host(bridge):
    bridge.install_with_script()
    bridge.answer_with(*GOOD_ANSWER)
    return bridge.load()


def test_each_kind_of_time_becomes_its_go_command(bridge, host):
    commands = {
        (2, 0, 0): "go movetime 2000",
        (0.004, 1, 0): "go movetime 4",
        (0, 0, 0): "go movetime 1",
        (1, EXACT_TIME, 0): "go movetime 975",
        (0.01, EXACT_TIME, 0): "go movetime 5",
        (INFINITE, 0, 0): "go infinite",
        (1, 4, 5000 << 16 | 50): "go btime 5000 wtime 5000 binc 50 winc 50",
        (50, 9, 0x7B0C05DC): "go btime 315000 wtime 315000 binc 15000 winc 15000",
        (50, 12, 0xFFFF8000): "go btime 6553500 wtime 6553500 binc 3276800 winc 3276800",
    }
    for time in commands:
        answer = host.getmove(Board(), *time)
        assert answer.status == "11-15 +7; depth 3/5, 0.01 s, 9 kN/s; pv 11-15 22-18"
    assert bridge.heard("go") == list(commands.values())
    assert bridge.heard("setoption") == ["setoption name DrawPlies value 79"]


def test_only_a_proved_score_is_a_claim(bridge, host):
    claims = {
        "cp 0": UNKNOWN,
        "cp 9999": UNKNOWN,
        "cp -9999": UNKNOWN,
        "cp 10000": WIN,
        "cp -10000": LOSS,
        "mate -4 lowerbound": UNKNOWN,
        "mate 4 lowerbound": WIN,
        "mate 4": WIN,
        "mate -4": LOSS,
    }
    for score, result in claims.items():
        bridge.answer_with(INFO.format(score), "bestmove 11-15")
        assert host.getmove(Board()).result == result
    assert host.ask("status").startswith("11-15 loss in 4;")


def test_the_book_controls_become_the_engines_options(bridge, host):
    assert host.command("get book") == "3"
    assert host.command("get dbpath") is None
    for kind, variety in (("1", 100), ("3", 0), ("2", 8)):
        host.command(f"set book {kind}")
        assert host.command("get book") == kind
        assert bridge.heard("setoption name BookVariety")[-1].endswith(f" value {variety}")
    bridge.answer_with(INFO.format("cp 7").replace("nodes 90", "nodes 0"), "bestmove 11-15")
    assert host.getmove(Board()).status.startswith("book: 11-15 +7")
    assert host.command("set book 0") == "book: off"
    assert host.command("set book 7") == "book must be 0, 1, 2 or 3"
    assert bridge.heard("setoption")[-1] == "setoption name OwnBook value false"

    book = bridge.engines / "my book"
    host.command(f"set bookfile {windows_path(book)}")
    sent = bridge.heard("setoption name BookFile")[-1].split(" value ")[1]
    if bridge.is_native:
        assert book.parent.samefile(sent.removesuffix("/my book"))
    else:
        assert sent == windows_path(book)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ((INFO.format("mate 1"), "Error: {broken}", "die"), "the engine has quit: Error: (broken)"),
        (("hang",), "the engine does not answer"),
        (("info string error: no luck", "bestmove (none)"), "no luck"),
        (("bestmove 22-18",), "the engine's move does not fit the board"),
    ],
    ids=["dies", "hangs", "refuses", "errs"],
)
def test_a_failed_search_says_why_and_the_next_one_works(bridge, host, lines, cause):
    bridge.answer_with(*lines)
    assert host.getmove(Board())[:3] == (UNKNOWN, None, f"Crownhead has not moved: {cause}")
    bridge.answer_with(*GOOD_ANSWER)
    assert host.getmove(Board()).move == "11-15"


def test_play_now_gets_the_best_move_so_far_from_an_engine_that_hangs(bridge, host):
    bridge.answer_with(INFO.format("cp 7"), "hang")
    host.start(Board(), INFINITE)
    eventually(lambda: "depth" in host.ask("status"))
    host.ask("playnow")
    assert host.finish()[:2] == (UNKNOWN, "11-15")


def test_a_missing_engine_is_named_and_can_be_put_right_without_a_restart(bridge, host):
    good = bridge.settings.read_text()
    missing = "/nowhere/crownhead" if bridge.is_native else "C:\\nowhere\\crownhead.exe"
    bridge.settings.write_text(f"program = {missing}")
    assert host.command("name") == "Crownhead (not running)"
    assert host.command("get hashsize") is None
    assert f"cannot start {missing}" in host.command("about")
    answer = host.getmove(Board())
    assert answer[:2] == (UNKNOWN, None)
    assert f"cannot start {missing}" in answer.status
    assert bridge.settings.name in answer.status
    bridge.settings.write_text(good)
    assert host.getmove(Board()).move == "11-15"


def test_an_engine_that_fails_to_start_has_its_last_words_shown(bridge, tmp_path):
    script = tmp_path / "broken.py"
    script.write_text("import no_such_module")
    bridge.install_with_script(script)
    assert "No module named 'no_such_module'" in bridge.load().getmove(Board()).status


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le"])
def test_the_settings_are_read_as_utf_8_or_by_their_byte_order_mark(bridge, host, encoding):
    program, *rest = bridge.settings.read_text().splitlines()
    mark = "\ufeff" if "16" in encoding else ""
    text = "\r\n".join([f'{mark}PROGRAM="{program.split(" = ")[1]}" ', "; program = no", *rest])
    bridge.settings.write_bytes(text.encode(encoding))
    assert host.command("name") == f"Scripted 1.0 {bridge.name}"


def test_the_engine_goes_when_the_dll_does(bridge, host):
    host.command("name")
    assert bridge.engine_is_running()
    host.ask("unload")
    eventually(lambda: not bridge.engine_is_running())
