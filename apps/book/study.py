"""The searches that one position gets, on whichever worker."""

import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from crownhead import Board, CrownheadError, Engine, Limit
from crownhead.apps.jobs.executor import Workers, worker_cache
from crownhead.apps.jobs.output import tell
from crownhead.book import Book
from crownhead.book.format import MAX_SCORE, Entry
from crownhead.book.positions import Key, fields_of, ordered_moves
from crownhead.openings import two_move
from crownhead.options import OptionValue

#: All that a position from games gets: enough to see a move that loses a man.
GLANCE_NODES = 12_000
# The other moves are scored only to tell which deserve a search of their own. All of them share
# a small part of the nodes, and then the best few share a larger one.
SIFTING_SHARE = 1 / 25
RIVALS_SHARE = 1 / 6
MAX_RIVALS = 4
RIVAL_MARGIN = 25
TABLE_BYTES_PER_NODE = 16
MAX_HASH_MIB = 256
# Small searches travel in batches, so that sending them costs little beside doing them.
BATCH_NODES = 1_000_000
BATCHES_PER_WORKER = 8


class Method(NamedTuple):
    """How positions are searched. With no `nodes`, they get a glance."""

    nodes: int
    options: Mapping[str, OptionValue]
    #: A fingerprint of the evaluation, since the scores of two do not mix well.
    evaluation: int


def method_for(nodes: int, options: Mapping[str, OptionValue]) -> Method:
    """Raises OptionError."""
    hash_mib = min((nodes * TABLE_BYTES_PER_NODE >> 20) + 1, MAX_HASH_MIB)
    options = {"Hash": hash_mib, "OwnBook": False, **options}
    with Engine(options, on_problem=tell) as engine:
        # A damaged file is named once here, rather than in every worker.
        engine.get_ready()
        return Method(nodes, options, _fingerprint(engine))


def study_all(keys: Sequence[Key], method: Method, workers: Workers) -> Iterator[Entry]:
    """An entry for each position, as soon as it is ready."""
    size = BATCH_NODES // (method.nodes or GLANCE_NODES)
    size = max(1, min(size, len(keys) // (BATCHES_PER_WORKER * workers.slots)))
    # In this thread nothing has to travel, and a stop then loses only the search in hand.
    size = size if workers.slots > 1 else 1
    batches = (keys[start : start + size] for start in range(0, len(keys), size))
    return chain.from_iterable(workers.map_unordered(partial(_study_batch, method), batches))


def _study_batch(method: Method, keys: Sequence[Key]) -> list[Entry]:
    return [_study(_engine_for(method), key, method.nodes) for key in keys]


@worker_cache
def _engine_for(method: Method) -> Engine:
    engine = Engine(method.options)
    if _fingerprint(engine) != method.evaluation:
        raise CrownheadError("a worker has another evaluation; install the same Crownhead on all")
    return engine


def _fingerprint(engine: Engine) -> int:
    scores = [int(engine.evaluate(ballot.board())) for ballot in two_move()]
    return zlib.crc32(str(scores).encode())


def _study(engine: Engine, key: Key, nodes: int) -> Entry:
    # From an empty table, so that the result does not depend on which worker had the position.
    engine.new_game()
    board = Board(Book.game, Book.game.format_fen(fields_of(key)))
    legal = ordered_moves(board.state)

    def score(moves: Sequence[str], budget: float) -> dict[str, int]:
        limit = Limit(nodes=max(int(budget), 1))
        result = engine.search(board, limit, multipv=len(moves), root_moves=moves)
        return {line.pv[0]: _bounded(line.score) for line in result.lines}

    scores = score(legal, nodes * SIFTING_SHARE or GLANCE_NODES)
    depth = 0
    if nodes:
        found = engine.search(board, Limit(nodes=nodes - _set_aside(nodes, scores.values())))
        depth, choice, best = found.info.depth, found.pv[0], _bounded(found.score)
        floor = min(best, max(scores.values())) - RIVAL_MARGIN
        rivals = [move for move in scores if move != choice and scores[move] > floor]
        if rivals:
            scores |= score(rivals[:MAX_RIVALS], nodes * RIVALS_SHARE)
        # The deep search found none of them better, whatever the shallow ones say.
        scores = {move: _bounded(min(value, best - 1)) for move, value in scores.items()}
        scores[choice] = best
    # The search leaves out a second route to the same position.
    return Entry(key, tuple(scores.get(move, -MAX_SCORE) for move in legal), depth, nodes)


def _set_aside(nodes: int, sifted: Collection[int]) -> int:
    """The nodes that the other moves are sure to take, so that no position gets fewer in all."""
    has_rivals = sum(score > max(sifted) - RIVAL_MARGIN for score in sifted) > 1
    return int(nodes * SIFTING_SHARE) + int(nodes * RIVALS_SHARE * has_rivals)


def _bounded(score: int) -> int:
    return max(-MAX_SCORE, min(int(score), MAX_SCORE))
