"""PDN and FEN, into the page and out of it."""

import io
from itertools import islice

from crownhead import Board, CrownheadError, pdn
from crownhead.apps.play.web.questions import MAX_PLIES, Json, check_game

MAX_RECORDS = 2000


class _Upload(io.BytesIO):
    #: What messages call it.
    name = "this"


def read(data: bytes, shown_game: str) -> Json:
    """The games or positions in a file's bytes. Raises CrownheadError if there is none."""
    records = list(islice(pdn.read_games(_Upload(data), shown_game), MAX_RECORDS + 1))
    if not records:
        raise CrownheadError("there is no game or position in this")
    return {
        "records": [_describe(record) for record in records[:MAX_RECORDS]],
        "more": len(records) > MAX_RECORDS,
    }


def _playable_nodes(record: pdn.Record) -> list[pdn.Node]:
    """The main line as far as the page can follow it."""
    nodes = record.nodes[:MAX_PLIES]
    return nodes[: next((ply for ply, node in enumerate(nodes, 1) if node.setup), None)]


def _describe(record: pdn.Record) -> Json:
    try:
        check_game(record.game)
        fen = record.start().fen(count=True)
    except CrownheadError as error:
        return {"index": record.index, "error": record.error or str(error)}
    nodes = _playable_nodes(record)
    problem = record.error
    if len(nodes) < len(record.nodes):
        cause = "sets up another position" if nodes[-1].setup else "passes the page's limit"
        problem = f"the record {cause} after ply {len(nodes):,}"
    return {
        "index": record.index,
        "error": problem,
        "game": record.game,
        "fen": fen,
        "moves": [node.move for node in nodes],
        "comments": [record.comment, *(node.comment for node in nodes)],
        "names": record.players,
        "title": record.tags.get("Event", "").strip("? "),
        "result": record.result,
        "source": pdn.dumps(record) if record.nodes or record.tags else "",
    }


def write(board: Board, tags: dict[str, str], source: str = "") -> str:
    """The board's game as PDN.

    If it was loaded from the record `source`, that record's tags are kept, and its comments and
    variations for as long as the moves are the same.
    """
    original = next(pdn.parse(source), None)
    if original is None or original.error or original.start() != board.root():
        return pdn.dumps(pdn.Record.from_board(board, tags))
    nodes = _playable_nodes(original)
    if [node.move for node in nodes] == board.move_stack:
        return pdn.dumps(original)
    record = pdn.Record.from_board(board, original.tags, board.result())
    record.comment = original.comment
    for ply, (old, new) in enumerate(zip(nodes, record.nodes, strict=False)):
        if old.move != new.move or old.setup:
            break
        record.nodes[ply] = old
    return pdn.dumps(record)
