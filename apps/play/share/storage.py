"""What outlasts the server: the sitting in one file, and each game in the host's list."""

import json
from pathlib import Path

from crownhead import CrownheadError, DataFileError
from crownhead.apps.play.share.referee import (
    MAX_INCREMENT,
    MAX_MINUTES,
    NOBODY,
    Ending,
    Referee,
    Terms,
)
from crownhead.apps.play.share.sitting import SECRET_BYTES, Sitting
from crownhead.apps.play.web.library import Library
from crownhead.apps.play.web.questions import Question, check_game
from crownhead.apps.play.web.trees import entry_of
from crownhead.files.folders import data_folder
from crownhead.files.header import FileFormat

FORMAT = FileFormat("shared game", b"CHSHARE", 1)
SITTING_FILE = "sitting"

# As a time, the last second that every system can give a date for.
_MAX_NUMBER = 2**32 - 1


def make_folder() -> Path:
    """For its owner alone, since the link's secret is kept there."""
    folder = data_folder() / "sharing"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def file_game(sitting: Sitting) -> None:
    """Put its game in the host's list, unless that is done."""
    if not sitting.is_filed:
        sitting.last_filed = Library().add(entry_of(sitting.record()))
        sitting.last_filed_id = sitting.game.id


def save(folder: Path, sitting: Sitting) -> None:
    game = sitting.game
    # In the place of the game itself, its terms put its name.
    fields = vars(sitting) | game.terms._asdict()
    fields |= {
        "id": game.id,
        "started": game.started,
        "moves": game.board.move_stack,
        "ms_left": game.ms_left,
        "draw_offered_by": game.draw_offered_by,
        "next_offers": game.next_offers,
        "ending": game.ending.name if game.ending else "",
        "winner": game.winner,
    }
    FORMAT.write(folder / SITTING_FILE, json.dumps(fields).encode())


def load(folder: Path) -> Sitting | None:
    """None if nothing was saved. Raises DataFileError."""
    path = folder / SITTING_FILE
    if not path.exists():
        return None
    payload = FORMAT.read(path)
    try:
        return _read_sitting(_Fields(payload))
    except CrownheadError as error:
        raise DataFileError(f"{path} is damaged: {error}") from None


class _Fields(Question):
    def number(self, name: str, least: int, most: int) -> int:
        if not least <= (value := self.get(name, least - 1)) <= most:
            raise CrownheadError(f"{name} must be from {least} to {most}")
        return value

    def counts(self, name: str) -> list[int]:
        values = self.get_list(name, int)
        if len(values) != 2 or not 0 <= min(values) <= max(values) <= _MAX_NUMBER:
            raise CrownheadError(f"{name} must be two numbers")
        return values


def _read_sitting(fields: _Fields) -> Sitting:
    secret, names = fields.get("secret", ""), fields.get_list("names", str)
    if len(secret) < 2 * SECRET_BYTES or not secret.isascii() or len(names) != 2:
        raise CrownheadError("it has no secret, or not two names")
    return Sitting(
        _read_game(fields),
        secret,
        fields.number("port", 0, 65535),
        names,
        fields.get_list("earlier", str),
        fields.counts("half_points"),
        fields.number("rematch_offered_by", NOBODY, 1),
        fields.get("last_filed", ""),
        fields.get("last_filed_id", NOBODY),
    )


def _read_game(fields: _Fields) -> Referee:
    terms = Terms(
        check_game(fields.get("game", "")),
        fields.get("fen", ""),
        fields.get_list("opening", str),
        fields.get("title", ""),
        fields.number("host_side", 0, 1),
        fields.number("seconds", 0, 60 * MAX_MINUTES),
        fields.number("increment", 0, MAX_INCREMENT),
    )
    game = Referee(terms)
    for move in fields.get_list("moves", str)[game.board.ply() :]:
        game.push(move)
    game.id, game.started = fields.get("id", 0), fields.number("started", 0, _MAX_NUMBER)
    game.ms_left, game.next_offers = fields.counts("ms_left"), fields.counts("next_offers")
    game.draw_offered_by = fields.number("draw_offered_by", NOBODY, 1)
    game.winner = fields.number("winner", NOBODY, 1)
    if ending := fields.get("ending", ""):
        if ending not in Ending.__members__:
            raise CrownheadError("its ending is unknown")
        game.ending = Ending[ending]
    return game
