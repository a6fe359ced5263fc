"""The words of a record: which are moves, positions, results and marks, and which are prose."""

import re
from functools import cache, lru_cache
from itertools import chain

from crownhead.games import GAME_NAMES, get_game
from crownhead.games.base import Game
from crownhead.games.notation import DASHES, OR_BACK, Notation

#: A kind, which is a group's name in `token_pattern` or `error`, a text and a line number.
Token = tuple[str, str, int]

#: The position that a game starts from, as the protocols write it.
START = "startpos"
QUOTES = '"\u201c\u201d\u201e'
TAG_NAME = r"\[[^\S\n]*+([^\W\d][\w-]*+)[^\S\n]*+"
# A tag without its quotes must not pass for a heading, or its game would start from elsewhere.
_UNQUOTED_TAG = r"\[ *+(?i:FEN|GameType|Result|Event|Site|Date|Round) "
TAG_OPENING = rf"(?:{TAG_NAME}(?:[{QUOTES}]|(?<= )['\u2018])|{_UNQUOTED_TAG})"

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

_YEAR = "(?:1[5-9]|20)[0-9]{2}"
_RANGE = rf"[0-9]{{1,4}}(?>(?:[{DASHES}][0-9]{{1,4}})?)"
# What has a move right after it may be one itself.
_LAST = rf"(?![, ]*[0-9]+[{DASHES}x][0-9])"
#: Parts of prose that hold digits or brackets, and yet are no moves in any game.
ASIDE = re.compile(
    "|".join(
        [
            r"(?:https?://|www\.)[^\s{}()\[\]]+",
            rf"(?i:\b(?:pp?\.|pp|pages?|nos\.?|games|rounds|problems|positions) ?){_RANGE}{_LAST}",
            rf"(?i:\b(?:match|scored?):? )[0-9]{{1,2}}[{DASHES}][0-9]\b{_LAST}",
            rf"ISBN[{DASHES}: 0-9]{{10,}}X?",
            r"(?i:\b(?:chapter|section|round|version|v) ?)[0-9]+\.[0-9]+\b(?![-x])",
            r"\b[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}\b",
            r"(?i:\b(?:game|round|board|no|vol|problem|puzzle|diagram)\.? ?#?)[0-9]{1,3}\b"
            rf"(?! ?[{DASHES}x:] ?[0-9]{{1,2}}\b(?![{DASHES}x]))",
            rf"\b(?:[0-9]{{1,2}}[{DASHES}./]){{0,2}}{_YEAR}(?:[{DASHES}./][0-9]{{1,4}}){{0,2}}\b",
            rf"\b{_RANGE} (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?,? {_YEAR}",
            r"\b[0-9]{1,2}[:.][0-5][0-9] ?(?i:[ap]\.?m\b)|\b[0-9]{1,3} ?%|(?<!\S):-?[()]",
        ]
    )
)


@cache
def token_pattern(notation: Notation) -> re.Pattern[str]:
    """The next token. Move numbers are skipped, but for the first, which may begin a new game."""
    move, position = f"(?:{notation.move})", rf"(?:{notation.position}|\b{START}\b)"
    result = rf"(?:{notation.score}|{RESULT})"
    dot = r" ?[.\u2026]"
    if re.fullmatch(move, "1"):
        # A number is a move, unless it numbers one or follows a word.
        number_end, after_prose = rf"[.\u2026](?=[ \t.]*+(?:{move}|\{{))", r"(?<![^\W\d] )"
    else:
        undotted = rf"(?<![0-9]{{4}})(?<!\([0-9])[):]?(?=[ \t]++{move})"
        number_end, after_prose = (
            rf"(?:{dot}(?:(?<![0-9]{{4}}.)(?![0-9])|(?= *+{move}))|{undotted})",
            "",
        )
    setup = rf"/ ?(?i:FEN) *+[{QUOTES}](?:[^{QUOTES}\n]*+[{QUOTES}] *+|[^/\n]*+)/"
    numbered = rf"(?:[0-9]{{1,3}}{dot}[ .]*+|{after_prose})"
    play = rf"{position}|(?<![0-9][{DASHES}./:])(?:{result}|{numbered}{move})|{setup}"
    prose_end = rf"{play}|%|\$[0-9]|(?<!\S)\*(?![*\w])"
    ornament = rf"(?=[.\u2026*])(?!{position})(?:[.\u2026]++|\*\*++|\*(?: \*{OR_BACK})++)"
    number = rf"(?!1\b|0\.5)[0-9]{{1,5}}+{number_end}"
    filler = rf"[^\S\n]++|{number}|[,;>|`_]++|/(?={move})|{ornament}|%.*+"
    return re.compile(
        # Looking for no filler where a plain move stands saves a fifth of the matching time.
        rf" *+(?>(?:(?![0-9]{{1,2}}+[-x])(?:{filler}))*)(?:"
        rf"(?P<result>{result})"
        rf"|(?P<first>1{number_end}[ .\u2026]*+)"
        rf"|(?P<move>{move})"
        r"|(?P<newline>\n)"
        rf"|(?P<tag>(?={TAG_OPENING}))"
        r"|(?P<comment>\{)"
        rf"|(?P<position>{position})"
        r"|(?P<star>\*(?![^\W\d]))"
        r"|(?P<mark>[!?]++|\([!?]++\)|\$[0-9]{1,6}+)"
        r"|(?P<open>[(\[])|(?P<close>[)\]])"
        rf"|(?P<setup>{setup})"
        rf"|(?P<prose>(?:{ASIDE.pattern}|\w++|\S)"
        rf"(?:{ASIDE.pattern}|(?!{prose_end})(?:\w++|[-.*]{{4,}}+|[^\n{{}}()\[\]]){OR_BACK})*+)"
        r"|(?P<end>\Z))"
    )


def fault_of(prose: str, notation: Notation) -> str | None:
    """Why these words cannot be kept as a comment: they look like a move or a position."""
    return notation.fault(ASIDE.sub("...", prose).strip())


def game_told(line: str, usual: Game) -> Game:
    """The game whose position or opening is on this line; `usual` first, and for want of any."""
    line = line.partition("{")[0]
    for game in chain([usual], map(get_game, GAME_NAMES)):
        if re.search(game.notation.opening, line) or re.search(game.notation.position, line):
            return game
    return usual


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
