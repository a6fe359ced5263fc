"""The HTML report: one file, with its styles, scripts and data inside."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

from crownhead import Board, __version__
from crownhead.analysis import (
    Candidate,
    deciding_move,
    describe_decision,
    thresholds_for,
    turning_points,
)
from crownhead.analysis.summary import summarise
from crownhead.analysis.verdicts import COSTS
from crownhead.apps.analysis.formats import player_fields
from crownhead.apps.analysis.inputs import Game
from crownhead.apps.analysis.run import Run
from crownhead.apps.analysis.text import label_of
from crownhead.apps.jobs.output import Output

# A problem is shown to its end; in a game the lines would be most of the file.
LINE_PLIES = 16
LEGEND = (
    "Scores and chances are for the side that moves: a win is 100% and a draw 50%. Giving away "
    "{inaccuracy:.0%} is an inaccuracy (?!), {mistake:.0%} a mistake (?) and {blunder:.0%} a "
    "blunder (??). A ! marks an only move that is hard to find."
).format_map({verdict.value: cost for verdict, cost in COSTS.items()})

_STYLES = ("web/static/theme.css", "analysis/static/report.css")
_SCRIPTS = (
    "web/static/dom.js",
    "web/static/checkers-board.js",
    "web/static/score-graph.js",
    "analysis/static/report.js",
)
# With these escaped, no text from a file can close the element that holds it.
_INERT = {ord(character): f"\\u{ord(character):04x}" for character in "<>&"}


def write_report(run: Run, output: Output) -> None:
    """Writes each game as it is done, as an element of JSON that the page reads when shown."""
    style, script = (("\n".join(map(_asset, names))) for names in (_STYLES, _SCRIPTS))
    page = Template(_asset("analysis/static/report.html")).safe_substitute(
        style=style, script=script, style_hash=_hash(style), script_hash=_hash(script)
    )
    head, _, tail = page.partition("<!-- data -->")
    output.write(head)
    for game in run:
        label = ", ".join([f"{game.number}. {game.title()}", *game.details()])
        output.write(_element("label", label) + _element("game", _game_fields(game)))
    about = f"Analysed by Crownhead {__version__} ({run.describe()})."
    players = [player_fields(player) for player in run.summary.players]
    output.write(_element("run", {"about": about, "players": players, "errors": run.errors}) + tail)


def _element(kind: str, data: object) -> str:
    text = json.dumps(data, separators=(",", ":")).translate(_INERT)
    return f'<script type="application/json" class="{kind}">{text}</script>\n'


def _asset(name: str) -> str:
    return files("crownhead.apps").joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


def _game_fields(game: Game) -> dict[str, Any]:
    record = game.record
    start, end = record.start(), record.board()
    frames = [_frame(board) for board, _ in record.walk()] + [_frame(end)]
    return {
        "number": game.number,
        "title": game.title(),
        "details": game.details(),
        "comment": record.comment,
        "sides": start.game.player_names,
        "names": game.players,
        "thresholds": thresholds_for(record.game)._asdict(),
        "frames": frames,
        "positions": [_position_fields(game, place) for place in range(len(game.positions))],
        "decision": _decision_fields(game),
        "legend": LEGEND,
        "build": game.build_advice(),
        "turningPoints": turning_points(game.positions),
        "players": [player_fields(player) for player in summarise(record, game.positions)],
    }


def _decision_fields(game: Game) -> dict[str, Any] | None:
    if (place := deciding_move(game.positions)) is None:
        return None
    position = game.positions[place]
    return {"place": place, "isProved": position.is_proved, "text": describe_decision(position)}


def _frame(board: Board) -> dict[str, str]:
    """The report draws a draughts board by itself; any other comes as a picture."""
    fen = {"fen": board.fen(), "caption": board.fen(count=board.starts_with_count)}
    return fen if board.game.presentation.board == "draughts" else fen | {"picture": board.svg()}


def _position_fields(game: Game, place: int) -> dict[str, Any]:
    position = game.positions[place]
    shown = position.moves or dict.fromkeys(filter(None, (position.best, position.played)))
    return {
        "number": game.move_number(place),
        "side": position.turn.value,
        "score": int(position.score),
        "played": position.played and position.played.move,
        "loss": position.loss,
        "chances": position.chances,
        "cost": position.cost,
        "verdict": label_of(position),
        "mark": position.mark,
        "comment": game.record.nodes[place].comment if position.played else "",
        "candidates": [
            _candidate_fields(c, LINE_PLIES if position.played else None) for c in shown
        ],
    }


def _candidate_fields(candidate: Candidate, plies: int | None) -> dict[str, Any]:
    return {
        "move": candidate.move,
        "score": int(candidate.score),
        "chances": candidate.chances,
        "value": candidate.describe(),
        "line": candidate.pv[:plies],
    }
