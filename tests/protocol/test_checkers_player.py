import re
import shutil
import subprocess
import sysconfig

import pytest

from crownhead import Board
from support.process import PATIENCE, Conversation, run, script, starting

SHUFFLE = " 1x5 32x28 5x1 28x32"


def talk(*lines):
    return script("INIT", *lines, arguments=["checkers-player"])


def best_moves(lines):
    return [line.split()[1] for line in starting("BESTMOVE", lines)]


def test_the_launcher_needs_no_arguments_and_speaks_first():
    launcher = shutil.which("crownhead-checkers-player", path=sysconfig.get_path("scripts"))
    if not launcher:
        pytest.skip("the package is not installed")
    done = subprocess.run([launcher], input=b"", capture_output=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout) == (0, b"READY\n")


def test_a_whole_game_ends_with_no_move():
    moves = best_moves(talk(*["GO maxdepth 3"] * 700))
    board = Board()
    for move in moves[: moves.index("none")]:
        assert not board.is_game_over()
        board.push(move)
    assert board.is_game_over()


def test_go_plays_its_move_unless_told_not_to():
    lines = talk(
        "NEWGAME B:W21-32:B1-12 11x15",
        "MOVE 22x18",
        "GO maxdepth 0 dontplaymove",
        "GO  maxtime 0.01",
        "GO maxdepth 2 maxtime 5.0",
    )
    first, second, third = best_moves(lines)
    assert first == second == "15x22"
    assert third in ("25x18", "26x17")


def test_info_has_the_fields_that_the_runner_reads():
    *_, info, best = talk("NEWGAME W:W22:B10,18", "GO maxdepth 3")
    assert re.fullmatch(r"INFO nodes \d+ depth \d+ eval \d+ time [\d.]+ pv 22x15x6", info)
    assert best == "BESTMOVE 22x15x6"


def test_the_start_of_a_game_does_not_count_as_a_repetition():
    assert best_moves(talk(f"NEWGAME B:WK32:BK1{SHUFFLE * 2}", "GO maxdepth 1")) != ["none"]


@pytest.mark.parametrize(
    "game", ["W:W29:B22,25", f"B:WK32:BK1{SHUFFLE * 2} 1x5", f"W:WK27:BK1 27x32{SHUFFLE * 2}"]
)
def test_a_lost_or_drawn_game_has_no_move(game):
    assert talk(f"NEWGAME {game}", "GO") == ["READY", "BESTMOVE none"]


def test_stop_ends_a_search_without_a_limit():
    with Conversation("checkers-player") as engine:
        assert engine.until("READY") == ["READY"]
        engine.send("INIT", "STOP", "GO")
        engine.until("INFO")
        engine.send("STOP")
        assert engine.until("BESTMOVE")[-1].split()[1] in Board().legal_moves
        engine.send("GO", "QUIT")
        assert engine.process.wait(PATIENCE) == 0


def test_parameters_fit_the_limits_of_the_protocol():
    _, name, listing = talk("GETNAME", "GETPARAMETERS")
    assert name == "NAME Crownhead"
    names = listing.split()[1:]
    _, *answers = talk("SETPARAMETER Level easy", *(f"GETPARAMETER {name}" for name in names))
    assert "PARAMETER Level string easy" in answers
    assert "PARAMETER Threads int 1" in answers
    for name, answer in zip(names, answers, strict=True):
        _, named, kind, value = answer.split()
        assert named == name
        assert kind in ("int", "bool", "string")
        assert max(len(name), len(value)) <= 10


@pytest.mark.parametrize(
    ("line", "cause", "answers"),
    [
        ("SETPARAMETER Level ea", "Level must be one of", []),
        ("GETPARAMETER Colour", "no parameter is called", []),
        ("HELLO", "unknown command", []),
        ("GO maxtime soon", "maxtime needs a number", ["BESTMOVE none"]),
        ("MOVE 11x20\nGO maxdepth 1", "11x20 is illegal", ["BESTMOVE none"]),
        ("NEWGAME W:W33:B1\nGO maxdepth 1", "33", ["BESTMOVE none"]),
    ],
)
def test_errors_go_to_standard_error_and_a_new_game_recovers(line, cause, answers):
    done = run("checkers-player", stdin=f"{line}\nNEWGAME\nGO maxdepth 1\n")
    assert cause in done.stderr
    *lines, _, best = done.stdout.splitlines()
    assert lines == ["READY", *answers]
    assert best.split()[1] in Board().legal_moves
