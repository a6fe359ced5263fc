"""One worker's share of the games. It needs nothing of the `train` extra."""

from typing import NamedTuple

from crownhead.apps.jobs.executor import worker_cache
from crownhead.endgames.catalogue import Catalogue, folders_for
from crownhead.endgames.files import DISTANCES, RESULTS
from crownhead.ext.checkers.selfplay import SelfPlay
from crownhead.games.base import Fields
from crownhead.games.checkers import kernel
from crownhead.games.checkers.network import Network

SAMPLE_BYTES = 20
# Larger databases have no distances, and the network should learn what a near win looks like.
MAX_TRUE_PIECES = 6


class Shard(NamedTuple):
    """So many positions from games of `network`, or of the classic evaluation without one."""

    number: int
    seed: int
    positions: int
    nodes: int
    network: Network | None
    egdb_path: str
    explores: bool = True


def true_pieces(path: str) -> int:
    """The most pieces of which self-play knows the results, and the distances too."""
    catalogue = Catalogue(folders_for(path), MAX_TRUE_PIECES)
    unmeasured = catalogue.paths(RESULTS).keys() - catalogue.paths(DISTANCES).keys()
    return min([catalogue.tables.pieces, *(ending.pieces - 1 for ending in unmeasured)])


@worker_cache
def _databases(path: str) -> Catalogue:
    return Catalogue(folders_for(path), true_pieces(path))


def play_shard(shard: Shard) -> tuple[int, bytes]:
    """The shard's number and its samples, which depend on nothing else but the databases."""
    databases = _databases(shard.egdb_path)
    reader = databases.reader()

    def oracle(fields: Fields) -> tuple[int, int | None] | None:
        result = reader.wdl(fields)
        return None if result is None else (result, reader.dtm(fields) if result else None)

    weights = shard.network.weights() if shard.network else None
    evaluator = kernel.Evaluator(weights)
    evaluator.use_tablebase(databases.tables.address(MAX_TRUE_PIECES), rule_free=True)
    games = SelfPlay(
        kernel, evaluator, kernel.Evaluator(weights), oracle, databases.tables.pieces, shard.seed
    )
    samples = bytearray()
    while len(samples) < SAMPLE_BYTES * shard.positions:
        samples += games.play_game(shard.nodes, shard.explores)
    return shard.number, bytes(samples[: SAMPLE_BYTES * shard.positions])
