import zlib

import numpy as np
import pytest

from crownhead import Board, CrownheadError, DataFileError, Engine
from crownhead.apps.training import samples
from crownhead.apps.training.folder import RunFolder
from crownhead.apps.training.generation import Generation, Recipe
from crownhead.apps.training.selfplay import Shard, play_shard
from crownhead.ext.checkers.selfplay import network_inputs
from crownhead.games.checkers import kernel
from crownhead.games.checkers.network import SHIPPED_WEIGHTS, Chances, Network
from support import RELEASED
from support.process import run

pytestmark = pytest.mark.system
torch = pytest.importorskip("torch")

from crownhead.apps.training import calibration, fitting  # noqa: E402
from crownhead.apps.training.model import SPARSE, Model, sparse_layers  # noqa: E402
from crownhead.apps.training.pipeline import Run  # noqa: E402
from crownhead.apps.training.volatility import fit_gauges  # noqa: E402

SMALL_RUN = ("--positions", 20_000, "--nodes", 30, "--width", 128, "--games", 4, "--jobs", 1)
RELEASED_RUN = ("--positions", 1000, "--nodes", 30, "--views", 172_032, "--games", 4, "--jobs", 1)


@pytest.fixture(scope="module")
def shard(tmp_path_factory):
    path = tmp_path_factory.mktemp("samples") / "0.samples"
    samples.FORMAT.write(path, play_shard(Shard(0, 1, 20_000, 30, None, ""))[1])
    return path


def test_the_kernel_scores_as_the_model_does(shard):
    network = Network.read(SHIPPED_WEIGHTS)
    model = Model.from_integers(network.width, network.parameters)
    assert model.to_integers() == network.parameters
    played = np.frombuffer(samples.FORMAT.read(shard), samples.SAMPLE)[:2000]
    inputs = np.frombuffer(network_inputs(played.tobytes()), samples.INPUT)
    with torch.no_grad():
        by_stage = model(np.stack([inputs] * samples.STAGES))
    expected = by_stage[torch.tensor(inputs["stage"]).long(), torch.arange(len(inputs))]
    evaluator = kernel.Evaluator(network.weights())
    states = (kernel.State((*map(int, row.tolist()[:3]), 0, 0)) for row in played)
    assert [evaluator.score(state) for state in states] == pytest.approx(expected.tolist(), abs=2)


def test_the_gradients_are_those_of_plain_matrices(shard):
    inputs = np.stack([stage[:50] for stage in samples.read_inputs([shard])]).view(samples.INPUT)
    words = np.ascontiguousarray(inputs["pieces"])
    bits = torch.from_numpy(np.unpackbits(words.view("u1"), axis=2, bitorder="little")).float()
    rows, biases, weights = (Model(256).values[name] for name in SPARSE)
    left, right = (bits @ rows + biases).clamp(0, 1).chunk(2, dim=2)
    plain, fast = (left * right) @ weights.mT, sparse_layers(words, rows, biases, weights)
    torch.testing.assert_close(fast, plain)
    gradients = (
        torch.autograd.grad(units.square().sum(), (rows, biases, weights))
        for units in (fast, plain)
    )
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def matrices_of(path):
    network = Network.read(path)
    values = Model.from_integers(network.width, network.parameters).values
    return torch.cat([values[name].flatten() for name in ("first_weights", "second_weights")])


def test_a_released_checkpoint_resumes_with_all_its_state(released_run):
    folder = RunFolder(released_run("fit"))
    start, generation = Network.read(folder.start_weights), folder.generation(1)
    inputs, seed = samples.read_inputs(generation.shards()), zlib.crc32(b"1 1 fit")
    unbroken = fitting.Fit(Model.from_integers(128, start.parameters), inputs, 172_032, seed)
    unbroken.run(folder.path / "none", lambda step: None)
    resumed, steps = fitting.Fit(Model(128), inputs, 172_032, seed), []
    resumed.run(generation.checkpoint, steps.append)
    assert steps == [4, 5, 6]
    values = (fit.model.state_dict() for fit in (resumed, unbroken))
    # Rounding makes a difference of 5e-6, and a lost momentum one of 2e-4.
    torch.testing.assert_close(*values, atol=3e-5, rtol=0)


def test_a_fit_stopped_under_the_release_ends_as_it_did_there(released_run):
    done = run("train", released_run("fit"), *RELEASED_RUN)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("generation 1: loss 0.00174 to 0.00153, Elo ")


def test_a_match_stopped_under_the_release_is_finished(released_run):
    folder = released_run("match")
    done = run("train", folder, *RELEASED_RUN)
    assert (done.returncode, done.stderr) == (0, "crownhead: resuming after 2 saved games\n")
    assert done.stdout.startswith("generation 1: loss 0.00174 to 0.00153, Elo ")
    journal = "match.json.journal"
    saved = (RELEASED / "training/stopped-in-match" / journal).read_bytes().splitlines()
    games = (folder / "generation-1" / journal).read_bytes().splitlines()[2:]
    assert (len(games), games[:2]) == (4, saved[2:])


@pytest.mark.parametrize(
    ("width", "version", "cause"),
    [(256, 2, "does not fit"), (128, 1, "format 1, which no release"), (128, 3, "newer")],
)
def test_a_checkpoint_that_will_not_do_is_refused_by_name(width, version, cause, shard, tmp_path):
    payload = fitting.CHECKPOINT.read(RELEASED / "training/stopped-in-fit/fit.checkpoint")
    fitting.CHECKPOINT._replace(version=version).write(tmp_path / "old", payload)
    fit = fitting.Fit(Model(width), samples.read_inputs([shard]), 1, seed=1)
    with pytest.raises(DataFileError, match=f"old .*{cause}"):
        fit.run(tmp_path / "old", pytest.fail)


def test_a_fit_learns_and_resumes_to_the_same_weights(shard, tmp_path, monkeypatch):
    def new_fit():
        return fitting.Fit(Model(128), samples.read_inputs([shard]), 40 * fitting.BATCH, seed=1)

    def interrupt(step):
        if step == 25:
            raise KeyboardInterrupt

    whole = new_fit()
    loss_before = whole.validation_loss()
    whole.run(tmp_path / "whole", lambda step: None)
    assert whole.validation_loss() < 0.95 * loss_before

    monkeypatch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        new_fit().run(tmp_path / "broken", interrupt)
    resumed, steps = new_fit(), []
    resumed.run(tmp_path / "broken", steps.append)
    assert steps == list(range(26, 41))
    assert resumed.model.to_integers() == whole.model.to_integers()


def test_fitted_gauges_foresee_which_scores_a_search_will_move():
    network = Network.read(SHIPPED_WEIGHTS)
    played = np.frombuffer(play_shard(Shard(0, 1, 40_000, 100, network, ""))[1], samples.SAMPLE)
    gauges = fit_gauges(Model.from_integers(network.width, network.parameters), played[10_000:])
    evaluator = kernel.Evaluator(network._replace(gauges=gauges).weights())
    unseen = played[:10_000][abs(played["score"][:10_000]) < 100]
    states = [kernel.State((*map(int, row.tolist()[:3]), 0, 0)) for row in unseen]
    rises = unseen["score"] - np.array([evaluator.score(state) for state in states])
    bounds = np.array([evaluator.volatility(state) for state in states]).T
    for changes, bound in zip((-rises, rises), bounds, strict=True):
        assert 0.05 < np.mean(changes > bound) < 0.25
        is_calm = bound <= np.median(bound)
        assert np.quantile(changes[is_calm], 0.9) < np.quantile(changes[~is_calm], 0.9) / 2


def test_calibration_finds_known_chances():
    random, truth = np.random.default_rng(1), Chances(40, 70, 10, 25)
    made = np.zeros(40_000, samples.SAMPLE)
    pieces = random.integers(2, 25, len(made))
    made["own"], made["score"] = 2**pieces - 1, random.integers(-80, 80, len(made))
    for row, count, luck in zip(made, pieces, random.random(len(made)), strict=True):
        win, loss = (truth.of_win(side * row["score"], count) for side in (1, -1))
        row["result"] = 1 if luck < win else -1 if luck > 1 - loss else 0
    assert calibration.fit_chances(made) == pytest.approx(truth, rel=0.1)


def test_a_run_gives_weights_and_mends_itself(tmp_path):
    command = ("train", tmp_path, "--start", "classic", *SMALL_RUN)
    first = run(*command)
    assert (first.returncode, first.stderr) == (0, "")
    folder = tmp_path / "generation-1"
    weights = (folder / "fitted.weights").read_bytes()
    assert Engine(weights_file=folder / "fitted.weights").evaluate(Board("B:W21-31:B1-12")) > 30
    assert run(*command).stdout == first.stdout

    recipe = Generation(tmp_path, 1).options
    (tmp_path / "best.weights").unlink(missing_ok=True)
    for path in folder.iterdir():
        path.write_bytes(path.read_bytes()[:1000]) if path.suffix == ".samples" else path.unlink()
    Generation(tmp_path, 1).note(recipe=recipe)
    assert run(*command).stdout == first.stdout
    assert (folder / "fitted.weights").read_bytes() == weights


def test_training_starts_from_the_best_weights_in_a_new_folder(tmp_path):
    mine = RELEASED / "training/start.weights"
    (tmp_path / "best.weights").write_bytes(mine.read_bytes())
    assert run("train", tmp_path, *RELEASED_RUN).returncode == 0
    assert (tmp_path / "start.weights").read_bytes() == mine.read_bytes()
    fitted = matrices_of(tmp_path / "generation-1/fitted.weights")
    assert 0 < (fitted - matrices_of(mine)).abs().max() < 0.01


def test_the_rate_sets_how_far_a_fit_moves(shard):
    def distance(rate):
        model = Model(128)
        before = model.values["rows"].detach().clone()
        fit = fitting.Fit(model, samples.read_inputs([shard]), 2 * fitting.BATCH, 1, rate)
        fit.run(shard.with_name("none"), lambda step: None)
        return (model.values["rows"] - before).norm().item()

    assert distance(0.002) == pytest.approx(4 * distance(0.0005), rel=0.1)


@pytest.mark.parametrize("rate", ["0", "nan", "8"])
def test_a_rate_that_makes_no_sense_is_refused(rate, tmp_path):
    assert "--rate must be above 0" in run("train", tmp_path, "--rate", rate).stderr


def test_a_run_is_not_resumed_with_other_weights(tmp_path):
    def interrupt(*progress):
        raise KeyboardInterrupt

    folder, recipe = RunFolder(tmp_path), Recipe(1000, 30, 1000, 1, None, 2, 1)
    folder.open(None)
    training = Run(folder, recipe, "", 1, None, interrupt)
    with pytest.raises(KeyboardInterrupt):
        next(training.train(1))
    folder.start_weights.unlink()
    with pytest.raises(CrownheadError, match=r"begun with the weights \w{8}, not classic"):
        next(training.train(1))


def test_a_cluster_plays_the_same_games(tmp_path, cluster):
    run("train", tmp_path / "here", *SMALL_RUN)
    run("train", tmp_path / "there", *SMALL_RUN, "--cluster", cluster.address)
    (here,), (there,) = (tmp_path.glob(f"{name}/*/*.samples") for name in ("here", "there"))
    assert here.read_bytes() == there.read_bytes()
