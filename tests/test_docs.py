import doctest
import os
import re
import shlex
import subprocess
import sysconfig
from pathlib import Path

import pytest
import typer

from crownhead import board, engine, pdn, score
from crownhead.apps.cli import build_app
from crownhead.book import book
from crownhead.endgames import database

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def shell_examples():
    """Each command in the pages, with the output that is shown for it."""
    for page in PAGES:
        text = page.read_text(encoding="utf-8").replace("\\\n", "")
        for kind, block in re.findall(r"^```(sh|console)\n(.*?)^```", text, re.M | re.S):
            if kind == "sh":
                yield from ((line, "") for line in block.splitlines())
            else:
                yield from re.findall(r"^[$>] (.*)\n((?:(?![$>] ).*\n)*)", block, re.M)


# The others need a browser, or a collection of games.
TRANSCRIPTS = [
    (command, shown)
    for command, shown in shell_examples()
    if shown and not re.search(r"crownhead play|\.pdn", command)
]
COMMANDS = [command for command, _ in shell_examples() if command.startswith("crownhead ")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    examples = doctest.DocTestParser().get_doctest(text.replace("```", ""), {}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=LOOSELY).run(examples).failed == 0
    links = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("module", [board, book, database, engine, pdn, score])
def test_the_examples_in_docstrings_run(module):
    results = doctest.testmod(module)
    assert results.attempted
    assert not results.failed


@pytest.mark.skipif(os.name != "posix", reason="they are written for a POSIX shell")
@pytest.mark.parametrize(("command", "shown"), TRANSCRIPTS, ids=range(len(TRANSCRIPTS)))
def test_a_command_prints_what_the_page_shows(command, shown, tmp_path):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    printed = subprocess.check_output(
        command, shell=True, cwd=tmp_path, env=os.environ | {"PATH": path}, encoding="utf-8"
    )
    assert doctest.OutputChecker().check_output(shown, printed, LOOSELY), printed


def test_the_long_commands_have_options_that_exist():
    program = typer.main.get_command(build_app(""))
    assert len(COMMANDS) > 20
    for line in COMMANDS:
        command, words = program, shlex.split(line, comments=True)[1:]
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context(line, words)
