import shutil

import pytest

from crownhead import CrownheadError, DataFileError
from crownhead.apps.training import samples
from crownhead.apps.training.folder import RunFolder
from crownhead.apps.training.generation import Generation, Recipe
from crownhead.games.checkers.network import FORMAT, SHIPPED_WEIGHTS
from support import RELEASED
from support.process import run

RECIPE = Recipe(1000, nodes=30, samples_seen=172_032, window=3, width=128, games=4, seed=1)
MINE = RELEASED / "training/start.weights"
FITTED = RELEASED / "training/stopped-in-match/fitted.weights"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def finish(folder, number, elo):
    generation = folder.generation(number)
    generation.begin(RECIPE, {})
    generation.note(losses=(2, 1), rating=(elo, elo - 1, elo + 1))
    shutil.copy(FITTED, generation.weights)


@pytest.fixture
def folder(tmp_path):
    return RunFolder(tmp_path)


@pytest.mark.parametrize("name", ["best.weights", "start.weights"])
@pytest.mark.parametrize("start", [None, str(MINE)], ids=["default", "the same"])
def test_weights_in_a_new_folder_are_the_start(name, start, folder):
    shutil.copy(MINE, folder.path / name)
    folder.open(start)
    finish(folder, 1, elo=-5)
    folder.publish_best()
    assert folder.best().read_bytes() == folder.best_weights.read_bytes() == MINE.read_bytes()
    finish(folder, 2, elo=5)
    folder.publish_best()
    assert folder.best_weights.read_bytes() == FITTED.read_bytes()
    assert folder.start_weights.read_bytes() == MINE.read_bytes()


def test_an_empty_folder_starts_from_the_shipped_weights(folder):
    folder.open(None)
    assert folder.best().read_bytes() == SHIPPED_WEIGHTS.read_bytes()


@pytest.mark.parametrize("name", ["best.weights", "start.weights"])
@pytest.mark.parametrize(
    ("start", "content", "cause"),
    [
        ("shipped", MINE.read_bytes(), "is not the start"),
        ("classic", MINE.read_bytes(), "is not the start"),
        (str(FITTED), MINE.read_bytes(), "is not the start"),
        (None, MINE.read_bytes()[:-1], "is truncated"),
        (None, b"my notes", "is not a Crownhead weights file"),
        (None, FORMAT._replace(version=4).pack(b""), "has format 4"),
    ],
    ids=range(6),
)
def test_weights_that_cannot_be_the_start_are_left_alone(name, start, content, cause, folder):
    (folder.path / name).write_bytes(content)
    with pytest.raises(CrownheadError, match=f"{name} {cause}"):
        folder.open(start)
    assert contents(folder.path) == {folder.path / name: content}


def test_best_weights_put_into_a_run_are_left_alone(folder):
    folder.open(None)
    finish(folder, 1, elo=5)
    shutil.copy(MINE, folder.best_weights)
    for step in (folder.publish_best, lambda: folder.open(None)):
        with pytest.raises(CrownheadError, match=r"best\.weights is not from this run"):
            step()
    assert folder.best_weights.read_bytes() == MINE.read_bytes()


@pytest.mark.parametrize(
    ("start", "is_other"), [(MINE, False), ("shipped", True), ("classic", True)]
)
def test_a_begun_run_keeps_its_start(start, is_other, released_run, capsys):
    folder = RunFolder(released_run("fit"))
    folder.open(str(start))
    assert folder.best().read_bytes() == MINE.read_bytes()
    assert ("is not used" in capsys.readouterr().err) == is_other


def test_a_link_is_not_written_through(folder):
    folder.best_weights.symlink_to(shutil.copy(MINE, folder.path / "mine"))
    with pytest.raises(CrownheadError, match="is a link"):
        folder.open(None)


def test_later_generations_are_not_joined_to_one_made_anew(folder):
    finish(folder, 1, elo=5)
    finish(folder, 2, elo=5)
    shutil.rmtree(folder.generation(1).folder)
    with pytest.raises(CrownheadError, match="generation-2 does not follow"):
        folder.open(None)


@pytest.mark.parametrize(
    ("name", "is_begun"),
    [
        *((name, False) for name in ("000000.samples", "fit.checkpoint", "fitted.weights")),
        *((name, True) for name in ("fitted.weights", "match.json", "match.json.journal")),
    ],
)
def test_a_file_that_a_generation_has_yet_to_write_is_left_alone(name, is_begun, tmp_path):
    generation = Generation(tmp_path, 1)
    generation.begin(RECIPE, {}) if is_begun else generation.folder.mkdir()
    (generation.folder / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(CrownheadError, match=f"{name} is not from this run"):
        generation.begin(RECIPE, {})
    assert contents(tmp_path) == before


@pytest.mark.parametrize("content", [b"my notes", samples.FORMAT._replace(version=2).pack(b"")])
def test_samples_that_are_not_ours_are_not_played_again(content, tmp_path):
    (tmp_path / "0.samples").write_bytes(content)
    with pytest.raises(DataFileError, match=r"0\.samples"):
        samples.is_whole(tmp_path / "0.samples")


@pytest.mark.parametrize(
    ("changes", "databases", "cause"),
    [
        ({"nodes": 200}, "5", "--nodes 30, not 200"),
        ({"samples_seen": 9}, "5", "--views 172032, not 9"),
        ({}, "6", "databases 5, not 6"),
    ],
)
def test_a_generation_is_finished_as_it_was_begun(changes, databases, cause, tmp_path):
    for _ in range(2):
        Generation(tmp_path, 1).begin(RECIPE, {"databases": "5"})
    with pytest.raises(CrownheadError, match=cause):
        Generation(tmp_path, 1).begin(RECIPE._replace(**changes), {"databases": databases})


@pytest.mark.parametrize("step", ["fit", "match"])
def test_a_released_run_opens(step, released_run):
    folder = RunFolder(released_run(step))
    folder.open(None)
    generation = folder.generation(1)
    generation.begin(RECIPE, {"databases": "5"})
    assert (generation.is_fitted, folder.best()) == (step == "match", folder.start_weights)
    assert sum(map(len, samples.read_inputs(generation.shards()))) == 1000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("--width", 200), "multiple of 128"), (("--games", 3), "even"), (("--egdb", "?"), "folder")],
)
def test_bad_settings_are_refused_before_any_work(arguments, cause, tmp_path):
    done = run("train", tmp_path / "run", *arguments)
    assert done.returncode == 1
    assert cause in done.stderr
    assert not (tmp_path / "run").exists()
