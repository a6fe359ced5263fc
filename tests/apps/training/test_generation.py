from dataclasses import replace

import pytest

from crownhead import CrownheadError
from crownhead.apps.training.generation import Generation, Recipe
from support.process import run

RECIPE = Recipe(positions=1000, nodes=100, views=4000, window=3, width=128, games=2, seed=1)


def test_a_generation_is_finished_as_it_was_begun(tmp_path):
    Generation(tmp_path, 1).begin(RECIPE)
    Generation(tmp_path, 1).begin(RECIPE)
    with pytest.raises(CrownheadError, match="--nodes 100, not 200"):
        Generation(tmp_path, 1).begin(replace(RECIPE, nodes=200))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("--width", 200), "multiple of 128"), (("--games", 3), "even"), (("--egdb", "?"), "folder")],
)
def test_bad_settings_are_refused_before_any_work(arguments, cause, tmp_path):
    done = run("train", tmp_path / "run", *arguments)
    assert done.returncode == 1
    assert cause in done.stderr
    assert not (tmp_path / "run").exists()
