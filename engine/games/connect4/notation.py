"""How records write Connect-4: the columns from 1, often run together, as in `4433`."""

import re
from collections.abc import Sequence

from crownhead.errors import AmbiguousMoveError, quote
from crownhead.games.notation import Notation

# Test suites put a score after the moves.
_SCORED = r"[0-9]{5,}+[ \t,;]+-?[0-9]{1,2}$"


class Connect4Notation(Notation):
    move = rf"(?!(?m:{_SCORED}))[0-9]++(?!\w|[-/:][0-9]|[\t ,;|:\"]{{1,3}}[-XO]{{4,}}/)"
    position = (
        r"(?<![-.\w])(?:(?=[-XO.xo]{3,}+/|[-XO][^\s/]{3,16}/[-XO]{3})[-\w.?/]++"
        r"|[-XO.]{4,16}(?= [XO]\b))(?: +[A-Za-z?](?!\w))?"
    )

    def fault(self, prose: str) -> str | None:
        if not re.search(r"\b[0-9]+\b", prose):
            return None
        return f"{quote(prose)} may hold moves; put a remark or a score in {{braces}}"

    def split_moves(self, text: str, fields: tuple[int, ...]) -> Sequence[str]:
        width = fields[0]
        if len(text) == 2 and text[0] == "0":
            return (text,)
        if wide := next((n for n in range(10, width + 1) if str(n) in text), None):
            raise AmbiguousMoveError(f"{quote(text)} may hold column {wide}; put spaces in it")
        return list(text)


notation = Connect4Notation()
