"""The order in which things happen: rushes, interruptions, and the ends of the pipes."""

import subprocess
import sys
import time

import pytest

from support.process import COMMAND, PATIENCE, Conversation, run, script, starting


def test_a_piped_script_runs_whole_and_in_order():
    lines = script("go depth 12", "position fen B:W14,22:B9", "fen", "go depth 2", "moves")
    first, *others = [line for line in lines if not line.startswith("info")]
    assert " depth 12 " in lines[lines.index(first) - 1]
    assert others == ["fen B:W14,22:B9", "bestmove 9x18x25", "moves 9x18x25"]


@pytest.mark.parametrize("go", ["go infinite", "go", "go ponder movetime 1"])
def test_the_end_of_input_stops_a_search_that_would_wait(go):
    assert len(starting("bestmove", script(go, go))) == 2


@pytest.mark.parametrize(
    ("go", "release"),
    [
        ("go infinite", "stop"),
        ("go infinite depth 1", "stop"),
        ("go ponder movetime 1", "stop"),
        ("go ponder btime 100 wtime 100", "ponderhit"),
    ],
)
def test_no_move_comes_before_it_is_asked_for_even_if_the_databases_know_it(go, release):
    with Conversation() as engine:
        engine.send("position fen B:W14,22:B9", go)
        lines = engine.until("info")
        time.sleep(0.2)
        engine.send("isready")
        assert not starting("bestmove", lines + engine.until("readyok"))
        engine.send(release)
        assert engine.until("bestmove")[-1] == "bestmove 9x18x25"


@pytest.mark.parametrize("moves", ["9-13", "11-15 22-18"], ids=["free", "forced"])
@pytest.mark.parametrize("limit", ["movetime 1", "btime 9 wtime 9", "nodes 1"])
def test_pondering_searches_past_its_limit_until_ponderhit(moves, limit):
    with Conversation() as engine:
        engine.send("setoption name OwnBook value false")
        engine.send(f"position startpos moves {moves}", f"go ponder {limit}")
        nodes = 0
        while nodes < 200_000:
            (info,) = engine.until("info")
            nodes = int(info.split(" nodes ")[1].split()[0])
        engine.send("ponderhit")
        assert engine.until("bestmove")[-1] != "bestmove (none)"


def test_ponderhit_leaves_the_search_the_rest_of_its_limit():
    with Conversation() as engine:
        engine.send("position fen B:W22-32:B1-11", "go ponder depth 14", "ponderhit")
        assert engine.until("bestmove")[-2].startswith("info depth 14 ")


def test_isready_is_answered_during_a_search():
    with Conversation() as engine:
        engine.send("go depth 100", "isready", "fen")
        assert not starting("bestmove", engine.until("readyok"))
        engine.send("stop", "isready")
        answers = [line.split()[0] for line in engine.until("readyok")]
        assert answers[-3:] == ["bestmove", "fen", "readyok"]


def test_stop_position_and_go_in_one_write():
    with Conversation() as engine:
        engine.send("go infinite")
        engine.until("info")
        engine.send("stop", "position startpos moves 11-15", "go depth 9")
        engine.until("bestmove")
        assert " depth 9 " in engine.until("bestmove")[-2]


def test_stop_reaches_a_search_that_is_still_waiting_its_turn():
    assert len(starting("bestmove", script("go depth 100", "go depth 100", "stop"))) == 2


def test_an_idle_stop_does_nothing():
    assert " depth 6 " in script("stop", "ponderhit", "go depth 6")[-2]


@pytest.mark.parametrize("go", ["go depth 100", "go perft 30"])
def test_quit_acts_at_once(go):
    with Conversation() as engine:
        engine.send(go, "quit")
        assert engine.process.wait(PATIENCE) == 0


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbfposition\tstartpos  moves 11-15 \r\n\r\n\n fen\r\n",
        b"position startpos moves 11-15\rfen",
        b"\xff\xfe\xe9 position startpos moves 11-15\n\xef\xbb\xbffen\n",
    ],
)
def test_lines_are_read_however_they_were_saved(data):
    assert run(stdin=data).stdout == script("position startpos moves 11-15", "fen")[0] + "\n"


def test_a_line_that_ends_in_a_bare_cr_is_answered_at_once():
    with Conversation() as engine:
        engine.process.stdin.write(b"isready\r")
        assert engine.until("readyok") == ["readyok"]


def test_the_longest_line_is_read_and_one_byte_more_is_refused():
    longest = "isready".ljust(1 << 20)
    assert script(longest) == ["readyok"]
    assert script(f"{longest} ") == ["info string error: the line is over the limit of 1 MiB"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_endless_line_is_not_held_in_memory():
    with Conversation() as engine:
        for _ in range(200):
            engine.process.stdin.write(b"x" * (1 << 20))
        engine.send("", "isready")
        assert engine.until("readyok") == [
            "info string error: the line is over the limit of 1 MiB",
            "readyok",
        ]
        with open(f"/proc/{engine.process.pid}/status") as status:  # noqa: PTH123
            peak = next(line for line in status if line.startswith("VmHWM"))
        assert int(peak.split()[1]) < 200 * 1024


def test_a_closed_output_ends_the_process_quietly():
    pipe = subprocess.PIPE
    with subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        process.stdin.write(b"go infinite\n")
        process.stdin.flush()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


def test_the_protocol_starts_without_third_party_libraries():
    code = (
        "import sys; before = set(sys.modules); from crownhead.apps.main import main\n"
        "try: main()\n"
        "finally: print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], input=b"uci\ngo nodes 99\n", capture_output=True, check=True
    )
    loaded = set(done.stdout.decode().splitlines()[-1].split()) - set(sys.stdlib_module_names)
    assert {name for name in loaded if "cython" not in name} == {"crownhead"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_person_at_a_terminal_is_greeted_and_can_interrupt():
    import pexpect

    child = pexpect.spawn(COMMAND[0], COMMAND[1:], timeout=PATIENCE)
    child.expect("Type help")
    child.sendline("go infinite")
    child.expect("info depth 3")
    child.sendintr()
    child.expect("bestmove")
    child.sendeof()
    child.expect(pexpect.EOF)
    assert child.wait() == 0
