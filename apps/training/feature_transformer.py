"""The feature transformer and the layer after it, which a kernel works out for PyTorch."""

from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from crownhead import ext

if TYPE_CHECKING:
    from crownhead.ext.checkers import gradients
else:
    gradients = ext.load("checkers.gradients")


class _SparseLayers(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, pieces: NDArray[np.uint64], rows: Tensor, weights: Tensor) -> Tensor:
        context.batches = [gradients.Batch(np.ascontiguousarray(stage)) for stage in pieces]
        context.rows, context.weights = rows.numpy(force=True), weights.numpy(force=True)
        units = np.zeros((*pieces.shape[:2], weights.shape[1]), np.float32)
        for stage, batch in enumerate(context.batches):
            batch.forward(context.rows[stage], context.weights[stage], units[stage])
        return torch.from_numpy(units)

    @staticmethod
    def backward(context: Any, of_units: Tensor) -> tuple[None, Tensor, Tensor]:
        rows, weights, given = context.rows, context.weights, of_units.contiguous().numpy()
        of_rows, of_weights = np.empty_like(rows), np.empty_like(weights)
        for stage, batch in enumerate(context.batches):
            batch.backward(
                rows[stage], weights[stage], given[stage], of_rows[stage], of_weights[stage]
            )
        return None, torch.from_numpy(of_rows), torch.from_numpy(of_weights)


def sparse_layers(
    pieces: NDArray[np.uint64], rows: Tensor, biases: Tensor, weights: Tensor
) -> Tensor:
    """[stage, position, unit], from the two words of features of each [stage, position]."""
    with_biases = torch.cat([rows, biases], 1)
    units: Tensor = _SparseLayers.apply(pieces, with_biases, weights)  # type: ignore[no-untyped-call]
    return units
