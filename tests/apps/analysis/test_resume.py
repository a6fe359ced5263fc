import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from functools import cache, partial

import pytest

from crownhead import Board, CrownheadError, Limit
from crownhead.analysis import Candidate
from crownhead.analysis.findings import Findings, Question
from crownhead.analysis.games import questions
from crownhead.apps.analysis.first_journal import still_holds
from crownhead.apps.analysis.inputs import Inputs
from crownhead.apps.analysis.journal import FORMAT, Answers, journal_path
from crownhead.apps.analysis.run import analyse_games, choose_settings
from crownhead.apps.analysis.worker import survey_data
from crownhead.apps.jobs.executor import open_workers
from crownhead.apps.jobs.journal import open_journal
from crownhead.endgames import files
from crownhead.games.checkers.network import SHIPPED_WEIGHTS, Network
from crownhead.score import Score
from support.analyses import RELEASED, analyse, random_games, start_analysis

QUESTIONS = [Question("checkers", f"B:W32:B{square}", "", 80) for square in (1, 2, 3)]
# No search would find this.
PLANTED = Findings((Candidate("1-6", Score(321), None, ("1-6", "32-28")),), 999, False)
# Of games.pdn on standard input, at depth 6, with Threads=1, Evaluation=classic, Algorithm=best.
[RELEASED_JOURNAL] = RELEASED.glob("*.resume")


def settings_of(depth=2, **options):
    return choose_settings(Limit(depth=depth), options, all_moves=False)


@contextmanager
def interrupted(path, settings, *, resume=True):
    with suppress(KeyboardInterrupt), open_journal(path, FORMAT) as journal:
        yield Answers(journal, settings, cache(partial(survey_data, settings)), resume=resume)
        raise KeyboardInterrupt


def planted(folder, **options):
    path = folder / "run.resume"
    with interrupted(path, settings_of(**options)) as answers:
        answers.add((question, PLANTED) for question in QUESTIONS)
    return path


def is_resumed(path, **options):
    with interrupted(path, settings_of(**options)) as answers:
        return answers.get(QUESTIONS[0]) == PLANTED


def reused(path, settings):
    """For each of the released games, which of its questions the journal answers."""
    with interrupted(path, settings) as answers:
        return [
            {answers.get(question) is not None for question in questions(game.record, 80)}
            for game in Inputs([str(RELEASED / "games.pdn")])
        ]


@pytest.mark.system
@pytest.mark.parametrize("to_file", [True, False], ids=["to a file", "to standard output"])
def test_a_killed_run_resumes_to_the_same_output(tmp_path, monkeypatch, to_file):
    monkeypatch.setenv("CROWNHEAD_DATA", str(tmp_path / "data"))
    (tmp_path / "games").write_text(random_games(12, 12))
    arguments = ["games", "-", "--depth", 4, "--format", "csv", *["-o", "out.csv"] * to_file]
    expected = analyse(*arguments[:6], cwd=tmp_path).stdout
    options = ["--option", "Hash=1", "--option", "DrawPlies=60", "--jobs", 1]

    # The run cannot finish, as its second input is never closed.
    with start_analysis(*arguments, *options, stdin=subprocess.PIPE, cwd=tmp_path) as process:
        while not any(path.read_bytes().count(b"\n") > 9 for path in tmp_path.rglob("*.resume")):
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    assert not (tmp_path / "out.csv").exists()

    respelled = ["--option", "draw_plies=+60", "--option", "THREADS=1", "--game", "checkers"]
    done = analyse(*arguments, *respelled, cwd=tmp_path)
    assert "resuming" in done.stderr
    assert ((tmp_path / "out.csv").read_text() if to_file else done.stdout) == expected
    assert [path.name for path in tmp_path.rglob("*.*")] == ["out.csv"] * to_file


def test_what_the_journal_holds_is_not_searched_again(tmp_path):
    inputs, settings = Inputs([], ["B:W32:B1", "B:W32:B4", "B:W32:B1:H9"]), settings_of()
    with interrupted(planted(tmp_path), settings) as answers, open_workers(1) as workers:
        games = list(analyse_games(inputs, settings, workers, answers, lambda: None))
    assert [game.positions[0].depth == PLANTED.depth for game in games] == [True, False, False]


def test_damaged_and_cut_lines_are_passed_over(tmp_path):
    path = planted(tmp_path)
    path.write_bytes(path.read_bytes().replace(b",321,", b",123,", 1)[:-5])
    with interrupted(path, settings_of()) as answers:
        assert [answers.get(question) for question in QUESTIONS] == [None, PLANTED, None]


@pytest.mark.parametrize(
    ("change", "cause"), [({"depth": 3}, "limit was depth 2"), ({"Hash": 2}, "Hash was 1, not 2")]
)
def test_other_settings_are_named_and_cost_nothing(tmp_path, change, cause):
    path = planted(tmp_path)
    with pytest.raises(CrownheadError, match=cause):
        is_resumed(path, **change)
    assert is_resumed(path, Level="easy", OwnBook="false")
    with interrupted(path, settings_of(**change), resume=False) as answers:
        assert answers.get(QUESTIONS[0]) is None


def test_answers_are_used_only_with_the_weights_that_gave_them(tmp_path):
    weights, network = tmp_path / "my.weights", Network.read(SHIPPED_WEIGHTS)
    network.write(weights)
    path = planted(tmp_path, WeightsFile=weights)
    network._replace(parameters=b"\1\0" * 2 + network.parameters[4:]).write(weights)
    assert not is_resumed(path, WeightsFile=weights)
    network.write(tmp_path / "copy")
    assert is_resumed(path, WeightsFile=tmp_path / "copy")


def test_answers_are_used_only_with_the_databases_that_gave_them(tmp_path, monkeypatch):
    shipped, own = files.SHIPPED_FOLDER, tmp_path / "own"
    own.mkdir()
    monkeypatch.setattr(files, "SHIPPED_FOLDER", own)
    path = planted(tmp_path, EgdbPath=own)
    added = shutil.copy(shipped / "0m1k-0m1k.wdl", own)
    assert not is_resumed(path, EgdbPath=own)
    os.truncate(added, 30)
    assert is_resumed(path, EgdbPath=own)


def test_another_command_has_a_journal_of_its_own():
    def path_of(selection=None, **options):
        return journal_path(None, ["games.pdn"], [], settings_of(**options), selection)

    assert len({path_of(), path_of("3"), path_of(depth=3), path_of(WeightsFile="w")}) == 4
    assert path_of(WeightsFile="./w", threads="1") == path_of(WeightsFile="w")


@pytest.mark.system
@pytest.mark.parametrize("to_file", [True, False], ids=["to a file", "to standard output"])
def test_a_run_that_the_first_release_began_resumes(tmp_path, monkeypatch, to_file):
    monkeypatch.setenv("CROWNHEAD_DATA", str(tmp_path))
    arguments, games = ["-", "--depth", 6], (RELEASED / "games.pdn").read_text()
    expected = analyse(*arguments, stdin=games).stdout
    path = tmp_path / ("out.txt.resume" if to_file else f"analysis/{RELEASED_JOURNAL.name}")
    shutil.copy(RELEASED_JOURNAL, path)
    done = analyse(*arguments, *["-o", "out.txt"] * to_file, stdin=games, cwd=tmp_path)
    assert "resuming" in done.stderr
    assert "answers from Crownhead 0.1.0 are kept" in done.stderr
    written = (tmp_path / "out.txt").read_text("utf-8") if to_file else done.stdout
    assert moves_in(written) == moves_in(expected) != []
    assert not path.exists()


def moves_in(report):
    return re.findall(r"^ *\d+\.+ *([-x0-9]+)", report, re.M)


def test_of_the_first_releases_answers_only_those_that_still_hold_are_used(tmp_path):
    path = tmp_path / "out.resume"
    shutil.copy(RELEASED_JOURNAL, path)
    with pytest.raises(CrownheadError, match="other settings"):
        reused(path, settings_of(5, Evaluation="classic"))
    settings = settings_of(6, algorithm="BEST", Evaluation="classic")
    for _ in range(2):
        assert reused(path, settings) == [{True}, {False}, {False}]


def test_the_first_releases_endings_are_searched_again_with_six_pieces():
    boards = Board("B:W21-26:B1-6"), Board("B:W21-27:B1-6")
    assert [still_holds(PLANTED._replace(depth=9), board) for board in boards] == [False, True]


def test_the_first_releases_answers_are_not_mixed_with_newer_databases(tmp_path, monkeypatch):
    monkeypatch.setenv("CROWNHEAD_DATA", str(tmp_path))
    path = tmp_path / "out.resume"
    shutil.copy(RELEASED_JOURNAL, path)
    os.utime(path, (time.time() - 60,) * 2)
    files.user_folder().mkdir()
    shutil.copy2(files.SHIPPED_FOLDER / "0m1k-0m1k.wdl", files.user_folder())
    assert reused(path, settings_of(6, Evaluation="classic"))[0] == {False}
