"""Fits the gauges, which tell from a network's units how far a search may move its score."""

import numpy as np
import torch
from torch import Tensor

from crownhead.apps.training.model import ACTIVATION_ONE, FIRST, SECOND, Model
from crownhead.apps.training.samples import INPUT, STAGES, Records
from crownhead.ext.checkers.selfplay import network_inputs
from crownhead.games.checkers.network import NO_GAUGES

# As `Gauge` in ext/checkers/network.pxd.
GAUGE = np.dtype([("units", "<i2", FIRST + SECOND), ("score_size", "<i4"), ("bias", "<i4")])
VOLATILITY_ONE = 2**14
LOPSIDED_SCORE = 64

MAX_SAMPLES = 40_000
# Larger scores and changes, proved ones among them, count as these.
MAX_SCORE, MAX_CHANGE = 200, 120
SHARE_BEYOND = 0.1
# The weights are fitted in units of the usual volatility. With few samples, the penalty keeps the
# gauges near it.
USUAL, PENALTY = 20, 2
# No sum of the kernel's can overflow with weights up to this.
MAX_WEIGHT = 12


def fit_gauges(model: Model, samples: Records) -> bytes:
    """From the scores that searches gave the samples."""
    inputs = np.frombuffer(network_inputs(samples.tobytes()), INPUT)
    stages = [np.flatnonzero(inputs["stage"] == stage) for stage in range(STAGES)]
    if not (count := min(MAX_SAMPLES, *map(len, stages))):
        return NO_GAUGES
    chosen = np.stack([stage[-count:] for stage in stages])
    with torch.no_grad():
        first, second, static = model.activations(inputs[chosen])
    searched = torch.from_numpy(samples["score"][chosen].astype(np.float32))
    rises = searched.clamp(-MAX_SCORE, MAX_SCORE) - static.clamp(-MAX_SCORE, MAX_SCORE)
    changes = torch.stack([-rises, rises], 2).clamp(max=MAX_CHANGE)
    sizes = (static.abs() / LOPSIDED_SCORE).clamp(max=1)
    features = torch.cat([first, second, sizes[..., None], torch.ones(STAGES, count, 1)], 2)
    weights = np.stack([_fit(*stage) for stage in zip(features, changes, strict=True)])

    gauges = np.zeros((STAGES, 2), GAUGE)
    gauges["units"] = np.rint(weights[..., :-2] * VOLATILITY_ONE / ACTIVATION_ONE)
    gauges["score_size"] = np.rint(weights[..., -2] * VOLATILITY_ONE / LOPSIDED_SCORE)
    gauges["bias"] = np.rint(weights[..., -1] * VOLATILITY_ONE)
    return gauges.tobytes()


def _fit(features: Tensor, changes: Tensor) -> Records:
    """Quantile regression of logarithms, so that calm positions count as much as wild ones."""
    weights = torch.zeros(features.shape[1], 2, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        bounds = torch.nn.functional.softplus(USUAL * (1 + features @ weights), beta=0.5) + 1
        errors = SHARE_BEYOND * bounds.log() + (changes / bounds).clamp(min=1).log()
        error = (errors.sum() + PENALTY * weights.square().sum()) / len(features)
        torch.autograd.backward(error)
        return error

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    fitted: Records = USUAL * weights.detach().nan_to_num().clamp(-MAX_WEIGHT, MAX_WEIGHT).numpy().T
    fitted[:, -1] += USUAL
    return fitted
