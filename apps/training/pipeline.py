"""A training run: each generation plays itself, is fitted, and must win a match to be kept."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from crownhead.apps.jobs.executor import open_workers
from crownhead.apps.training import samples
from crownhead.apps.training.calibration import FIRST_GUESS, fit_chances
from crownhead.apps.training.fitting import Fit
from crownhead.apps.training.generation import Generation, Outcome, Recipe
from crownhead.apps.training.model import Model
from crownhead.apps.training.selfplay import Shard, play_shard
from crownhead.apps.training.trial import play_trial
from crownhead.errors import DataFileError
from crownhead.games.checkers.network import Chances, Network

SHARD_POSITIONS = 50_000
# The chances come from games without random moves, fewer and slower than those that are fitted.
MOST_CALIBRATION_POSITIONS = 15_000
CALIBRATION_SLOWDOWN = 10

#: Hears what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Run:
    folder: Path
    recipe: Recipe
    egdb_path: str
    jobs: int | None
    cluster: str | None
    progress: Progress

    @property
    def best_weights(self) -> Path:
        return self.folder / "best.weights"

    def train(self, start: Path | None, generations: int) -> Iterator[tuple[int, Outcome]]:
        """Every generation's outcome, those of earlier runs too. No `start` means `classic`."""
        best = self._keep_start(start)
        for number in range(1, generations + 1):
            generation = Generation(self.folder, number)
            if generation.outcome is None:
                generation.begin(self.recipe)
                if generation.losses is None:
                    network = Network.read(best) if best else None
                    self._play(generation, network)
                    self._fit(generation, network)
                self._try(generation, best)
            outcome = generation.outcome
            assert outcome is not None
            best = generation.weights if outcome.is_gain else best
            if best and not Generation(self.folder, number + 1).outcome:
                Network.read(best).write(self.best_weights)
            yield number, outcome

    def _keep_start(self, start: Path | None) -> Path | None:
        # A copy, since the file that was named may be replaced by this very run's result.
        kept = self.folder / "start.weights"
        if start and not kept.exists() and not Generation(self.folder, 1).folder.exists():
            Network.read(start).write(kept)
        return kept if kept.exists() else None

    def _seed(self, generation: Generation, purpose: object) -> int:
        return zlib.crc32(f"{self.recipe.seed} {generation.number} {purpose}".encode())

    def _play(self, generation: Generation, network: Network | None) -> None:
        recipe, task = self.recipe, f"Generation {generation.number}: playing"
        shards = [
            Shard(
                number,
                self._seed(generation, "games") << 32 | number,
                min(SHARD_POSITIONS, recipe.positions - first),
                recipe.nodes,
                network,
                self.egdb_path,
            )
            for number, first in enumerate(range(0, recipe.positions, SHARD_POSITIONS))
            if not _is_whole(generation.shard(number))
        ]
        done = recipe.positions - sum(shard.positions for shard in shards)
        self.progress(task, done, recipe.positions)
        with open_workers(self.jobs, self.cluster) as workers:
            for number, played in workers.map_unordered(play_shard, shards):
                samples.FORMAT.write(generation.shard(number), played)
                done += len(played) // samples.SAMPLE.itemsize
                self.progress(task, done, recipe.positions)

    def _fit(self, generation: Generation, network: Network | None) -> None:
        recipe, task = self.recipe, f"Generation {generation.number}: fitting"
        # Little of a step can be shared out, and on a busy machine threads wait on each other.
        torch.set_num_threads(1)
        seed = self._seed(generation, "fit")
        if network and network.width == recipe.width:
            model = Model.from_integers(network.width, network.parameters)
        else:
            model = Model(recipe.width, seed)
        numbers = range(max(generation.number - recipe.window, 0) + 1, generation.number + 1)
        paths = [path for number in numbers for path in Generation(self.folder, number).shards()]
        fit = Fit(model, samples.read_inputs(paths), recipe.views, seed)
        loss_before = fit.held_out_loss()
        fit.run(generation.checkpoint, lambda step: self.progress(task, step, fit.steps))
        fitted = Network(model.width, FIRST_GUESS, model.to_integers())
        fitted._replace(chances=self._chances(fitted, seed)).write(generation.weights)
        generation.note(losses=(loss_before, fit.held_out_loss()))
        generation.checkpoint.unlink(missing_ok=True)

    def _chances(self, network: Network, seed: int) -> Chances:
        positions = min(self.recipe.positions // CALIBRATION_SLOWDOWN, MOST_CALIBRATION_POSITIONS)
        nodes = self.recipe.nodes * CALIBRATION_SLOWDOWN
        _, played = play_shard(Shard(0, seed, positions, nodes, network, self.egdb_path, False))
        return fit_chances(np.frombuffer(played, samples.SAMPLE))

    def _try(self, generation: Generation, best: Path | None) -> None:
        task, games = f"Generation {generation.number}: match", self.recipe.games
        rating = play_trial(
            generation.weights.resolve(),
            best and best.resolve(),
            generation.match,
            games=games,
            seed=self._seed(generation, "match"),
            jobs=None if self.cluster else self.jobs,
            on_game=lambda played: self.progress(task, played, games),
        )
        generation.note(rating=(rating.elo, rating.low, rating.high))


def _is_whole(shard: Path) -> bool:
    try:
        samples.FORMAT.read(shard)
    except DataFileError:
        return False
    return True
