"""Fits the network to samples, with a checkpoint to resume from."""

import io
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from crownhead.apps.training.model import PIECE_FEATURES, Model, loss_of
from crownhead.apps.training.optimiser import StackedMuon
from crownhead.apps.training.samples import INPUT, STAGES, VALUE_ONE, Records
from crownhead.errors import CrownheadError
from crownhead.storage import FileFormat

CHECKPOINT = FileFormat("checkpoint", b"CRWNCKPT", 1)
CHECKPOINT_SECONDS = 30

BATCH = 4096
RATE = 4e-3
WEIGHT_DECAY = 0.01
WARM_UP_STEPS = 50
# The rate falls to zero over this last share of the steps.
COOLING_SHARE = 0.8
MATRICES = ("rows", "first_weights", "second_weights")
# Of each stage. They are the newest samples, and are never fitted.
MOST_HELD_OUT = 16384


def to_tensors(records: Records, precision: torch.dtype) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    inputs = records.view(INPUT)
    bits = torch.from_numpy(np.unpackbits(inputs["bits"], axis=2, bitorder="little"))
    return (
        bits[..., :PIECE_FEATURES].to(precision),
        bits[..., PIECE_FEATURES:].to(precision),
        torch.from_numpy(inputs["lead"].astype(np.float32)),
        torch.from_numpy(inputs["value"] / np.float32(VALUE_ONE)),
    )


def _fastest_precision() -> torch.dtype:
    # Where the processor has bfloat16 it is twice as fast and fits as well. Elsewhere it crawls.
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.bfloat16 if capabilities.get("avx512_bf16") else torch.float32


class Fit:
    """Shows `model` so many `views` of positions drawn from `stages`, as `read_inputs` has them."""

    def __init__(self, model: Model, stages: list[Records], views: int, seed: int) -> None:
        held_out = min(MOST_HELD_OUT, min(map(len, stages)) // 10)
        if not held_out:
            raise CrownheadError("too few positions to learn every stage of the game from")
        self.model = model
        self.steps = max(views // BATCH, 1)
        self._step = 0
        self._seed = seed
        self._fitted = [stage[:-held_out] for stage in stages]
        self._held_out = np.stack([stage[-held_out:] for stage in stages])
        self._precision = _fastest_precision()
        self._muon = StackedMuon(
            (model.values[name] for name in MATRICES), self._precision, WEIGHT_DECAY
        )
        self._adam = torch.optim.AdamW(
            [value for name, value in model.values.items() if name not in MATRICES],
            betas=(0.9, 0.99),
            weight_decay=WEIGHT_DECAY,
            fused=True,
        )

    @torch.no_grad()
    def held_out_loss(self) -> float:
        *inputs, values = to_tensors(self._held_out, torch.float32)
        return loss_of(self.model(*inputs), values).item()

    def run(self, checkpoint: Path, on_step: Callable[[int], None]) -> None:
        if checkpoint.exists():
            self._load(checkpoint)
        saved = time.monotonic()
        while self._step < self.steps:
            self._take_step()
            self._step += 1
            if time.monotonic() - saved >= CHECKPOINT_SECONDS:
                self._save(checkpoint)
                saved = time.monotonic()
            on_step(self._step)

    def _take_step(self) -> None:
        # Each step has its own seed, so a resumed fit draws what an unbroken one would.
        random = np.random.default_rng([self._seed, self._step])
        batch = [stage[random.integers(len(stage), size=BATCH // STAGES)] for stage in self._fitted]
        *inputs, values = to_tensors(np.stack(batch), self._precision)
        with torch.autocast("cpu", enabled=self._precision == torch.bfloat16):
            loss = loss_of(self.model(*inputs), values)
        self.model.zero_grad()
        torch.autograd.backward(loss)
        left = 1 - self._step / self.steps
        rate = RATE * min((self._step + 1) / WARM_UP_STEPS, 1, left / COOLING_SHARE)
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        self._muon.step(rate)
        self.model.keep_in_range()

    def _save(self, path: Path) -> None:
        state = self._step, self.model.state_dict(), self._adam.state_dict(), self._muon.momenta
        buffer = io.BytesIO()
        torch.save(state, buffer)
        CHECKPOINT.write(path, buffer.getvalue())

    def _load(self, path: Path) -> None:
        state = torch.load(io.BytesIO(CHECKPOINT.read(path)), weights_only=True)
        self._step, model, adam, self._muon.momenta = state
        self.model.load_state_dict(model)
        self._adam.load_state_dict(adam)
