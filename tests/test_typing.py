"""The manual's examples, checked as a user's own code is."""

import doctest
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FOLDERS = {"engine": "", "ext": "ext", "protocol": "protocol", "apps": "apps"}
EVERYDAY = """
from crownhead import Board, Engine, Limit

board, engine = Board(), Engine()
move = engine.play(board, Limit(depth=1)).move
squares: list[int] = [move.from_square, board.legal_moves[0].to_square, *board.pop().captured]
board.push(engine.analyse(board.fen(), Limit(depth=1)).move)
"""
# So that the check is seen to bite, even on the type that need not be tested for None.
MISTAKE = "move.from_squar\n"


def as_module(page):
    """Each example stays on its own line, so that an error's number is that of the page."""
    lines = []
    for example in doctest.DocTestParser().get_examples(page.read_text("utf-8").replace("```", "")):
        lines += [""] * (example.lineno - len(lines)) + example.source.splitlines()
    return "\n".join(lines)


@pytest.mark.system
def test_the_manuals_examples_pass_a_strict_type_check(tmp_path):
    pytest.importorskip("mypy")
    # As in site-packages, where mypy takes the types and leaves the code alone.
    for folder, place in FOLDERS.items():
        others = shutil.ignore_patterns("data", "static", "__pycache__", "*.so", "*.pyd")
        shutil.copytree(ROOT / folder, tmp_path / "site/crownhead" / place, ignore=others)
    (user := tmp_path / "user").mkdir()
    modules = {f"page_{page.stem.replace('-', '_')}": as_module(page) for page in PAGES}
    assert sum(map(bool, modules.values())) > 5
    for name, source in (modules | {"everyday": EVERYDAY + MISTAKE}).items():
        (user / f"{name}.py").write_text(source, "utf-8")
    checked = subprocess.run(
        [
            sys.executable,
            "-m",
            "mypy",
            "--strict",
            "--no-error-summary",
            "--cache-dir",
            os.devnull,
            ".",
        ],
        cwd=user,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
    )
    errors = [line for line in checked.stdout.splitlines() if ": error: " in line]
    assert [line for line in errors if 'from_squar"' not in line] == [], checked.stdout
    assert len(errors) == 1, checked.stderr
