"""A match's files. The journal is the record; the PDN and the JSON follow from it."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from crownhead import CrownheadError, pdn
from crownhead.apps.match.journal import START_AFRESH, Journal
from crownhead.apps.match.records import PlayedGame, Ply
from crownhead.apps.match.settings import Player, Rules
from crownhead.apps.match.standings import describe_end
from crownhead.protocol.client import MATE_SCORE
from crownhead.storage import replacing

JOURNAL_SUFFIX = ".journal"


class Archive:
    """Either file may be left out; with neither, nothing is kept."""

    def __init__(self, pdn_path: Path | None, json_path: Path | None, *, overwrite: bool) -> None:
        self._pdn_path, self._json_path = pdn_path, json_path
        self._journal: Journal | None = None
        #: Where the PDN was copied to, if it held anything but the saved games.
        self.backup: Path | None = None
        outputs = [path for path in (pdn_path, json_path) if path]
        journals = [path.parent / (path.name + JOURNAL_SUFFIX) for path in outputs]
        _check_outputs(outputs, journals)
        self._journal_path = next(filter(Path.exists, journals), journals[0] if journals else None)
        written = [path for path in outputs if _has_content(path)]
        # To delete the results is to ask for a new match, whether or not the journal went too.
        self._resumes = (
            not overwrite and any(map(Path.exists, outputs)) and any(map(_has_content, journals))
        )
        if self._resumes:
            written = [path for path in written if path == json_path and not _is_summary(path)]
        if written and not overwrite:
            raise CrownheadError(f"{written[0]} already exists; {START_AFRESH}")

    def open(
        self, settings: Mapping[str, str], as_pdn: Callable[[PlayedGame], str]
    ) -> Iterator[PlayedGame]:
        """Take the files for this match, and yield the games that they already hold."""
        self._as_pdn = as_pdn
        if self._journal_path is None:
            return
        self._journal = Journal(self._journal_path)
        if not self._resumes:
            self._journal.begin(settings)
            for path in filter(None, (self._pdn_path, self._json_path)):
                path.write_bytes(b"")
        elif self._pdn_path:
            yield from self._restoring_pdn(self._pdn_path, self._journal.resume(settings))
        else:
            yield from self._journal.resume(settings)

    def _restoring_pdn(self, path: Path, games: Iterator[PlayedGame]) -> Iterator[PlayedGame]:
        """Pass the games on, while the PDN is made to hold just them."""
        path.touch()
        edited = False
        with replacing(path.resolve()) as new, path.open("rb") as old:
            for game in games:
                text = self._as_pdn(game).encode()
                new.write(text)
                edited |= not text.startswith(old.read(len(text)))
                yield game
            if edited or old.read(1):
                names = (Path(f"{path}.{number}.bak") for number in count(1))
                self.backup = next(name for name in names if not name.exists())
                shutil.copyfile(path, self.backup)

    def add(self, game: PlayedGame) -> None:
        if self._journal:
            self._journal.add(game)
        if self._pdn_path:
            with self._pdn_path.open("ab") as file:
                file.write(self._as_pdn(game).encode())

    def save_summary(self, summary: Mapping[str, Any]) -> None:
        if self._journal:
            self._journal.sync()
        if self._json_path:
            try:
                with replacing(self._json_path.resolve()) as file:
                    file.write(json.dumps(summary, indent=2).encode() + b"\n")
            except PermissionError:
                # Windows refuses while someone reads the file, and the next summary is soon due.
                if summary["finished"]:
                    raise

    def close(self) -> None:
        if self._journal:
            self._journal.close()


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _is_summary(path: Path) -> bool:
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        return False
    return isinstance(content, dict) and "pairings" in content


def _check_outputs(outputs: Sequence[Path], journals: Sequence[Path]) -> None:
    for path in outputs:
        if str(path) == "-" or (path.exists() and not path.is_file()):
            raise CrownheadError(f"{path} is not a regular file, which a match needs to resume")
        if not path.parent.is_dir():
            raise CrownheadError(f"{path}: there is no folder {path.parent}")
    if len({path.resolve() for path in (*outputs, *journals)}) < 2 * len(outputs):
        raise CrownheadError("--pdn and --json must name different files")


def game_as_pdn(game: PlayedGame, players: Sequence[Player], rules: Rules) -> str:
    opening = game.fixture.opening
    board = rules.board(opening.fen)
    for move in (*opening.moves, *(ply.move for ply in game.plies)):
        board.push(move)
    comments = [""] * len(opening.moves) + [_comment(ply) for ply in game.plies]
    record = pdn.Record.from_board(board, dict(_tags(game, players)), game.result, comments)
    end = describe_end(game, [str(player.name) for player in players])
    if record.nodes:
        record.nodes[-1].comment = ", ".join(filter(None, [record.nodes[-1].comment, end]))
    else:
        record.comment = end
    return pdn.dumps(record)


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
