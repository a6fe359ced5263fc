import re
from pathlib import Path

import numpy as np
import pytest

from crownhead import Engine
from crownhead.apps import cli
from crownhead.apps.jobs.executor import open_workers
from crownhead.apps.training import othello
from support.plain_othello import perfect_margin, random_position
from support.process import run

SHIPPED = Path(__file__).parents[3] / "ext/othello/weights.pxd"
WEIGHTS = [int(number) for number in re.findall(r"(-?\d+),", SHIPPED.read_text())]


def first_sample(board):
    return othello.fitting.play_out(board.state.fields(), WEIGHTS, 1, 7)[0]


@pytest.mark.parametrize("empties", [50, 33, 16, 9])
def test_the_fitted_model_is_the_kernels(empties):
    board = random_position(seed=1, empties=empties)
    slopes = np.array(first_sample(board)[0]) / othello.fitting.SLOPE_UNIT
    # The kernel rounds each weight to a whole number.
    rounding = abs(slopes).sum()
    assert slopes @ WEIGHTS == pytest.approx(Engine().evaluate(board), abs=rounding)


def test_endings_are_labelled_with_the_truth():
    board = random_position(seed=2, empties=7)
    assert first_sample(board)[1] == 100 * perfect_margin(board.fen())


def test_the_seed_fixes_the_weights_however_the_games_are_shared_out(monkeypatch):
    def fit(seed, games_per_task):
        monkeypatch.setattr(othello, "GAMES_PER_TASK", games_per_task)
        with open_workers(1) as workers:
            return othello.fit_weights(6, seed, workers, lambda games: None)

    assert fit(1, 6) == fit(1, 4) != fit(2, 6)


def test_an_existing_file_is_kept(tmp_path):
    (tmp_path / "mine").write_text("mine")
    done = run("fit", "othello", "--output", tmp_path / "mine")
    assert (done.returncode, (tmp_path / "mine").read_text()) == (1, "mine")
    assert "--overwrite" in done.stderr


@pytest.mark.system
@pytest.mark.timeout(600)
def test_the_command_makes_the_shipped_table(capsys):
    with pytest.raises(SystemExit):
        cli.run(["fit", "othello"])
    assert capsys.readouterr().out == SHIPPED.read_text()
