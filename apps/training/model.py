"""The network of ext/checkers/network.pxd in floating point, and its rounding to integers."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from crownhead.apps.training.samples import STAGES

PIECE_FEATURES = 128
TRAITS = 32
FIRST = 16
SECOND = 32
HEAD_PADDING = 15

SCORE_SPREAD = 60
PIECE_VALUE = 100

# What stands for 1.0 in the integer network.
SUM_ONE = 255
PRODUCT_ONE = SUM_ONE**2 / 2**4
ACTIVATION_ONE = 1024
FIRST_ONE = ACTIVATION_ONE * 2**11
SECOND_ONE = ACTIVATION_ONE * 2**10
OUTPUT_ONE = PIECE_VALUE * 2**14
MAX_ACTIVATION = 8191 / ACTIVATION_ONE
# No sum of the integer network can overflow with weights up to this.
MAX_WEIGHT = 1.98

# Each parameter's shape for a width, and the integer that stands for 1.0.
Layout = dict[str, tuple[tuple[int, ...], float]]


def _layout(width: int) -> Layout:
    return {
        "rows": ((PIECE_FEATURES, width), SUM_ONE),
        "biases": ((width,), SUM_ONE),
        "first_weights": ((STAGES, FIRST, width // 2), FIRST_ONE / PRODUCT_ONE),
        "traits": ((STAGES, TRAITS, FIRST), FIRST_ONE),
        "second_weights": ((STAGES, FIRST, SECOND), SECOND_ONE / ACTIVATION_ONE),
        "second_biases": ((STAGES, 1, SECOND), SECOND_ONE),
        "output_weights": ((STAGES, SECOND, 1), OUTPUT_ONE / ACTIVATION_ONE),
        "output_bias": ((STAGES, 1, 1), OUTPUT_ONE),
    }


HEAD = ("traits", "second_weights", "second_biases", "output_weights", "output_bias")


class Model(nn.Module):
    """Takes equally many positions of each stage: its inputs are [stage, position, feature]."""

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
                + spreads.get(name, 0) * torch.randn(shape, generator=generator)
                for name, (shape, _) in _layout(width).items()
            }
        )

    def forward(self, pieces: Tensor, traits: Tensor, lead: Tensor) -> Tensor:
        values, half = self.values, self.width // 2
        # Two halves apart, since the gradient of a slice costs as much as the layer itself.
        left, right = (
            nn.functional.hardtanh(nn.functional.linear(pieces, rows.T, biases), 0, 1)
            for rows, biases in zip(
                values["rows"].split(half, 1), values["biases"].split(half), strict=True
            )
        )
        first = torch.baddbmm(traits @ values["traits"], left * right, values["first_weights"].mT)
        second = torch.baddbmm(values["second_biases"], _activate(first), values["second_weights"])
        output = torch.baddbmm(values["output_bias"], _activate(second), values["output_weights"])
        return PIECE_VALUE * (lead + output.squeeze(2).float())

    @torch.no_grad()
    def keep_in_range(self) -> None:
        for parameter in self.values.values():
            parameter.clamp_(-MAX_WEIGHT, MAX_WEIGHT)

    def to_integers(self) -> bytes:
        """The parameters as the kernel lays them out."""
        whole = {
            name: np.rint(self.values[name].detach().numpy() * one)
            for name, (_, one) in _layout(self.width).items()
        }
        narrow = [whole["rows"], np.zeros(self.width), whole["biases"], whole["first_weights"]]
        heads = [
            *(whole[name].reshape(STAGES, -1) for name in HEAD),
            np.zeros((STAGES, HEAD_PADDING)),
        ]
        return (
            np.concatenate([part.ravel() for part in narrow]).astype("<i2").tobytes()
            + np.hstack(heads).astype("<i4").tobytes()
        )

    @classmethod
    @torch.no_grad()
    def from_integers(cls, width: int, parameters: bytes) -> "Model":
        layout = _layout(width)
        sizes = {name: int(np.prod(shape)) for name, (shape, _) in layout.items()}
        ends = np.cumsum([sizes["rows"], width, width, sizes["first_weights"]])
        rows, _, biases, first = np.split(np.frombuffer(parameters, "<i2", ends[-1]), ends[:-1])
        heads = np.frombuffer(parameters, "<i4", offset=2 * ends[-1]).reshape(STAGES, -1)
        head_parts = np.hsplit(heads, np.cumsum([sizes[name] // STAGES for name in HEAD]))
        parts: list[NDArray[np.integer]] = [rows, biases, first, *head_parts[:-1]]
        model = cls(width)
        for (name, (shape, one)), part in zip(layout.items(), parts, strict=True):
            model.values[name].copy_(torch.from_numpy(part.reshape(shape) / one))
        return model


def _activate(values: Tensor) -> Tensor:
    return nn.functional.hardtanh(values, 0, MAX_ACTIVATION)


def loss_of(scores: Tensor, values: Tensor) -> Tensor:
    """Zero where each score stands for its value, and with the error of the value as gradient.

    Unlike a squared error it does not flatten out where a score is far on the wrong side.
    """
    stretched = scores / SCORE_SPREAD
    least = (1 - values.square()).sqrt()
    return ((1 + stretched.square()).sqrt() - values * stretched - least).mean()
