"""Fits the WDL model to the scores and results of self-play."""

import numpy as np
import torch

from crownhead.apps.training.samples import Records
from crownhead.games.checkers.network import MAX_PIECES, Chances

FIRST_GUESS = Chances(50, 50, 20, 20)
# Beyond this, a game that is not won says more about fast play than about the position.
MAX_SCORE = 80
MIN_TERM, MAX_TERM = 1, 1000


def fit_chances(samples: Records) -> Chances:
    known = samples[abs(samples["score"]) <= MAX_SCORE]
    # Each position counts once for either side.
    scores, results = (
        torch.from_numpy(np.concatenate([known[name], -known[name]]).astype(np.float64))
        for name in ("score", "result")
    )
    full = torch.from_numpy(
        np.tile(np.bitwise_count(known["own"] | known["other"]), 2) / MAX_PIECES
    )
    logarithms = torch.tensor(FIRST_GUESS, dtype=torch.float64).log().requires_grad_()
    optimiser = torch.optim.LBFGS([logarithms], max_iter=40, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        even, scale = (empty.lerp(whole, full) for empty, whole in logarithms.exp().view(2, 2))
        error = torch.nn.functional.binary_cross_entropy_with_logits(
            (scores - even) / scale, (results == 1).double()
        )
        torch.autograd.backward(error)
        return error

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    fitted = logarithms.detach().exp().clamp(MIN_TERM, MAX_TERM)
    return Chances(*fitted.tolist()) if fitted.isfinite().all() else FIRST_GUESS
