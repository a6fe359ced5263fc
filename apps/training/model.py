"""The NNUE of ext/checkers/network.pxd in floating point, and its quantisation."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from crownhead import ext
from crownhead.apps.training.samples import INPUT, STAGES, Records

if TYPE_CHECKING:
    from crownhead.ext.checkers import gradients
else:
    gradients = ext.load("checkers.gradients")

PIECE_FEATURES = 128
TRAITS = 32
FIRST = 16
SECOND = 32
PADDING = 15
SPARSE = ("rows", "biases", "first_weights")

SCORE_SPREAD = 60
PIECE_VALUE = 100

# What stands for 1.0 in the integer network.
ACCUMULATOR_ONE = 255
PRODUCT_ONE = ACCUMULATOR_ONE**2 / 2**4
ACTIVATION_ONE = 1024
FIRST_ONE = ACTIVATION_ONE * 2**11
SECOND_ONE = ACTIVATION_ONE * 2**10
OUTPUT_ONE = PIECE_VALUE * 2**14
MAX_ACTIVATION = 8191 / ACTIVATION_ONE
# No sum of the integer network can overflow with weights up to this.
MAX_WEIGHT = 1.98

# Each parameter's shape in one stage, and the integer that stands for 1.0. The rows and biases are
# the feature transformer's. Checkpoints store these names.
Layout = dict[str, tuple[tuple[int, ...], float]]


def _layout(width: int) -> Layout:
    return {
        "rows": ((PIECE_FEATURES, width), ACCUMULATOR_ONE),
        "biases": ((1, width), ACCUMULATOR_ONE),
        "first_weights": ((FIRST, width // 2), FIRST_ONE / PRODUCT_ONE),
        "traits": ((TRAITS, FIRST), FIRST_ONE),
        "second_weights": ((FIRST, SECOND), SECOND_ONE / ACTIVATION_ONE),
        "second_biases": ((1, SECOND), SECOND_ONE),
        "output_weights": ((SECOND, 1), OUTPUT_ONE / ACTIVATION_ONE),
        "output_bias": ((1, 1), OUTPUT_ONE),
    }


def _stored_type(width: int) -> np.dtype[np.void]:
    """One stage's parameters as the kernel lays them out."""
    rows, *others = [
        (name, "<i2" if name in SPARSE else "<i4", shape)
        for name, (shape, _) in _layout(width).items()
    ]
    return np.dtype([rows, ("zeros", "<i2", (width,)), *others, ("padding", "<i4", (PADDING,))])


_THREADS = ThreadPoolExecutor(STAGES)


def _for_each_stage(work: Callable[[int], None]) -> None:
    # Those with the most pieces take longest, and so go first.
    stages = reversed(range(STAGES))
    list(_THREADS.map(work, stages) if torch.get_num_threads() > 1 else map(work, stages))


class _SparseLayers(torch.autograd.Function):
    """The feature transformer and the layer after it, which a kernel works out for PyTorch."""

    @staticmethod
    def forward(
        context: Any, pieces: NDArray[np.uint64], all_rows: Tensor, all_weights: Tensor
    ) -> Tensor:
        batches = [gradients.Batch(np.ascontiguousarray(stage)) for stage in pieces]
        rows, weights = all_rows.numpy(force=True), all_weights.numpy(force=True)
        context.saved = batches, rows, weights
        units = np.zeros((*pieces.shape[:2], FIRST), np.float32)
        _for_each_stage(lambda i: batches[i].forward(rows[i], weights[i], units[i]))
        return torch.from_numpy(units)

    @staticmethod
    def backward(context: Any, of_units: Tensor) -> tuple[None, Tensor, Tensor]:
        (batches, rows, weights), given = context.saved, of_units.contiguous().numpy()
        of_rows, of_weights = np.empty_like(rows), np.empty_like(weights)
        _for_each_stage(
            lambda i: batches[i].backward(rows[i], weights[i], given[i], of_rows[i], of_weights[i])
        )
        return None, torch.from_numpy(of_rows), torch.from_numpy(of_weights)


def sparse_layers(
    pieces: NDArray[np.uint64], rows: Tensor, biases: Tensor, weights: Tensor
) -> Tensor:
    """[stage, position, unit], from the two words of features of each [stage, position]."""
    with_biases = torch.cat([rows, biases], 1)
    units: Tensor = _SparseLayers.apply(pieces, with_biases, weights)  # type: ignore[no-untyped-call]
    return units


class Model(nn.Module):
    """The networks of all stages. It takes inputs as [stage, position], equally many of each."""

    def __init__(self, width: int, seed: int = 0) -> None:
        super().__init__()
        self.width = width
        generator = torch.Generator().manual_seed(seed)
        spreads = {
            "rows": 0.1,
            "first_weights": (width / 2) ** -0.5,
            "second_weights": FIRST**-0.5,
            "output_weights": 0.05,
        }
        means = {"biases": 0.25, "traits": 0.05, "second_biases": 0.1}
        self.values = nn.ParameterDict(
            {
                name: means.get(name, 0)
                + spreads.get(name, 0) * torch.randn((STAGES, *shape), generator=generator)
                for name, (shape, _) in _layout(width).items()
            }
        )

    def forward(self, records: Records) -> Tensor:
        return self.activations(records)[-1]

    def activations(self, records: Records) -> tuple[Tensor, Tensor, Tensor]:
        """Those of the first layer and of the second, and the scores."""
        values, inputs = self.values, records.view(INPUT)
        traits = torch.from_numpy(np.unpackbits(inputs["traits"], axis=2, bitorder="little"))
        sparse = sparse_layers(inputs["pieces"], *(values[name] for name in SPARSE))
        first = _clipped_relu(torch.baddbmm(sparse, traits.float(), values["traits"]))
        second = torch.baddbmm(values["second_biases"], first, values["second_weights"])
        second = _clipped_relu(second)
        output = torch.baddbmm(values["output_bias"], second, values["output_weights"])
        leads = torch.from_numpy(inputs["lead"].copy())
        return first, second, PIECE_VALUE * (leads + output.squeeze(2))

    @torch.no_grad()
    def keep_in_range(self) -> None:
        for parameter in self.values.values():
            parameter.clamp_(-MAX_WEIGHT, MAX_WEIGHT)

    def to_integers(self) -> bytes:
        stored = np.zeros(STAGES, _stored_type(self.width))
        for name, (_, one) in _layout(self.width).items():
            stored[name] = np.rint(self.values[name].detach().numpy() * one)
        return stored.tobytes()

    @classmethod
    @torch.no_grad()
    def from_integers(cls, width: int, parameters: bytes) -> "Model":
        model, stored = cls(width), np.frombuffer(parameters, _stored_type(width))
        for name, (_, one) in _layout(width).items():
            model.values[name].copy_(torch.from_numpy(stored[name] / one))
        return model


def _clipped_relu(values: Tensor) -> Tensor:
    return nn.functional.hardtanh(values, 0, MAX_ACTIVATION)


def loss_of(scores: Tensor, values: Tensor) -> Tensor:
    """Zero where each score stands for its value, and with the error of the value as gradient.

    Unlike a squared error it does not flatten out where a score is far on the wrong side.
    """
    stretched = scores / SCORE_SPREAD
    least = (1 - values.square()).sqrt()
    return ((1 + stretched.square()).sqrt() - values * stretched - least).mean()
