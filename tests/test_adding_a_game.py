"""The manual's Nim, added to a copy of the installed package."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import crownhead
from crownhead import apps, ext, protocol

pytestmark = pytest.mark.system

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for folder in ("apps", "engine", "ext", "protocol"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("data"))
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    page = (ROOT / "docs/adding-a-game.md").read_text(encoding="utf-8")
    for name, code in re.findall(r'^"""(\S+)"""\n(.*?)^```', page, re.M | re.S):
        (source / name).parent.mkdir()
        (source / name).with_name("__init__.py").touch()
        (source / name).write_text(code)
    build = [sys.executable, "setup.py", "-q", "build_ext", "--inplace"]
    subprocess.run(build, cwd=source, env=os.environ | {"CROWNHEAD_MODULES": "nim.*"}, check=True)
    for package in (crownhead, apps, ext, protocol):
        place = site.joinpath(*package.__name__.split("."))
        shutil.copytree(Path(package.__file__).parent, place, dirs_exist_ok=True)
    shutil.copytree(source / "ext/nim", site / "crownhead/ext/nim")
    shutil.copytree(source / "engine/games/nim", site / "crownhead/games/nim")
    return site


def run(site, *arguments, given=""):
    command = [sys.executable, "-m", "crownhead", *arguments]
    return subprocess.check_output(command, input=given, cwd=site, text=True)


def test_the_protocol_solves_it(site):
    lines = run(site, given="setoption name Game value nim\nposition fen 10 B\nd\ngo depth 9\n")
    assert "oooooooooo\n" in lines
    assert " score mate 3 " in lines
    assert lines.splitlines()[-1].startswith("bestmove t2")


def test_a_match_is_played_read_and_analysed(site):
    engine = f"{sys.executable} -m crownhead"
    engines = ["--engine", f"{engine} depth=21", "--engine", f"{engine} option.Level=easy depth=1"]
    rules = ["--game", "nim", "--openings", "start", "--games", "2"]
    run(site, "match", *engines, *rules, "--pdn", "nim.pdn")
    games = [json.loads(line) for line in run(site, "pdn", "nim.pdn").splitlines()]
    assert [sum(int(move[1]) for move in game["moves"]) for game in games] == [21, 21]
    assert games[0]["result"] == "1-0"
    rows = run(site, "analyse", "nim.pdn", "--depth", "21", "--format", "jsonl").splitlines()
    assert json.loads(rows[0])["best"] == "t1"


def test_it_is_compared_and_played_in_the_terminal(site):
    table = run(site, "compare", "--game", "nim", "--fen", "5 B", "--depth", "3", "--csv", "-")
    assert {row.split(",")[7] for row in table.splitlines()[1:]} == {"t1"}
    played = run(site, "play", "--terminal", "--game", "nim", "--fen", "5 B", given="t3\n")
    assert "Crownhead plays t2." in played
    assert "White wins. No moves." in played
