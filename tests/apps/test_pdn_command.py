import json
import subprocess
import sys
from functools import partial

import pytest

from support import process

GAMES = (
    '[Black "M\u00fcller"]\n1. 11-15 22-18 2. 15-22 {forced} 1-0\n\n'
    '[Event "bad"]\n1. 11-15 11-15 *\n\n'
    '[FEN "W:W32:B1."]\n1. 32-28 /FEN "B:W18:B14"/ 14x23 *\n'
)


@pytest.fixture
def run(tmp_path):
    (tmp_path / "games.pdn").write_text(GAMES, encoding="utf-16", newline="\r\n")

    return partial(process.run, "pdn", cwd=tmp_path)


def test_each_record_is_an_object_and_an_error_fails_the_run(run):
    done = run("games.pdn", "--format", "jsonl")
    first, second, third = map(json.loads, done.stdout.splitlines())
    assert first == {
        "index": 1,
        "tags": {"Black": "M\u00fcller"},
        "fen": "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12",
        "moves": ["11-15", "22-18", "15x22"],
        "result": "1-0",
        "error": None,
    }
    assert second["error"].startswith("record 2, line 5, move 1 (ply 2): 11-15 is illegal")
    assert third["setups"] == [{"ply": 1, "fen": "B:W18:B14"}]
    assert done.stderr.splitlines() == [f"crownhead: error: games.pdn: {second['error']}"]
    assert done.returncode == 1


def test_clean_pdn_reads_back_without_the_bad_record(run):
    run("games.pdn", "--format", "pdn", "--output", "clean.pdn")
    done = run("clean.pdn", "-", stdin="9-13")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["index"], row["file"], row["moves"][-1], row["result"]) for row in rows] == [
        (1, "clean.pdn", "15x22", "1-0"),
        (2, "clean.pdn", "14x23", "*"),
        (3, "-", "9-13", "*"),
    ]
    assert done.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["games.pdn", "absent.pdn"], "absent.pdn"),
        (["games.pdn", "-o", "games.pdn", "--overwrite"], "games.pdn is also an input"),
        (["binary.pdn", "-o", "games.pdn", "--overwrite"], "binary.pdn is not a text file"),
        (["games.pdn", "-o", "binary.pdn"], "--overwrite"),
        (["games.pdn", "--game", "chess"], "chess"),
    ],
)
def test_a_failure_is_one_line_and_harms_no_file(run, tmp_path, arguments, cause):
    (tmp_path / "binary.pdn").write_bytes(bytes(64))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = run(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_empty_file_is_pointed_out(run):
    done = run("-")
    assert (done.returncode, done.stdout) == (0, "")
    assert "standard input holds no records" in done.stderr


@pytest.mark.parametrize("output_format", ["pdn", "jsonl"])
@pytest.mark.parametrize("text", ["", "Dear Marion", "1. 11-15 11-15 *"])
def test_a_run_that_yields_nothing_keeps_the_old_file(run, tmp_path, text, output_format):
    before = (tmp_path / "games.pdn").read_bytes()
    done = run("-", "--format", output_format, "-o", "games.pdn", "--overwrite", stdin=text)
    assert (done.returncode, (tmp_path / "games.pdn").read_bytes()) == (1, before)


def test_the_file_on_standard_input_is_not_replaced(tmp_path):
    path = tmp_path / "game.pdn"
    path.write_text("11-15")
    command = [sys.executable, "-m", "crownhead", "pdn", "-", "-o", path, "--overwrite"]
    with path.open() as file:
        done = subprocess.run(command, stdin=file, capture_output=True, text=True, check=False)
    assert (done.returncode, path.read_text()) == (1, "11-15")
    assert "input" in done.stderr


def test_the_game_may_be_named(run):
    assert json.loads(run("-", "--game", "connect4", stdin="4433").stdout)["moves"] == list("4433")


@pytest.mark.parametrize("output_format", ["pdn", "jsonl"])
def test_no_control_character_reaches_a_terminal(run, output_format):
    text = '[Black "\x1b[2J"] 11-15 {\x1b]0;x\x07\x9b} *\n[Site \x1b[2J]\n*\n[Variant "pool\x1b"] *'
    done = run("-", "--format", output_format, stdin=text)
    assert "11-15" in done.stdout
    assert done.stderr.count("\n") == 2
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()
