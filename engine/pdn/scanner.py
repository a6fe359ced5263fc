"""Cuts a stream of text into records, and those into tokens. It knows no rules of play."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from crownhead.errors import quote
from crownhead.games import GAME_NAMES
from crownhead.games.checkers.moves import DASHES
from crownhead.pdn.notation import MOVE, RESULT

MAX_RECORD_LENGTH = 1 << 20
MAX_NESTING = 64

# On a line too long to hold, a token is matched only with this much text in sight.
_LOOKAHEAD = 1 << 14
_QUOTES = '"\u201c\u201d\u201e'
_TAG_NAME = r"\[[^\S\n]*+([^\W\d][\w-]*+)[^\S\n]*+"
# A tag without its quotes must not pass for a heading, or its game would start from elsewhere.
_UNQUOTED_TAG = r"\[ *+(?i:FEN|GameType|Result|Event|Site|Date|Round) "
_TAG_OPENING = rf"(?:{_TAG_NAME}(?:[{_QUOTES}]|(?<= )['\u2018])|{_UNQUOTED_TAG})"
# The second form takes a value whose quotes or final backslash were not escaped.
_TAG = re.compile(
    rf'{_TAG_NAME}[{_QUOTES}](?:((?>(?:[^"\\\n]++|\\.)*))"|(.*?)[{_QUOTES}])[^\S\n]*+\]',
)
# What follows a move number: a dot, or before a move also `)`, `:` or nothing.
_DOT = r" ?[.\u2026]"
_NUMBER_END = rf"(?:{_DOT}|[):]?(?=[ \t]++[0-9]{{1,2}}[{DASHES}xX][0-9]))"
_ESCAPE = re.compile(r'\\(["\\])')
_TAG_LINE = re.compile(rf"\n[^\S\n]*+{_TAG_OPENING}")
# Where there are no tags, a game may be told by its first move after a blank line.
_GAME_START = re.compile(rf"{_TAG_LINE.pattern}|\n[^\S\n]*+\n[^\S\n]*+1\.[^.]")
_END_OF_TAGS = re.compile(r"\n[^\S\n]*+[^\s\[]")
_NEXT_TAG = re.compile(_TAG_OPENING)


def _token_pattern(blank: str, number_end: str, move: str) -> re.Pattern[str]:
    # Move numbers are skipped, but for the first, which may begin a new game.
    return re.compile(
        rf"(?>(?:[^\S\n]++|(?!1\b|0\.5)[0-9]{{1,5}}+{number_end}|[.\u2026{blank}]++|%.*+)*)(?:"
        rf"(?P<result>{RESULT}|\*)"
        rf"|(?P<first>1{number_end}[ .\u2026]*+)"
        rf"|(?P<move>{move})"
        r"|(?P<newline>\n)"
        rf"|(?P<tag>(?={_TAG_OPENING}))"
        r"|(?P<comment>\{)"
        r"|(?P<mark>[!?]++|\([!?]++\)|\$[0-9]{1,6}+)"
        r"|(?P<open>\()|(?P<close>\))"
        rf"|(?P<setup>/ ?(?i:FEN) *+[{_QUOTES}](?:[^{_QUOTES}\n]*+[{_QUOTES}] *+|[^/\n]*+)/)"
        r"|(?P<word>[^\s{}()\[]++|\S)"
        r"|(?P<end>\Z))"
    )


_CHECKERS_TOKEN = _token_pattern(",;", _NUMBER_END, MOVE)
# In Connect-4 a bare number is a move.
_OTHER_GAME_TOKEN = _token_pattern("", _DOT, r"[^\s{}()\[\]!?$*%./][^\s{}()\[\]!?$*%.]*+")
# Where play begins on a line that also holds a title: at a numbered move, or two moves in a row.
_PLAY = re.compile(rf"(?<![{DASHES}\w])(?:[0-9]{{1,3}}\.[ .]*+|(?:{MOVE})[!?,; \t]++)(?:{MOVE})")
_MISTYPED_PLAY = re.compile(rf"\s*+1\.\s*+[0-9]{{1,3}}+[{DASHES}x]")

# A kind, which is a group's name in the pattern above or `error`, a text and a line number.
Token = tuple[str, str, int]


@dataclass(slots=True)
class RawRecord:
    """A record as it is written."""

    line: int
    #: Name, value and line.
    tags: list[tuple[str, str, int]] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    terminator: str = ""
    game: str = "checkers"

    @property
    def next_start(self) -> re.Pattern[str]:
        """How the record after this one is likely to begin."""
        return _TAG_LINE if self.tags else _GAME_START


class PdnError(Exception):
    """What is wrong with a record, and where."""

    def __init__(self, cause: str, line: int, move: str = "") -> None:
        self.cause, self.line, self.move = cause, line, move


class Scanner:
    """Iterates over raw records, holding little more text than one record may have."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = blocks
        self._exhausted = False
        self._text = ""
        self._position = 0
        self._line = 1
        # Tokens that end by here are whole.
        self._safe = 0
        # The place in `_text` past which the present record is too long.
        self._limit = MAX_RECORD_LENGTH
        self._first_title: tuple[str, int] | None = None

    def __iter__(self) -> Iterator[RawRecord]:
        found = False
        while record := self._scan_record():
            found = True
            yield record
        if not found and self._first_title:
            title, line = self._first_title
            cause = f"this is not PDN: it begins {quote(title)}, and has no tags and no moves"
            yield RawRecord(line, tokens=[("error", cause, line)])

    def _scan_record(self) -> RawRecord | None:
        record = RawRecord(self._line)
        in_tags = False
        try:
            if not self._skip_titles(record):
                return None
            in_tags = True
            if self._scan_tags(record):
                in_tags = False
                self._scan_body(record)
        except PdnError as error:
            record.tokens.append(("error", error.cause, error.line))
            self._skip_record(record, in_tags and self._is_at_tag())
        return record

    def _skip_titles(self, record: RawRecord) -> bool:
        """Go to where a record begins, keeping the comments on the way. False at the end."""
        self._limit = self._position + MAX_RECORD_LENGTH
        while True:
            if not (match := self._peek(_CHECKERS_TOKEN)):
                return False
            record.line = self._line
            if match.lastgroup == "newline":
                self._move_to(match.end())
            elif match.lastgroup == "comment":
                self._position = match.end()
                record.tokens.append(token := self._scan_comment(record))
                self._first_title = self._first_title or token[1:]
            elif match.lastgroup != "tag" and (title := _title(self._rest_of_line())):
                self._first_title = self._first_title or (title.strip(), self._line)
                self._position += len(title)
            else:
                return True

    def _scan_tags(self, record: RawRecord) -> bool:
        """False if the next record's tags follow these at once, as in a list of problems."""
        names: set[str] = set()
        line_ends = 0
        while (match := self._peek(_CHECKERS_TOKEN)) and match.lastgroup in ("tag", "newline"):
            self._move_to(match.end())
            if match.lastgroup == "newline":
                line_ends += 1
                continue
            if not (tag := self._match_tag()):
                text = self._rest_of_line()
                cause = f'the tag {quote(text.rstrip())} cannot be read; write [Name "value"]'
                record.tokens.append(("error", cause, self._line))
                self._position = self._text.index("\n", self._position)
                continue
            name, value = tag[1], tag[3] if tag[2] is None else tag[2]
            if name.lower() in names and (line_ends > 1 or names == {"fen"}):
                return False
            names.add(name.lower())
            record.tags.append((name, _ESCAPE.sub(r"\1", value), self._line))
            if name.lower() == "game" and value.lower() in GAME_NAMES:
                record.game = value.lower()
            self._position, line_ends = tag.end(), 0
        return True

    def _match_tag(self) -> re.Match[str] | None:
        while not (tag := _TAG.match(self._text, self._position)):
            if self._text.find("\n", self._position) >= 0:
                break
            self._read_more_of_record()
        return tag

    def _scan_body(self, record: RawRecord) -> None:
        pattern = _CHECKERS_TOKEN if record.game == "checkers" else _OTHER_GAME_TOKEN
        tokens = record.tokens
        moves = depth = 0
        while match := self._peek(pattern):
            kind = match.lastgroup or ""
            text = match[kind]
            if kind == "move":
                moves += 1
            elif kind == "tag" or (kind == "first" and _begins_game(text, moves, depth)):
                return
            elif kind == "newline":
                if depth and not record.tags and _GAME_START.match(self._text, match.end() - 1):
                    return
                self._position = match.end()
                self._line += 1
                continue
            elif kind == "comment":
                self._position = match.end()
                tokens.append(self._scan_comment(record))
                continue
            elif kind == "result":
                if text == match[0] == "*" and moves and tokens[-1][::2] == ("move", self._line):
                    kind = "mark"
                elif depth == 0:
                    record.terminator, self._position = text, match.end()
                    self._scan_last_words(record)
                    return
            elif kind in ("open", "close"):
                depth = depth + 1 if kind == "open" else max(depth - 1, 0)
                if depth > MAX_NESTING:
                    raise PdnError(f"variations nest more than {MAX_NESTING} deep", self._line)
            self._position = match.end()
            tokens.append((kind, text, self._line))

    def _scan_last_words(self, record: RawRecord) -> None:
        """Comments on the line of the result still belong to its game."""
        while (match := self._peek(_CHECKERS_TOKEN)) and match.lastgroup == "comment":
            self._position = match.end()
            record.tokens.append(self._scan_comment(record))

    def _scan_comment(self, record: RawRecord) -> Token:
        line, start = self._line, record.next_start
        unclosed = PdnError("a comment opens here with { and is never closed", line)
        while (end := self._text.find("}", self._position)) < 0:
            if len(self._text) > self._limit and _TAG_LINE.search(self._text, self._position):
                raise unclosed
            if self._runs_into(start, len(self._text)) or not self._read_more_of_record():
                raise unclosed
        if self._runs_into(start, end):
            raise unclosed
        text = self._text[self._position : end]
        self._move_to(end + 1)
        return "comment", text, line

    def _runs_into(self, next_record: re.Pattern[str], end: int) -> bool:
        """A comment may quote tags, but then it is closed before another comment opens."""
        tag = next_record.search(self._text, self._position, end)
        return tag is not None and self._text.find("{", tag.end(), end) >= 0

    def _is_at_tag(self) -> bool:
        return any(tag.match(self._text, self._position) for tag in (_NEXT_TAG, _TAG_LINE))

    def _skip_record(self, record: RawRecord, in_tags: bool) -> None:
        """Go to the next line that opens a record."""
        for pattern in (_END_OF_TAGS, _TAG_LINE) if in_tags else (record.next_start,):
            while not (found := pattern.search(self._text, self._position)):
                self._move_to(max(self._position, len(self._text) - _LOOKAHEAD))
                if not self._read_more():
                    self._move_to(len(self._text))
                    return
            self._move_to(found.start())

    def _peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The coming token, or None at the end of the text."""
        while True:
            match = pattern.match(self._text, self._position)
            assert match is not None
            if match.end() <= self._safe and match.lastgroup != "end":
                if match.end() > self._limit:
                    raise self._too_long()
                return match
            if not self._read_more_of_record():
                return None

    def _rest_of_line(self) -> str:
        end = self._text.find("\n", self._position, self._position + _LOOKAHEAD)
        return self._text[self._position : end if end >= 0 else self._position + _LOOKAHEAD]

    def _move_to(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position

    def _too_long(self) -> PdnError:
        return PdnError(f"the record is longer than {MAX_RECORD_LENGTH:,} characters", self._line)

    def _read_more_of_record(self) -> bool:
        if len(self._text) > self._limit + _LOOKAHEAD:
            raise self._too_long()
        return self._read_more()

    def _read_more(self) -> bool:
        block = next(self._blocks, None)
        if block is None:
            if self._exhausted:
                return False
            self._exhausted, block = True, "\n"
        self._text = text = self._text[self._position :] + block
        self._limit -= self._position
        self._position = 0
        self._safe = max(text.rfind("\n") + 1, len(text) - _LOOKAHEAD)
        return True


def _begins_game(number: str, moves: int, depth: int) -> bool:
    """Whether this move number 1 starts the next game of a list that has no results."""
    return depth == 0 and moves > 1 and number.replace(" ", "") in ("1.", "1)", "1:", "1")


def _title(line: str) -> str:
    """As much of a line between games as is a heading, and no part of a game."""
    before_comment = line.partition("{")[0]
    play = _PLAY.search(before_comment) or _NEXT_TAG.search(line)
    title = line[: play.start()] if play else line
    kinds = {match.lastgroup for match in _CHECKERS_TOKEN.finditer(title.partition("{")[0])}
    if "setup" in kinds or title.strip() == "*" or _MISTYPED_PLAY.match(title):
        return ""
    if play and _NEXT_TAG.match(play[0]) is None and "move" in kinds:
        return ""
    return title if "word" in kinds or kinds.isdisjoint(("move", "first")) else ""
