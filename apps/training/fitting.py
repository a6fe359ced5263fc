"""Fits the network to samples, with a checkpoint to resume from."""

import io
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from crownhead.apps.training.generation import USUAL_RATE
from crownhead.apps.training.model import Model, loss_of
from crownhead.apps.training.samples import INPUT, STAGES, VALUE_ONE, Records
from crownhead.errors import CrownheadError, DataFileError
from crownhead.files.header import FileFormat

CHECKPOINT = FileFormat("checkpoint", b"CRWNCKPT", 2, oldest=2)
CHECKPOINT_SECONDS = 30

BATCH = 4096 * STAGES
WEIGHT_DECAY = 0.01
WARM_UP_STEPS = 50
# The rate falls to zero over this last share of the steps.
DECAY_SHARE = 0.8
# Muon fits these, and reaches a given loss in far fewer steps than Adam, which fits the rest.
MATRICES = ("rows", "first_weights", "second_weights")
# Of each stage. They are the newest samples, and are never fitted.
MAX_VALIDATION_SAMPLES = 16384


def _loss(model: Model, records: Records) -> Tensor:
    values = records.view(INPUT)["value"] / np.float32(VALUE_ONE)
    return loss_of(model(records), torch.from_numpy(values))


class _InFloat32(TorchFunctionMode):
    """Muon works in bfloat16, which most processors emulate: 570 ms a step, against 21."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return args[0] if func is Tensor.bfloat16 else func(*args, **(kwargs or {}))


class Fit:
    """Trains `model` on so many samples, drawn from `stages` as `read_inputs` has them."""

    def __init__(
        self,
        model: Model,
        stages: list[Records],
        samples_seen: int,
        seed: int,
        rate: float = USUAL_RATE,
    ) -> None:
        held_out = min(MAX_VALIDATION_SAMPLES, min(map(len, stages)) // 10)
        if not held_out:
            raise CrownheadError("too few positions to learn every stage of the game from")
        self.model = model
        self.steps = max(samples_seen // BATCH, 1)
        self._step = 0
        self._seed, self._rate = seed, rate
        self._training = [stage[:-held_out] for stage in stages]
        self._validation = np.stack([stage[-held_out:] for stage in stages])
        # Muon takes single matrices, so it gets a view of each stage's, and of its momentum.
        self._stacks = [model.values[name] for name in MATRICES]
        self._momenta = [torch.zeros_like(stack) for stack in self._stacks]
        self._matrices = _unstacked(self._stacks)
        self._muon = torch.optim.Muon(
            self._matrices, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"
        )
        for matrix, momentum in zip(self._matrices, _unstacked(self._momenta), strict=True):
            self._muon.state[matrix]["momentum_buffer"] = momentum
        self._adam = torch.optim.AdamW(
            [value for name, value in model.values.items() if name not in MATRICES],
            betas=(0.9, 0.99),
            weight_decay=WEIGHT_DECAY,
            fused=True,
        )

    @torch.no_grad()
    def validation_loss(self) -> float:
        return _loss(self.model, self._validation).item()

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
        batch = [
            stage[random.integers(len(stage), size=BATCH // STAGES)] for stage in self._training
        ]
        self.model.zero_grad()
        torch.autograd.backward(_loss(self.model, np.stack(batch)))
        left = 1 - self._step / self.steps
        rate = self._rate * min((self._step + 1) / WARM_UP_STEPS, 1, left / DECAY_SHARE)
        gradients = _unstacked(stack.grad for stack in self._stacks)
        for matrix, gradient in zip(self._matrices, gradients, strict=True):
            matrix.grad = gradient
        self._adam.param_groups[0]["lr"] = self._muon.param_groups[0]["lr"] = rate
        self._adam.step()
        with _InFloat32():
            self._muon.step()  # type: ignore[no-untyped-call]
        self.model.keep_in_range()

    def _save(self, path: Path) -> None:
        state = self._step, self.model.state_dict(), self._adam.state_dict(), self._momenta
        buffer = io.BytesIO()
        torch.save(state, buffer)
        CHECKPOINT.write(path, buffer.getvalue())

    def _load(self, path: Path) -> None:
        payload = CHECKPOINT.read(path)
        try:
            step, model, adam, momenta = torch.load(io.BytesIO(payload), weights_only=True)
            self.model.load_state_dict(model)
            self._adam.load_state_dict(adam)
            for momentum, saved in zip(self._momenta, momenta, strict=True):
                momentum.copy_(saved)
        except (LookupError, RuntimeError, TypeError, ValueError, EOFError, UnpicklingError):
            raise DataFileError(f"{path} does not fit this run; delete it") from None
        self._step = step


def _unstacked(stacks: Iterable[Tensor]) -> list[Tensor]:
    return [matrix for stack in stacks for matrix in stack.detach()]
