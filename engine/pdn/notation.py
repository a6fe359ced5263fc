"""How results, marks and tags are spelled in PDN files, whatever the game."""

import re
from functools import lru_cache

from crownhead.games.notation import DASHES, Notation

HYPHENS = str.maketrans(dict.fromkeys(DASHES, "-"))
_HALF = r"(?:1/2|\u00bd|0\.5)"
_DASH = rf" ?[{DASHES}:] ?"
RESULT = rf"(?:[012]{_DASH}0|0{_DASH}[12]|1{_DASH}1|{_HALF}(?:{_DASH}{_HALF})?)(?![0-9])"

#: The strength marks and their numeric annotation glyphs. Books star a forced move.
MARKS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "*": 7}

_RESULTS = {"10": "1-0", "20": "1-0", "01": "0-1", "02": "0-1", "00": "0-0"}
TAG_NAMES = {
    name.lower(): name
    for name in ("Event", "Site", "Date", "Round", "Black", "White", "Result", "GameType", "FEN")
}
_WHOLE_RESULT = re.compile(f"{RESULT}|(?i:drawn?)")


def read_result(text: str, notation: Notation) -> str | None:
    """The usual spelling of a result, or None if `text` is not one."""
    text = text.strip()
    if result := notation.read_score(text):
        return result
    return _RESULTS.get(text[0] + text[-1], "1/2-1/2") if _WHOLE_RESULT.fullmatch(text) else None


@lru_cache(maxsize=256)
def tag_name(name: str) -> str:
    """A tag's name as PDN 3.0 allows it, and for the tags that we act on, in the usual case."""
    name = re.sub(r"\W", "_", name)
    if not name[:1].isalpha():
        name = f"Tag{name}"
    return TAG_NAMES.get(name.lower(), name[0].upper() + name[1:])
