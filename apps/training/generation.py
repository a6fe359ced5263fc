"""What one generation is asked to do, and the folder in which it keeps its progress."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from crownhead.errors import CrownheadError, DataFileError
from crownhead.files.header import FileFormat

RECORD = FileFormat("training record", b"CRWNGNRT", 1)


@dataclass(frozen=True)
class Recipe:
    """`views` are positions shown to the network, drawn from the last `window` generations."""

    positions: int
    nodes: int
    views: int
    window: int
    width: int
    games: int
    seed: int


class Outcome(NamedTuple):
    """The held-out loss before and after the fit, and the match against the weights before."""

    loss_before: float
    loss_after: float
    elo: float
    elo_low: float
    elo_high: float

    @property
    def is_gain(self) -> bool:
        return self.elo > 0


class Generation:
    def __init__(self, run_folder: Path, number: int) -> None:
        self.number = number
        self.folder = run_folder / f"generation-{number}"
        self.weights = self.folder / "fitted.weights"
        self.checkpoint = self.folder / "fit.checkpoint"
        self.match = self.folder / "match.json"
        self._record_path = self.folder / "record"
        self._record: dict[str, Any] = {}
        if self._record_path.exists():
            try:
                self._record = dict(json.loads(RECORD.read(self._record_path)))
            except (ValueError, TypeError):
                raise DataFileError(f"{self._record_path} is damaged") from None

    @property
    def losses(self) -> tuple[float, float] | None:
        """Once the fit is done."""
        return tuple(self._record["losses"]) if "losses" in self._record else None

    @property
    def outcome(self) -> Outcome | None:
        """Once the match is done."""
        rating = self._record.get("rating")
        return Outcome(*self.losses, *rating) if self.losses and rating else None

    def shard(self, number: int) -> Path:
        return self.folder / f"{number:06}.samples"

    def shards(self) -> list[Path]:
        return sorted(self.folder.glob("*.samples"))

    def begin(self, recipe: Recipe) -> None:
        """Raises CrownheadError if it was begun with another recipe."""
        wanted = asdict(recipe)
        for name, value in self._record.get("recipe", {}).items():
            if wanted[name] != value:
                raise CrownheadError(
                    f"{self.folder} was begun with --{name} {value}, not {wanted[name]}; "
                    "finish it that way, or delete it"
                )
        self.folder.mkdir(exist_ok=True)
        self.note(recipe=wanted)

    def note(self, **facts: object) -> None:
        self._record |= facts
        RECORD.write(self._record_path, json.dumps(self._record).encode())
