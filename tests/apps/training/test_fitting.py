import shutil

import numpy as np
import pytest

from crownhead import Board, DataFileError, Engine
from crownhead.apps.training import samples
from crownhead.apps.training.selfplay import Shard, play_shard
from crownhead.games.checkers import kernel
from crownhead.games.checkers.network import SHIPPED_WEIGHTS, Chances, Network
from support import RELEASED
from support.process import run

pytestmark = pytest.mark.system
torch = pytest.importorskip("torch")

from crownhead.apps.training import calibration, fitting  # noqa: E402
from crownhead.apps.training.model import WIDE, Model  # noqa: E402
from crownhead.apps.training.wide_layers import wide_layers  # noqa: E402

SMALL_RUN = ("--positions", 20_000, "--nodes", 30, "--width", 128, "--games", 4, "--jobs", 1)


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
    inputs = np.frombuffer(kernel.network_inputs(played.tobytes()), samples.INPUT)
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
    rows, biases, weights = (Model(256).values[name] for name in WIDE)
    left, right = (bits @ rows + biases).clamp(0, 1).chunk(2, dim=2)
    plain, fast = (left * right) @ weights.mT, wide_layers(words, rows, biases, weights)
    torch.testing.assert_close(fast, plain)
    gradients = (
        torch.autograd.grad(units.square().sum(), (rows, biases, weights))
        for units in (fast, plain)
    )
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_a_checkpoint_of_format_1_resumes(shard, tmp_path):
    def new_fit(views):
        return fitting.Fit(Model(128), samples.read_inputs([shard]), views, seed=1)

    # The two files were saved together, after 60 steps of 4,096 positions.
    finished = new_fit(60 * 4096)
    finished.run(RELEASED / "format-1.checkpoint", pytest.fail)
    assert finished.model.to_integers() == Network.read(RELEASED / "format-1.weights").parameters
    longer, steps = new_fit(10 * fitting.BATCH), []
    longer.run(shutil.copy(RELEASED / "format-1.checkpoint", tmp_path / "fit"), steps.append)
    assert steps == [9, 10]
    assert longer.model.to_integers() != finished.model.to_integers()


def test_a_checkpoint_of_another_run_is_refused_by_name(shard):
    fit = fitting.Fit(Model(256), samples.read_inputs([shard]), 1, seed=1)
    with pytest.raises(DataFileError, match=r"format-1\.checkpoint does not fit"):
        fit.run(RELEASED / "format-1.checkpoint", pytest.fail)


def test_a_fit_learns_and_resumes_to_the_same_weights(shard, tmp_path, monkeypatch):
    def new_fit():
        return fitting.Fit(Model(128), samples.read_inputs([shard]), 40 * fitting.BATCH, seed=1)

    def interrupt(step):
        if step == 25:
            raise KeyboardInterrupt

    whole = new_fit()
    loss_before = whole.held_out_loss()
    whole.run(tmp_path / "whole", lambda step: None)
    assert whole.held_out_loss() < 0.95 * loss_before

    monkeypatch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        new_fit().run(tmp_path / "broken", interrupt)
    resumed, steps = new_fit(), []
    resumed.run(tmp_path / "broken", steps.append)
    assert steps == list(range(26, 41))
    assert resumed.model.to_integers() == whole.model.to_integers()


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

    for name in ("record", "fitted.weights"):
        (folder / name).unlink()
    (folder / "000000.samples").write_bytes(b"cut short")
    assert run(*command).stdout == first.stdout
    assert (folder / "fitted.weights").read_bytes() == weights


def test_a_cluster_plays_the_same_games(tmp_path, cluster):
    run("train", tmp_path / "here", *SMALL_RUN)
    run("train", tmp_path / "there", *SMALL_RUN, "--cluster", cluster.address)
    (here,), (there,) = (tmp_path.glob(f"{name}/*/*.samples") for name in ("here", "there"))
    assert here.read_bytes() == there.read_bytes()
