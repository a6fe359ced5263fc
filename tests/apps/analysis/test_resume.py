import subprocess
import time
from contextlib import suppress

import pytest

from crownhead import CrownheadError, Limit
from crownhead.analysis import Candidate
from crownhead.analysis.findings import Findings, Question
from crownhead.apps.analysis.inputs import Inputs
from crownhead.apps.analysis.journal import journal_path, open_journal
from crownhead.apps.analysis.run import analyse_games, choose_settings
from crownhead.apps.jobs.executor import open_workers
from crownhead.score import Score
from support.analyses import analyse, random_games, start_analysis

SETTINGS = choose_settings(Limit(depth=2), {}, all_moves=False)
QUESTIONS = [Question("checkers", f"B:W32:B{square}") for square in (1, 2, 3)]
# No search would find this.
PLANTED = Findings((Candidate("1-6", Score(321), None, ("1-6", "32-28")),), 999, False)


def interrupted(path, settings=SETTINGS):
    with suppress(KeyboardInterrupt), open_journal(path, settings, resume=True) as journal:
        journal.add((question, PLANTED) for question in QUESTIONS)
        raise KeyboardInterrupt
    return path


@pytest.mark.parametrize("to_file", [True, False], ids=["to a file", "to standard output"])
def test_a_killed_run_resumes_to_the_same_output(tmp_path, monkeypatch, to_file):
    monkeypatch.setenv("CROWNHEAD_DATA", str(tmp_path / "data"))
    games = random_games(12, 12)
    arguments = ["-", "--depth", 4, "--format", "csv", *(["-o", "out.csv"] if to_file else [])]
    expected = analyse(*arguments[:5], stdin=games).stdout

    # The run cannot finish, as its input is never closed.
    with start_analysis(*arguments, "--jobs", 1, stdin=subprocess.PIPE, cwd=tmp_path) as process:
        process.stdin.write(games.encode())
        process.stdin.flush()
        while not any(path.read_bytes().count(b"\n") > 9 for path in tmp_path.rglob("*.resume")):
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    assert not (tmp_path / "out.csv").exists()

    done = analyse(*arguments, stdin=games, cwd=tmp_path)
    assert "resuming" in done.stderr
    assert ((tmp_path / "out.csv").read_text() if to_file else done.stdout) == expected
    assert [path.name for path in tmp_path.rglob("*.*")] == ["out.csv"] * to_file


def test_what_the_journal_holds_is_not_searched_again(tmp_path):
    inputs = Inputs([], ["B:W32:B1", "B:W32:B4"])
    path = interrupted(tmp_path / "run.resume")
    with open_journal(path, SETTINGS, resume=True) as journal, open_workers(1) as workers:
        games = list(analyse_games(inputs, SETTINGS, workers, journal, lambda: None))
    assert [game.positions[0].depth == PLANTED.depth for game in games] == [True, False]
    assert not path.exists()


def test_damaged_and_cut_lines_are_passed_over(tmp_path):
    path = interrupted(tmp_path / "run.resume")
    path.write_bytes(path.read_bytes().replace(b",321,", b",123,", 1)[:-5])
    with open_journal(path, SETTINGS, resume=True) as journal:
        assert [journal.get(question) for question in QUESTIONS] == [None, PLANTED, None]


def test_other_settings_are_refused_unless_the_run_starts_afresh(tmp_path):
    path = interrupted(tmp_path / "run.resume", SETTINGS._replace(limit=Limit(depth=3)))
    before = path.read_bytes()
    with pytest.raises(CrownheadError, match=r"other settings.*--no-resume"):
        interrupted(path)
    assert path.read_bytes() == before
    with open_journal(path, SETTINGS, resume=False) as journal:
        assert len(journal) == 0


def test_a_reader_that_leaves_does_not_cost_the_journal(tmp_path):
    path = interrupted(tmp_path / "run.resume")
    with pytest.raises(BrokenPipeError), open_journal(path, SETTINGS, resume=True):
        raise BrokenPipeError
    with open_journal(path, SETTINGS, resume=True) as journal:
        assert len(journal) == len(QUESTIONS)


def test_a_second_run_leaves_the_first_its_journal(tmp_path):
    path = interrupted(tmp_path / "run.resume")
    with open_journal(path, SETTINGS, resume=True) as journal:
        with open_journal(path, SETTINGS, resume=False) as second:
            assert len(second) == 0
        assert journal.get(QUESTIONS[0]) == PLANTED


def test_a_look_at_some_records_has_a_journal_of_its_own():
    whole = journal_path(None, ["games.pdn"], [], SETTINGS)
    assert journal_path(None, ["games.pdn"], [], SETTINGS, "3") != whole
