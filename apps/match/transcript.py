"""A played game as PDN."""

from collections.abc import Iterator, Sequence

from crownhead import pdn
from crownhead.apps.match.records import PlayedGame, Ply
from crownhead.apps.match.settings import Player, Rules
from crownhead.protocol.clients.client import MATE_SCORE


def game_as_pdn(game: PlayedGame, players: Sequence[Player], rules: Rules) -> str:
    opening = game.fixture.opening
    board = rules.set_up(opening)
    for ply in game.plies:
        board.push(ply.move)
    comments = [""] * len(opening.moves) + [_comment(ply) for ply in game.plies]
    record = pdn.Record.from_board(board, dict(_tags(game, players)), game.result, comments)
    end = describe_end(game, [str(player.name) for player in players])
    # The writer would keep what an engine had made to look like a PDN command.
    end = end.replace("[%", "(%")
    if record.nodes:
        record.nodes[-1].comment = ", ".join(filter(None, [record.nodes[-1].comment, end]))
    else:
        record.comment = end
    return pdn.dumps(record)


def describe_end(game: PlayedGame, names: Sequence[str]) -> str:
    if game.winner is None:
        return f"Draw: {game.reason}"
    winner, loser = (names[game.players[side ^ game.winner]] for side in (0, 1))
    if game.ending.is_forfeit:
        return f"{loser} forfeits ({game.ending}): it {game.reason}"
    return f"{winner} wins: {game.reason}"


def _tags(game: PlayedGame, players: Sequence[Player]) -> Iterator[tuple[str, str]]:
    fixture = game.fixture
    black, white = players[fixture.black], players[fixture.white]
    yield "Event", "Crownhead match"
    yield "Date", game.date
    yield "Round", str(fixture.round)
    yield "Black", str(black.name)
    yield "White", str(white.name)
    yield "Result", game.result
    yield "GameNumber", str(fixture.number)
    if fixture.opening.name:
        yield "Opening", fixture.opening.name
    if fixture.opening.number:
        yield "Ballot", str(fixture.opening.number)
    yield "BlackLimit", str(black.pace)
    yield "WhiteLimit", str(white.pace)
    yield "Termination", game.ending
    yield "Reason", game.reason


def _comment(ply: Ply) -> str:
    """Score, depth and time, in the form that chess tools write: `+0.12/15 0.031s`."""
    if ply.seconds is None:
        return ""
    time = f"{ply.seconds:.3f}s"
    if ply.score is None:
        return time
    if abs(ply.score) > MATE_SCORE // 2:
        score = f"{'+' if ply.score > 0 else '-'}M{MATE_SCORE - abs(ply.score)}"
    else:
        score = f"{ply.score / 100:+.2f}"
    return f"{score}/{ply.depth or 0} {time}"
