"""The lines that UCI and UGI answer with."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crownhead import Info
from crownhead.options import Option, format_value
from crownhead.score import MATE_SCORE

if TYPE_CHECKING:
    from crownhead.book import BookMove

HELP = """\
position startpos [moves M...]   set up a position; a move is 11-15 or 10x19x26
position fen F [moves M...]      F is a FEN, such as B:W21,22,K5:B1,2
go depth N | nodes N | movetime MS | mate N | infinite
go btime MS wtime MS [binc MS] [winc MS] [movestogo N]
                                 search; may be followed by ponder or searchmoves M...
go perft N                       count the move sequences N plies long
moves M...                       play these moves
solve [the limits of go]         find the exact value of the position
probe                            the endgame databases' result, and that of each move
book                             the opening book's moves, best first
stop, ponderhit                  end the search; end pondering and start the clock
d, fen, moves, eval              the board, its FEN, the legal moves, the static score
query p1turn|gameover|result     ask the rules
setoption name N value V         set an option; uci lists them
uci, ugi, isready, ucinewgame    the handshake, which is optional
help, quit"""


def format_option(option: Option) -> str:
    line = f"option name {option.name} type {option.type} default {format_value(option.default)}"
    if option.type == "spin":
        line += f" min {option.min} max {option.max}"
    return line + "".join(f" var {choice}" for choice in option.choices)


def format_info(info: Info, *, mate_in_plies: bool) -> str:
    score = str(info.score)
    if mate_in_plies and info.score.is_mate():
        score = f"mate {(MATE_SCORE if info.score > 0 else -MATE_SCORE) - info.score}"
    score += " lowerbound" if info.lowerbound else ""
    wdl = " wdl {} {} {}".format(*info.wdl) if info.wdl else ""
    return (
        f"info depth {info.depth} seldepth {info.seldepth} multipv {info.multipv} "
        f"score {score}{wdl} nodes {info.nodes} nps {info.nps} hashfull {info.hashfull} "
        f"tbhits {info.tbhits} time {int(1000 * info.time)} pv {' '.join(info.pv)}"
    )


def format_book_move(move: BookMove) -> str:
    line = f"book {move.move} score {int(move.score)} depth {move.depth} nodes {move.nodes}"
    if not (games := move.games).total:
        return line
    return f"{line} games {games.total} wins {games.wins} draws {games.draws} losses {games.losses}"
