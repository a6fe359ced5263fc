"""Every command that writes a file keeps to the one rule."""

import ast
import re
import stat
import subprocess
from pathlib import Path

import pytest

from support.books import entry, graph_of
from support.commands import COMMANDS, run_in
from support.fake_engine import command_line as fake
from support.process import COMMAND
from support.proofs import EXCHANGE, proof_of

pytest.importorskip("resource")

ROOT = Path(__file__).parents[2]
OUTPUT_OPTIONS = {"--output", "--summary", "--csv", "--plot", "--pdn", "--json"}
ANALYSIS = ["../games.pdn", "--depth", 1, "--jobs", 1]
PROBLEM = ["../problem.txt", "--nodes", 1000, "--jobs", 1]
COMPARISON = ["--depth", 1]
MATCH = ["--engine", fake(), "--engine", fake(), "--games", 2, "--max-plies", 4]
# For each output option, a name for the file and the other arguments of a short run.
RUNS = {
    ("analyse", "--output"): ("out.txt", ANALYSIS),
    ("analyse", "--summary"): ("out.json", ANALYSIS),
    ("book export", "--output"): ("out.txt", ["--book", "../a.book"]),
    ("book import", "--output"): ("out.book", ["../games.pdn", "--jobs", 1]),
    ("book tree", "--output"): ("out.pdn", ["--book", "../a.book"]),
    ("compare", "--csv"): ("out.csv", COMPARISON),
    ("compare", "--plot"): ("out.svg", COMPARISON),
    ("diagram", "--output"): ("out.svg", ["../games.pdn"]),
    ("find", "--output"): ("out.txt", ["../games.pdn"]),
    ("fit othello", "--output"): ("out.pxd", ["--games", 100, "--jobs", 1]),
    ("match", "--json"): ("out.json", MATCH),
    ("match", "--pdn"): ("out.pdn", MATCH),
    ("pdn", "--output"): ("out.jsonl", ["../games.pdn"]),
    ("proof export", "--output"): ("out.txt", ["../a.proof"]),
    ("proof pdn", "--output"): ("out.pdn", ["../a.proof"]),
    ("prove", "--output"): ("out.proof", ["--fen", EXCHANGE, "--jobs", 1]),
    ("problem", "--output"): ("out.txt", PROBLEM),
    ("puzzles", "--output"): ("out.html", PROBLEM),
    ("puzzles", "--pdn"): ("out.pdn", PROBLEM),
}
BOOK = graph_of(entry("", {})).pack()


def test_every_output_option_is_tried_here():
    outputs = {(name, flag) for name in COMMANDS for flag in OUTPUT_OPTIONS & {*COMMANDS[name]}}
    assert outputs == RUNS.keys()
    assert {name for name in COMMANDS if "--overwrite" in COMMANDS[name]} == {n for n, _ in RUNS}


@pytest.mark.system
@pytest.mark.parametrize(("command", "option"), RUNS)
def test_a_file_is_replaced_only_when_asked_and_when_all_goes_well(tmp_path, command, option):
    name, others = RUNS[command, option]
    arguments = [*command.split(), *others, option, name]
    (tmp_path / "games.pdn").write_text("1. 11-15 23-19 *")
    (tmp_path / "problem.txt").write_text("W:WK17,K27:B18,K29,K30")
    (tmp_path / "a.book").write_bytes(BOOK)
    proof_of(EXCHANGE).save(tmp_path / "a.proof")
    (folder := tmp_path / "here").mkdir()
    old = BOOK if name.endswith(".book") else b"The user's own."
    neighbours = {folder / f"{name}{suffix}" for suffix in (".partial", ".lock")}
    for path in (output := folder / name, *neighbours):
        path.write_bytes(old)
    output.chmod(0o600)

    refused = run_in(folder, arguments)
    assert (refused.returncode, output.read_bytes()) == (1, old)
    assert "--overwrite" in refused.stderr

    on_a_full_disk = run_in(folder, [*arguments, "--overwrite"], size=40)
    assert (on_a_full_disk.returncode, output.read_bytes()) == (1, old)
    assert "too large" in on_a_full_disk.stderr

    done = run_in(folder, [*arguments, "--overwrite"])
    assert done.returncode == 0, done.stderr
    assert output.read_bytes() not in (old, b"")
    assert {path.read_bytes() for path in neighbours} == {old}
    written = set(folder.iterdir()) - neighbours
    assert written <= {output, folder / f"{name}.journal"}
    assert {stat.S_IMODE(path.stat().st_mode) for path in written} == {0o600}


@pytest.mark.system
@pytest.mark.parametrize("command", ["pdn", "analyse --depth 1"])
@pytest.mark.parametrize("rest", ["- -o f.pdn --overwrite < f.pdn", "f.pdn >> f.pdn"])
def test_an_input_is_known_behind_a_redirection(tmp_path, command, rest):
    (path := tmp_path / "f.pdn").write_text("1. 11-15 *")
    shell = ["sh", "-c", f'"$@" {command} {rest}', "sh", *COMMAND]
    done = subprocess.run(shell, cwd=tmp_path, capture_output=True, text=True)
    assert "also an input" in done.stderr
    assert path.read_text() == "1. 11-15 *"


def writes(call):
    called = ast.unparse(call.func)
    if re.search(r"\.(write_bytes|write_text|touch)$|^shutil\.(copy2?|copyfile|move)$", called):
        return True
    values = [*call.args, *(keyword.value for keyword in call.keywords)]
    modes = [str(value.value) for value in values if isinstance(value, ast.Constant)]
    return called.endswith("open") and any(re.fullmatch("[rbt]*[wax+][bt+]*", m) for m in modes)


def test_no_other_code_writes_a_file_by_itself():
    writers = {
        path.relative_to(ROOT).as_posix()
        for folder in ("engine", "protocol", "apps")
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and writes(node)
    }
    others = {name for name in writers if not name.startswith(("engine/files/", "apps/jobs/"))}
    # Its tables are mapped into memory as they are solved, in a folder of its own.
    assert others == {"engine/endgames/building/workshop.py"}
