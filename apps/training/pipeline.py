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
from crownhead.apps.training.folder import RunFolder
from crownhead.apps.training.gating import USUAL_GAMES, play_gating_match
from crownhead.apps.training.generation import SHARD_POSITIONS, Generation, Outcome, Recipe
from crownhead.apps.training.model import Model
from crownhead.apps.training.selfplay import Shard, describe_databases, play_shard
from crownhead.apps.training.volatility import fit_gauges
from crownhead.games.checkers.network import Chances, Network
from crownhead.search.threads import available_cores

USUAL_WIDTH = 512
# The chances come from games without random moves, fewer and slower than those that are fitted.
MAX_CALIBRATION_POSITIONS = 70_000
CALIBRATION_SLOWDOWN = 10
GAUGE_SHARDS = 16

#: Hears what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Run:
    folder: RunFolder
    recipe: Recipe
    egdb_path: str
    jobs: int | None
    cluster: str | None
    progress: Progress

    def train(self, generations: int) -> Iterator[tuple[int, Outcome]]:
        """Every generation's outcome, those of earlier runs too."""
        for number in range(1, generations + 1):
            generation = self.folder.generation(number)
            outcome = generation.outcome or self._complete(generation, self.folder.best())
            self.folder.publish_best()
            yield number, outcome

    def _complete(self, generation: Generation, best: Path | None) -> Outcome:
        network = Network.read(best) if best else None
        width = self.recipe.width or generation.options.get("width")
        width = width or (network.width if network else USUAL_WIDTH)
        inputs = {"the weights": network.checksum if network else "classic"}
        if not generation.is_fitted:
            inputs |= describe_databases(self.egdb_path)
        games = self.recipe.games or generation.options.get("games", USUAL_GAMES)
        generation.begin(self.recipe._replace(width=width, games=games), inputs)
        if not generation.is_fitted:
            self._play(generation, network)
            self._fit(generation, network, width)
        self._gate(generation, best)
        assert generation.outcome is not None
        return generation.outcome

    def _seed(self, generation: Generation, purpose: object) -> int:
        return zlib.crc32(f"{self.recipe.seed} {generation.number} {purpose}".encode())

    def _play(self, generation: Generation, network: Network | None) -> None:
        recipe, task = self.recipe, f"Generation {generation.number}: playing"
        paths = generation.shards()
        shards = [
            Shard(
                number,
                self._seed(generation, "games") << 32 | number,
                min(SHARD_POSITIONS, recipe.positions - number * SHARD_POSITIONS),
                recipe.nodes,
                network,
                self.egdb_path,
            )
            for number, path in enumerate(paths)
            if not samples.is_whole(path)
        ]
        done = recipe.positions - sum(shard.positions for shard in shards)
        self.progress(task, done, recipe.positions)
        with open_workers(self.jobs, self.cluster) as workers:
            for number, played in workers.map_unordered(play_shard, shards):
                samples.FORMAT.write(paths[number], played)
                done += len(played) // samples.SAMPLE.itemsize
                self.progress(task, done, recipe.positions)

    def _fit(self, generation: Generation, network: Network | None, width: int) -> None:
        recipe, task = self.recipe, f"Generation {generation.number}: fitting"
        torch.set_num_threads(min(self.jobs or available_cores(), available_cores()))
        seed = self._seed(generation, "fit")
        if network and network.width == width:
            model = Model.from_integers(network.width, network.parameters)
        else:
            model = Model(width, seed)
        numbers = range(max(generation.number - recipe.window, 0) + 1, generation.number + 1)
        shards = (path for number in numbers for path in self.folder.generation(number).shards())
        paths = list(filter(Path.exists, shards))
        fit = Fit(model, samples.read_inputs(paths), recipe.samples_seen, seed, recipe.rate)
        loss_before = fit.validation_loss()
        fit.run(generation.checkpoint, lambda step: self.progress(task, step, fit.steps))
        newest = b"".join(map(samples.FORMAT.read, paths[-GAUGE_SHARDS:]))
        gauges = fit_gauges(model, np.frombuffer(newest, samples.SAMPLE))
        fitted = Network(model.width, FIRST_GUESS, model.to_integers(), gauges)
        fitted = fitted._replace(chances=self._chances(fitted, seed))
        # The record comes first, so that weights without it are known to be someone else's.
        generation.note(losses=(loss_before, fit.validation_loss()))
        fitted.write(generation.weights)
        generation.checkpoint.unlink(missing_ok=True)

    def _chances(self, network: Network, seed: int) -> Chances:
        positions = min(self.recipe.positions // CALIBRATION_SLOWDOWN, MAX_CALIBRATION_POSITIONS)
        nodes = self.recipe.nodes * CALIBRATION_SLOWDOWN
        _, played = play_shard(Shard(0, seed, positions, nodes, network, self.egdb_path, False))
        return fit_chances(np.frombuffer(played, samples.SAMPLE))

    def _gate(self, generation: Generation, best: Path | None) -> None:
        task, games = f"Generation {generation.number}: match", generation.options["games"]
        rating, is_gain = play_gating_match(
            generation.weights.resolve(),
            best and best.resolve(),
            generation.match,
            games=games,
            seed=self._seed(generation, "match"),
            jobs=None if self.cluster else self.jobs,
            on_game=lambda played: self.progress(task, played, games),
        )
        generation.note(rating=(rating.elo, rating.low, rating.high), kept=is_gain)
