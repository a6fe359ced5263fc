"""Fits the network to samples, with a checkpoint to resume from."""

import io
import time
from collections.abc import Callable
from pathlib import Path
from pickle import UnpicklingError

import numpy as np
import torch
from torch import Tensor

from crownhead.apps.training.model import Model, loss_of
from crownhead.apps.training.optimiser import StackedMuon
from crownhead.apps.training.samples import INPUT, STAGES, VALUE_ONE, Records
from crownhead.errors import CrownheadError, DataFileError
from crownhead.files.header import FileFormat
from crownhead.games.checkers.network import FORMER_STAGES

CHECKPOINT = FileFormat("checkpoint", b"CRWNCKPT", 2)
CHECKPOINT_SECONDS = 30

BATCH = 4096 * STAGES
FORMER_BATCH = 4096
RATE = 2.5e-3
WEIGHT_DECAY = 0.01
WARM_UP_STEPS = 50
# The rate falls to zero over this last share of the steps.
COOLING_SHARE = 0.8
MATRICES = ("rows", "first_weights", "second_weights")
# Of each stage. They are the newest samples, and are never fitted.
MOST_HELD_OUT = 16384


def _loss(model: Model, records: Records) -> Tensor:
    values = records.view(INPUT)["value"] / np.float32(VALUE_ONE)
    return loss_of(model(records), torch.from_numpy(values))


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
        self._muon = StackedMuon((model.values[name] for name in MATRICES), WEIGHT_DECAY)
        self._adam = torch.optim.AdamW(
            [value for name, value in model.values.items() if name not in MATRICES],
            betas=(0.9, 0.99),
            weight_decay=WEIGHT_DECAY,
            fused=True,
        )

    @torch.no_grad()
    def held_out_loss(self) -> float:
        return _loss(self.model, self._held_out).item()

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
        self.model.zero_grad()
        torch.autograd.backward(_loss(self.model, np.stack(batch)))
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
        version, payload = CHECKPOINT.read_with_version(path)
        try:
            step, model, adam, momenta = torch.load(io.BytesIO(payload), weights_only=True)
            if version == 1:
                step = step * FORMER_BATCH // BATCH
                _split_former_stages(model, adam["state"], momenta)
            self.model.load_state_dict(model)
            self._adam.load_state_dict(adam)
        except (LookupError, RuntimeError, TypeError, ValueError, EOFError, UnpicklingError):
            raise DataFileError(f"{path} does not fit this run; delete it") from None
        self._step, self._muon.momenta = step, momenta


def _split_former_stages(
    model: dict[str, Tensor], adam: dict[int, dict[str, Tensor]], momenta: list[Tensor]
) -> None:
    """Format 1 had four stages, and their rows and biases in common."""

    def split(tensor: Tensor) -> Tensor:
        if tensor.dim() == 3:
            return tensor[list(FORMER_STAGES)]
        return tensor.repeat(STAGES, 1, 1) if tensor.dim() else tensor

    for tensors in (model, *adam.values()):
        tensors.update({name: split(tensor) for name, tensor in tensors.items()})
    momenta[:] = map(split, momenta)
