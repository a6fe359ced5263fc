"""Muon for the network's matrices, which reaches a given loss in far fewer steps than Adam."""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
NEWTON_SCHULZ_STEPS = 5


def _orthogonalise(gradient: Tensor) -> Tensor:
    is_tall = gradient.shape[-2] > gradient.shape[-1]
    matrix = gradient.mT if is_tall else gradient
    matrix = matrix / (matrix.norm(dim=(-2, -1), keepdim=True) + 1e-7)
    a, b, c = NEWTON_SCHULZ
    # The steps work on the small square alone, and their product is applied once.
    gram, identity = matrix @ matrix.mT, torch.eye(matrix.shape[-2])
    product = identity
    for step in range(NEWTON_SCHULZ_STEPS):
        factor = torch.baddbmm(gram, gram, gram, beta=b, alpha=c) + a * identity
        product = factor @ product if step else factor
        if step < NEWTON_SCHULZ_STEPS - 1:
            gram = factor @ gram @ factor
    result: Tensor = product @ matrix
    return result.mT if is_tall else result


class StackedMuon:
    """PyTorch's own takes no stacks of matrices, and ours have one for each stage."""

    def __init__(self, parameters: Iterable[Tensor], decay: float) -> None:
        self._parameters = list(parameters)
        self._decay = decay
        self.momenta = [torch.zeros_like(parameter) for parameter in self._parameters]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for parameter, momentum in zip(self._parameters, self.momenta, strict=True):
            assert parameter.grad is not None
            momentum.lerp_(parameter.grad, 1 - MOMENTUM)
            direction = _orthogonalise(parameter.grad.lerp(momentum, MOMENTUM))
            # This gives the step about the size of Adam's at the same rate.
            size = 0.2 * max(parameter.shape[-2:]) ** 0.5
            parameter.mul_(1 - rate * self._decay).add_(direction, alpha=-rate * size)
