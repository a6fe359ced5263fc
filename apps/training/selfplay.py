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
MAX_EXACT_PIECES = 6
MAX_JUDGED_PIECES = 8


class Shard(NamedTuple):
    """So many positions from games of `network`, or of the classic evaluation without one."""

    number: int
    seed: int
    positions: int
    nodes: int
    network: Network | None
    egdb_path: str
    explores: bool = True


@worker_cache
def _databases(path: str) -> tuple[Catalogue, int]:
    """And the most pieces of which they have the distances."""
    catalogue = Catalogue(folders_for(path), MAX_JUDGED_PIECES)
    unmeasured = catalogue.paths(RESULTS).keys() - catalogue.paths(DISTANCES).keys()
    limits = MAX_EXACT_PIECES, catalogue.tables.pieces
    return catalogue, min(*limits, *(ending.pieces - 1 for ending in unmeasured))


def describe_databases(path: str) -> dict[str, str]:
    """What the samples depend on."""
    databases, exact_pieces = _databases(path)
    return {
        "databases of": f"{exact_pieces} pieces",
        "results of": f"{databases.tables.pieces} pieces",
    }


def play_shard(shard: Shard) -> tuple[int, bytes]:
    """The shard's number and its samples, which depend on nothing else but the databases."""
    databases, exact_pieces = _databases(shard.egdb_path)
    reader = databases.reader()

    def oracle(fields: Fields) -> tuple[int, int | None] | None:
        if (result := reader.wdl(fields)) is None:
            return None
        is_exact = (fields[0] | fields[1]).bit_count() <= exact_pieces
        return result, reader.dtm(fields) if result and is_exact else None

    weights = shard.network.weights() if shard.network else None
    evaluator, plain = kernel.Evaluator(weights), kernel.Evaluator(weights)
    evaluator.use_tablebase(databases.tables.address(exact_pieces), rule_free=True)
    games = SelfPlay(
        kernel, evaluator, plain, oracle, databases.tables.pieces, exact_pieces, shard.seed
    )
    samples = bytearray()
    while len(samples) < SAMPLE_BYTES * shard.positions:
        samples += games.play_game(shard.nodes, shard.explores)
    return shard.number, bytes(samples[: SAMPLE_BYTES * shard.positions])
