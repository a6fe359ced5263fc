"""A run's folder: the weights that it started from, its generations, and the best so far."""

from itertools import count, takewhile
from pathlib import Path

from crownhead.apps.jobs.output import tell
from crownhead.apps.training.generation import Generation, not_ours
from crownhead.errors import CrownheadError
from crownhead.files.writing import replacing
from crownhead.games.checkers.network import SHIPPED_WEIGHTS, Network

NAMED_STARTS = {"shipped": SHIPPED_WEIGHTS, "classic": None}


class RunFolder:
    """best.weights is replaced only while start.weights or a generation holds the same bytes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.start_weights = path / "start.weights"
        self.best_weights = path / "best.weights"

    def generation(self, number: int) -> Generation:
        return Generation(self.path, number)

    def open(self, start: str | None) -> None:
        """`start` is the option's value. Raises CrownheadError for files of another run."""
        following = self.generation(len(self._finished()) + 1)
        for record in self.path.glob("generation-*/record"):
            number = record.parent.name.removeprefix("generation-")
            if number.isdecimal() and int(number) > following.number:
                raise CrownheadError(
                    f"{following.folder} is unfinished, so {record.parent} does not follow; "
                    "choose another folder, and give it --start"
                )
        if self.best_weights.is_symlink():
            raise CrownheadError(f"{self.best_weights} is a link; put a copy in its place")
        if not self.generation(1).options:
            self._keep_start(start)
        elif start and not self._holds(NAMED_STARTS.get(start, Path(start))):
            tell(f"--start {start} is not used, since {self.path} has its start already")
        self._check_best()

    def best(self) -> Path | None:
        """The last weights that won their match, or else the start. None stands for `classic`."""
        kept = [each.weights for each in self._finished() if each.outcome and each.outcome.is_gain]
        return kept[-1] if kept else self.start_weights if self.start_weights.exists() else None

    def publish_best(self) -> None:
        self._check_best()
        if (best := self.best()) and not _are_same(best, self.best_weights):
            _copy(best, self.best_weights)

    def _finished(self) -> list[Generation]:
        return list(takewhile(lambda each: each.outcome, map(self.generation, count(1))))

    def _keep_start(self, start: str | None) -> None:
        found = [path for path in (self.best_weights, self.start_weights) if path.exists()]
        default = found[0] if found else SHIPPED_WEIGHTS
        source = default if start is None else NAMED_STARTS.get(start, Path(start))
        network = source and Network.read(source)
        for path in found:
            if Network.read(path) != network:
                raise CrownheadError(
                    f"{path} is not the start of this run, which is {start or source}; "
                    "move it away, or choose another folder"
                )
        if source and self.start_weights not in found:
            _copy(found[0] if found else source, self.start_weights)
            if found:
                tell(f"starting from {self.best_weights}, which is kept as {self.start_weights}")

    def _check_best(self) -> None:
        if self.best_weights.exists() and not self._holds(self.best_weights):
            raise not_ours(self.best_weights)

    def _holds(self, weights: Path | None) -> bool:
        if weights is None:
            return not self.start_weights.exists()
        copies = [self.start_weights, *(each.weights for each in self._finished())]
        return any(_are_same(weights, copy) for copy in reversed(copies))


def _copy(weights: Path, to: Path) -> None:
    """Once they are known to be sound. Writing them anew could change the format's version."""
    Network.read(weights)
    with replacing(to) as file:
        file.write(weights.read_bytes())


def _are_same(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and one.read_bytes() == other.read_bytes()
