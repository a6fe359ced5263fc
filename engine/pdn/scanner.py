"""Cuts a text into records, and those into tokens. It knows no rules of play."""

from __future__ import annotations

import re
from collections.abc import Iterator

from crownhead.errors import quote
from crownhead.games.base import Game
from crownhead.games.notation import DASHES, OR_BACK
from crownhead.pdn.notation import (
    ASIDE,
    QUOTES,
    TAG_NAME,
    TAG_NAMES,
    TAG_OPENING,
    Token,
    fault_of,
    game_told,
    token_pattern,
)
from crownhead.pdn.plain import read_plain
from crownhead.pdn.raw import PdnError, RawRecord

MAX_RECORD_LENGTH = 1 << 20
MAX_NESTING = 64

_NEAR = 1000
# The second form takes a value whose quotes or final backslash were not escaped.
_TAG = re.compile(
    rf'{TAG_NAME}[{QUOTES}](?:((?>(?:[^"\\\n]++|\\.)*))"|(.*?)[{QUOTES}])[^\S\n]*+\]',
)
# What may stand between tags, and in group 1 whether a tag follows.
_GAP = re.compile(rf"(?:[\s,;>]++|%.*+{OR_BACK})*+((?={TAG_OPENING}))?")
_TAG_NAME = re.compile(TAG_NAME)
_ESCAPE = re.compile(r'\\(["\\])')
_TAG_LINE = re.compile(rf"\n[^\S\n]*+{TAG_OPENING}")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
# Where there are no tags, a game may be told by its first move after a blank line.
_GAME_START = re.compile(rf"{_TAG_LINE.pattern}|{_BLANK_LINE.pattern}[^\S\n]*+1\.[^.]")
_END_OF_TAGS = re.compile(r"\n[^\S\n]*+[^\s\[]")
_TAGS_WITH_FEN = re.compile(r"(?:\[[^\]]*+\]\s*+)*?\[ *(?i:FEN)\b")
# After a position: a remark, or the further columns of a test suite, with scores or best moves.
_REMARK = re.compile(
    r"\s*(?:#|;? ?[ab]m )|[\t;|,] *(?:[-+]?[0-9]{1,2} *(?:$|[\t;|,])|\w+:[-+][0-9])"
)
AROUND_A_NAME = f"{DASHES} \t;|{QUOTES}#%,:.*`"


class Scanner:
    """Iterates over raw records. Those that do not tell their game are of `game`."""

    def __init__(self, text: str, game: Game, line: int = 1, *, short_cut: bool = False) -> None:
        self._short_cut = short_cut
        self._text = text
        self._game = game
        self._position = 0
        self._line = line
        # The place past which the present record is too long.
        self._limit = MAX_RECORD_LENGTH
        # Where the last thing ends that is surely no title of the next record, and on which line.
        self._played = (0, line)

    def __iter__(self) -> Iterator[RawRecord]:
        # Each record is held back for what may follow it: last words, or the game that it heads.
        held = None
        while not (record := self._scan_plain(held) or self._scan_record()).is_empty:
            if held and not record.plain and held.is_heading_of(record):
                words = " ".join(text for _, text, _ in held.tokens)
                record.preface[:0] = [*held.preface, ("comment", words, held.line)]
                record.tags = record.tags or held.tags
            elif held:
                yield held
            held = record
        if held:
            held.tokens += record.preface
            yield held
        elif record.preface:
            _, title, line = record.preface[0]
            cause = f"this is not PDN: it begins {quote(title)}, and has no tags and no moves"
            yield RawRecord(line, self._game, tokens=[("error", cause, line)])

    def _scan_plain(self, held: RawRecord | None) -> RawRecord | None:
        # What has neither tags nor a result may be this record's heading.
        if not self._short_cut or (held and not (held.plain or held.tags or held.terminator)):
            return None
        limit = self._position + MAX_RECORD_LENGTH
        if not (found := read_plain(self._text, self._position, limit, self._game)):
            return None
        record = RawRecord(self._line, self._game, plain=found[0])
        self._move_to(found[1])
        return record

    def _scan_record(self) -> RawRecord:
        record = RawRecord(self._line, self._game)
        self._limit = self._position + MAX_RECORD_LENGTH
        try:
            self._scan_preface(record)
            self._scan_tags(record)
            self._scan_body(record)
        except PdnError as error:
            record.tokens.append(("error", error.cause, error.line))
            self._skip_record(record)
        return record

    def _scan_preface(self, record: RawRecord) -> None:
        """Go to where a record begins, keeping the titles and comments on the way."""
        while True:
            record.line = self._line
            if self._scan_remarks(record, record.preface) != "newline":
                return
            self._move_to(self._position + 1)

    def _scan_remarks(self, record: RawRecord, remarks: list[Token]) -> str | None:
        """Take what is no part of a game, up to the end of the line. Returns what comes next."""
        while end := self._title_end(record):
            kind = end.lastgroup or ""
            title = self._text[self._position : end.start(kind)].partition(" % ")[0].strip()
            if any(map(str.isalnum, title)) and not title.startswith("%"):
                remarks.append(("comment", title, self._line))
            self._position = end.start(kind)
            if kind != "comment":
                return kind
            remarks.append(self._scan_comment(record))
        return None

    def _title_end(self, record: RawRecord) -> re.Match[str] | None:
        """The token that ends a title; None if anything before it looks like play."""
        position, previous = self._position, ""
        while True:
            match = self._peek(record, position)
            kind, notation = match.lastgroup or "", record.game.notation
            text = match[kind]
            if kind in ("newline", "comment", "tag", "end"):
                return match
            if not record.terminator and kind in ("prose", "move", "result"):
                told = game_told(self._this_line(), self._game)
                if told is not record.game:
                    record.game, position = told, self._position
                    continue
            if kind == "position" and self._is_commented_out():
                position = self._line_end()
                continue
            if kind == "move":
                follows_word = previous == "prose" and self._text[match.start(kind) - 1] == " "
                is_aside = follows_word or ASIDE.match(self._text, match.start(kind))
                if not is_aside or notation.is_plausible(text):
                    return None
            elif kind == "star" and not (previous or record.terminator):
                # Alone it is an empty game, and otherwise a bullet.
                if not self._text[match.end() : self._line_end()].strip():
                    return None
            elif kind in ("position", "setup") or (kind == "prose" and fault_of(text, notation)):
                return None
            position, previous = match.end(), "" if kind == "first" else kind

    def _scan_tags(self, record: RawRecord) -> None:
        """Stops early if the next record's tags follow these at once, as in a list of problems."""
        names = {name.lower() for name, _, _ in record.tags}
        while True:
            gap = _GAP.match(self._text, self._position, self._limit)
            assert gap is not None
            line_ends = gap[0].count("\n")
            self._position, self._line = gap.end(), self._line + line_ends
            if gap[1] is None:
                break
            if not (tag := _TAG.match(self._text, self._position, self._limit)):
                text = self._text[self._position : self._line_end()]
                if self._line_end() == self._limit:
                    raise self._too_long()
                cause = f'the tag {quote(text.rstrip())} cannot be read; write [Name "value"]'
                record.tokens.append(("error", cause, self._line))
                self._position += len(text)
                continue
            name, value = tag[1], tag[3] if tag[2] is None else tag[2]
            if name.lower() in names and (line_ends > 1 or names == {"fen"}):
                break
            names.add(name.lower())
            record.tags.append((name, _ESCAPE.sub(r"\1", value), self._line))
            self._position = tag.end()
        if record.tags:
            record.game = record.game_tagged() or game_told(self._this_line(), record.game)
        self._played = (self._position, self._line)

    def _scan_body(self, record: RawRecord) -> None:
        tokens, text = record.tokens, self._text
        next_token = token_pattern(record.game.notation).match
        moves = depth = 0
        while True:
            match = next_token(text, self._position, self._limit)
            assert match is not None
            kind = match.lastgroup or ""
            word, end = match[kind], match.end()
            if kind == "move":
                moves += 1
                tokens.append((kind, word, self._line))
                self._position, self._played = end, (end, self._line)
                continue
            if kind == "newline":
                if self._pass_line_end(record, end, depth):
                    continue
                return
            if self._ends_before(record, match, moves, depth):
                self._leave_titles(record, match.start(kind))
                return
            if kind == "tag" and not moves:
                self._position = end
                self._scan_tags(record)
                next_token = token_pattern(record.game.notation).match
                continue
            if kind == "comment":
                self._position = end - 1
                tokens.append(self._scan_comment(record))
                self._played = (self._position, self._line)
                continue
            if match[0] == "*" and record.just_had("move", self._line):
                kind = "mark"
            elif kind in ("result", "star") and depth == 0 and (moves or self._may_end(record)):
                self._scan_last_words(record, word, end)
                return
            elif kind == "position":
                end = self._scan_name(record, match)
            elif kind in ("open", "tag"):
                kind, depth, end = "open", depth + 1, match.start(kind) + 1
                if depth > MAX_NESTING:
                    raise PdnError(f"variations nest more than {MAX_NESTING} deep", self._line)
            elif kind == "close":
                is_stray = not depth and record.just_had("prose", self._line)
                kind, depth = "prose" if is_stray else kind, max(depth - 1, 0)
            tokens.append((kind, word, self._line))
            self._position = end
            if kind not in ("prose", "open", "close"):
                self._played = (end, self._line)

    def _pass_line_end(self, record: RawRecord, end: int, depth: int) -> bool:
        """False if the record ends here."""
        if depth:
            if not record.tags and _GAME_START.match(self._text, end - 1):
                return False
            self._played = (end, self._line + 1)
        self._position, self._line = end, self._line + 1
        # A long list of bare lines is taken in parts, for the reader to divide further.
        is_long = self._limit - end < MAX_RECORD_LENGTH // 2
        return not is_long or bool(record.tags or depth) or record.has("first")

    def _ends_before(self, record: RawRecord, match: re.Match[str], moves: int, depth: int) -> bool:
        """Whether this token belongs to the next record, though no result has ended this one."""
        kind = match.lastgroup
        if kind == "first":
            is_plain = match[kind].replace(" ", "") in ("1.", "1)", "1:", "1")
            is_below = self._played[1] < self._line and not (record.tags or record.has("first"))
            return is_plain and depth == 0 and moves >= (1 if is_below else 2)
        if kind == "tag":
            return self._opens_next_record(record, match.end(), moves)
        if kind == "position":
            if moves:
                return depth == 0 and not record.tags
            return record.has_tag("FEN") or record.has("position", "setup")
        if (
            kind in ("prose", "open")
            and self._played[1] < self._line
            and not (depth or record.tags)
        ):
            is_foreign = game_told(self._this_line(), record.game) is not record.game
            return is_foreign and not self._is_commented_out()
        return kind == "end"

    def _opens_next_record(self, record: RawRecord, position: int, moves: int) -> bool:
        tag = _TAG_NAME.match(self._text, position)
        assert tag is not None
        if record.has_tag(tag[1]):
            return True
        if moves:
            # Among the moves, [see "Lees' Guide"] is a note.
            return self._played[1] < self._line or tag[1].lower() in {*TAG_NAMES, "game"}
        if record.tags:
            return _BLANK_LINE.search(self._text, self._played[0], position) is not None
        return not record.has("position") or _TAGS_WITH_FEN.match(self._text, position) is not None

    def _may_end(self, record: RawRecord) -> bool:
        """Before any move, a result in a title ends nothing, nor does a star that is a bullet."""
        if record.just_had("prose", self._line):
            return False
        return bool(record.tags or record.tokens) or self._this_line().strip().endswith("*")

    def _leave_titles(self, record: RawRecord, start: int) -> None:
        """End a record before `start`, giving the lines of prose above that to the next."""
        if start == self._limit < len(self._text):
            raise self._too_long()
        played, line = self._played
        blank = _BLANK_LINE.search(self._text, played, start)
        cut = blank.end() if blank else self._text.find("\n", played, start) + 1
        if cut and start < len(self._text):
            self._position, self._line = cut, line + self._text.count("\n", played, cut)
            while record.tokens and record.tokens[-1][2] >= self._line:
                record.tokens.pop()

    def _scan_name(self, record: RawRecord, match: re.Match[str]) -> int:
        """Note the first words beside a position. Returns where reading goes on."""
        start, end = match.span("position")
        line_start = self._text.rfind("\n", self._played[0], start) + 1 or self._played[0]
        before, after = self._text[line_start:start], self._text[end : self._line_end()]
        after = re.split(record.game.notation.position, after.partition("{")[0], maxsplit=1)[0]
        for part in (before, after):
            if any(map(str.isalpha, part)):
                name = re.sub(r"^\((.*)\)$", r"\1", part.strip(AROUND_A_NAME))
                record.tokens.append(("name", " ".join(name.split()), self._line))
                break
        if not _REMARK.match(after):
            return end
        record.tokens.append(("comment", after.strip(AROUND_A_NAME), self._line))
        return end + len(after)

    def _scan_last_words(self, record: RawRecord, terminator: str, end: int) -> None:
        """What is said on the line of the result still belongs to its game."""
        record.terminator, self._position = terminator, end
        if terminator == "*" and (match := self._peek(record, end)).lastgroup == "result":
            record.terminator, self._position = match["result"], match.end()
        self._scan_remarks(record, record.tokens)

    def _scan_comment(self, record: RawRecord) -> Token:
        line, start = self._line, self._position + 1
        end = self._text.find("}", start, self._limit)
        following = _next_start(record).search(self._text, start, self._limit if end < 0 else end)
        if end < 0 and not following and self._limit < len(self._text):
            raise self._too_long()
        # A comment may quote tags, but then it is closed before another comment opens.
        if end < 0 or (following and self._text.find("{", following.end(), end) >= 0):
            raise PdnError("a comment opens here with { and is never closed", line)
        self._move_to(end + 1)
        return "comment", self._text[start:end], line

    def _skip_record(self, record: RawRecord) -> None:
        """Go to the next line that opens a record."""
        in_tags = self._text[self._position : self._position + 2].lstrip().startswith("[")
        for pattern in (_END_OF_TAGS, _TAG_LINE) if in_tags else (_next_start(record),):
            found = pattern.search(self._text, self._position)
            self._move_to(found.start() if found else len(self._text))

    def _peek(self, record: RawRecord, position: int) -> re.Match[str]:
        match = token_pattern(record.game.notation).match(self._text, position, self._limit)
        if match is None or match.end() == self._limit < len(self._text):
            raise self._too_long()
        return match

    def _is_commented_out(self) -> bool:
        return re.match(r"\s*#(?![0-9])", self._this_line()) is not None

    def _this_line(self) -> str:
        """Of a very long line, only what is near."""
        before = self._text[max(self._position - _NEAR, 0) : self._position]
        after = self._text[self._position : self._position + _NEAR]
        return before.rpartition("\n")[2] + after.partition("\n")[0]

    def _line_end(self) -> int:
        end = self._text.find("\n", self._position, self._limit)
        return end if end >= 0 else min(self._limit, len(self._text))

    def _move_to(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position

    def _too_long(self) -> PdnError:
        return PdnError(f"the record is longer than {MAX_RECORD_LENGTH:,} characters", self._line)


def _next_start(record: RawRecord) -> re.Pattern[str]:
    """How the record after this one is likely to begin."""
    return _TAG_LINE if record.tags else _GAME_START
