"""What one generation is asked to do, and the folder in which it keeps its progress."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from crownhead.errors import CrownheadError, DataFileError
from crownhead.files.header import FileFormat

RECORD = FileFormat("training record", b"CRWNGNRT", 1)
SHARD_POSITIONS = 50_000
USUAL_RATE = 0.0025


class Recipe(NamedTuple):
    """A fit draws `samples_seen` from the last `window` generations. No `width` keeps the old,
    and no `games` those that the generation was begun with."""

    positions: int
    nodes: int
    samples_seen: int
    window: int
    width: int | None
    games: int | None
    seed: int
    rate: float = USUAL_RATE

    def as_options(self) -> dict[str, float | None]:
        return {name.replace("samples_seen", "views"): n for name, n in self._asdict().items()}


class Outcome(NamedTuple):
    """The validation loss before and after the fit, and the match against the weights before."""

    loss_before: float
    loss_after: float
    elo: float
    elo_low: float
    elo_high: float
    is_gain: bool


class Generation:
    def __init__(self, run_folder: Path, number: int) -> None:
        self.number = number
        self.folder = run_folder / f"generation-{number}"
        self.weights = self.folder / "fitted.weights"
        self.checkpoint = self.folder / "fit.checkpoint"
        self.match = self.folder / "match.json"
        self.record_path = self.folder / "record"
        self._record: dict[str, Any] = {}
        if self.record_path.exists():
            try:
                self._record = dict(json.loads(RECORD.read(self.record_path)))
            except (ValueError, TypeError):
                raise DataFileError(f"{self.record_path} is damaged") from None

    @property
    def options(self) -> dict[str, int]:
        """Empty until it is begun."""
        return dict(self._record.get("recipe", {}))

    @property
    def is_fitted(self) -> bool:
        return "losses" in self._record and self.weights.exists()

    @property
    def outcome(self) -> Outcome | None:
        """Once the match is done."""
        if not (rating := self._record.get("rating")):
            return None
        # In the records of 0.1.0, any lead counts.
        return Outcome(*(*self._record["losses"], *rating, self._record.get("kept", rating[0] > 0)))

    def shards(self) -> list[Path]:
        """The files for its samples, whether or not they are there."""
        count = -(-self.options["positions"] // SHARD_POSITIONS)
        return [self.folder / f"{number:06}.samples" for number in range(count)]

    def begin(self, recipe: Recipe, inputs: Mapping[str, str]) -> None:
        """Or resume. `inputs` describe what else the results depend on.

        Raises CrownheadError if that would mix unlike results, or replace someone else's file.
        """
        wanted, begun = recipe.as_options(), self._record.get("inputs", {})
        options = [(f"--{name}", value, wanted.get(name)) for name, value in self.options.items()]
        others = [(name, begun.get(name, value), value) for name, value in inputs.items()]
        for name, old, new in (*options, *others):
            if old != new:
                raise CrownheadError(
                    f"{self.folder} was begun with {name} {old}, not {new}; "
                    "finish it that way, or delete it"
                )
        unwritten = [] if self.is_fitted else [self.weights.name, f"{self.match.name}*"]
        unwritten += [] if self.options else [self.checkpoint.name, "*.samples"]
        for pattern in unwritten:
            for path in self.folder.glob(pattern):
                raise not_ours(path)
        self.folder.mkdir(exist_ok=True)
        self.note(recipe=wanted, inputs={**begun, **inputs})

    def note(self, **facts: object) -> None:
        self._record |= facts
        RECORD.write(self.record_path, json.dumps(self._record).encode())


def not_ours(path: Path) -> CrownheadError:
    return CrownheadError(f"{path} is not from this run; move it away, or choose another folder")
