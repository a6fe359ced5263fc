"""The languages that the server speaks, one a module, each imported only when it is spoken."""

from typing import NamedTuple


class Entry(NamedTuple):
    """Where a dialect's class is, and the first words that give the dialect away."""

    module: str
    class_name: str
    summary: str
    first_words: tuple[str, ...] = ()


_GTP_WORDS = (
    *("protocol_version", "name", "version", "list_commands", "known_command", "list_games"),
    *("set_game", "boardsize", "clear_board", "komi", "time_settings", "time_left", "showboard"),
    *("play", "genmove", "reg_genmove", "undo", "final_score", "crownhead-set"),
)

DIALECTS = {
    "uci": Entry("uci", "Uci", "Speak UCI and UGI, as with no arguments."),
    "hub": Entry("hub", "Hub", "Speak Hub, for pydraughts.", ("hub",)),
    "checkers-player": Entry("checkers_player", "CheckersPlayer", "Speak to Checkers Player."),
    "gtp": Entry("gtp", "Gtp", "Play Othello by GTP, as in Quarry.", _GTP_WORDS),
    "nboard": Entry("nboard", "NBoard", "Play Othello in NBoard.", ("nboard",)),
}


def detect(first_line: str) -> str | None:
    """The name of the dialect that opens with this line; None if it is only a comment."""
    # GTP may put a number before its command, a comment after it, and control characters anywhere.
    text = "".join(filter(str.isprintable, first_line.replace("\t", " "))).partition("#")[0]
    if not text.strip():
        return None
    word = next((word for word in text.lower().split() if not word.isdigit()), "")
    return next((name for name, entry in DIALECTS.items() if word in entry.first_words), "uci")
