"""Analysis for programs: JSON Lines, CSV and annotated PDN."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, TextIO

from crownhead import __version__, pdn
from crownhead.analysis import (
    Candidate,
    PlayerSummary,
    Summary,
    Thresholds,
    annotate,
    thresholds_for,
)
from crownhead.apps.analysis.inputs import Game
from crownhead.apps.analysis.run import Run
from crownhead.apps.jobs.output import Output, printable

COLUMNS = (
    *("game", "ply", "fen", "played", "best", "score", "loss", "verdict", "pv"),
    *("played_score", "result", "played_result", "mate", "forced", "depth"),
    *("player", "comment", "moves", "cp", "played_cp", "chances", "played_chances", "cost"),
    *("mark", "decisive", "proved", "balloted", "build"),
)
# Not `fen`: it may start with a dash, but is of our making and must reach scripts as it is.
_TEXT_COLUMNS = ("name", "player", "comment", "build")
# A spreadsheet that parts cells by semicolons also parts them inside our quotes.
_BEFORE_FORMULA = re.compile('(^|;)(?=[ "]*[-=+@\uff0d\uff1d\uff0b\uff20])')


def write_jsonl(run: Run, output: Output) -> None:
    for game in run:
        output.write("".join(f"{json.dumps(row)}\n" for row in _rows(game)))


def write_csv(run: Run, output: Output) -> None:
    table = _begin_table(output, COLUMNS)
    for game in run:
        for row, position in zip(_rows(game), game.positions, strict=True):
            moves = (f"{c.move} {c.score:d} {c.result or ''}".strip() for c in position.moves)
            row["pv"] = " ".join(row["pv"])
            row["moves"] = "; ".join(moves)
            flags = {name: str(row[name]).lower() for name in row if isinstance(row[name], bool)}
            table.writerow(_defuse(row | flags))


def write_pdn(run: Run, output: Output) -> None:
    engine = f"Crownhead {__version__}, {run.describe()}"
    for game in run:
        record = annotate(game.record, game.positions)
        earlier = record.tags.get("Annotator")
        record.tags = record.tags | {"Annotator": f"{earlier}; {engine}" if earlier else engine}
        output.write(pdn.dumps(record))


def write_summary(summary: Summary, stream: TextIO, *, as_csv: bool) -> None:
    rows = [player_fields(player) for player in summary.players]
    if as_csv:
        _begin_table(stream, list(player_fields(PlayerSummary("")))).writerows(map(_defuse, rows))
    else:
        stream.write(json.dumps({"players": rows}, indent=2) + "\n")


def player_fields(player: PlayerSummary) -> dict[str, Any]:
    totals = asdict(player)
    later = {name: totals.pop(name) for name in ("balloted", "finds")}
    del totals["total_cost"]
    totals["average_loss"] = round(player.average_loss, 1)
    return totals | later | {"average_cost": round(player.average_cost, 4)}


def _rows(game: Game) -> Iterator[dict[str, Any]]:
    players, scale = game.players, thresholds_for(game.record.game)
    for place, position in enumerate(game.positions):
        best, played = position.best, position.played
        row = {
            "game": game.number,
            "ply": place + 1,
            "fen": position.fen,
            "played": played and played.move,
            "best": best and best.move,
            "score": int(position.score),
            "loss": position.loss,
            "verdict": position.verdict.value,
            "pv": best.pv if best else (),
            "played_score": played and int(played.score),
            "result": position.result,
            "played_result": played and played.result,
            "mate": position.score.mate(),
            "forced": position.forced,
            "depth": position.depth,
            "player": players[position.turn.value],
            "comment": game.record.nodes[place].comment if played else game.record.comment,
            "cp": scale.bounded(position.score, position.result),
            "played_cp": played and scale.bounded(played.score, played.result),
            "chances": position.chances,
            "played_chances": played and played.chances,
            "cost": position.cost,
            "mark": position.mark,
            "decisive": position.decisive,
            "proved": position.is_proved,
            "balloted": position.balloted,
            "build": game.builds[place],
        }
        moves = [_move_fields(candidate, scale) for candidate in position.moves]
        yield row | {"moves": moves} if moves else row


def _move_fields(candidate: Candidate, scale: Thresholds) -> dict[str, Any]:
    move, score, result, pv, exact, *_ = candidate
    return {
        "move": move,
        "score": int(score),
        "result": result,
        "mate": score.mate(),
        "exact": exact,
        "pv": pv,
        "cp": scale.bounded(score, result),
        "chances": candidate.chances,
    }


def _begin_table(stream: Output | TextIO, columns: Sequence[str]) -> csv.DictWriter[str]:
    stream.write(f"{','.join(columns)}\n")
    return csv.DictWriter(stream, columns, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)


def _defuse(row: dict[str, Any]) -> dict[str, Any]:
    """An apostrophe keeps a spreadsheet from running a name or a comment as a formula."""
    texts = [name for name in _TEXT_COLUMNS if row.get(name)]
    return row | {name: _BEFORE_FORMULA.sub(r"\1'", printable(row[name])) for name in texts}
