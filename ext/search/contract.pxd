# The game contract. A game's kernel.pyx brings these names into scope, and then includes
# searcher.pxi, which gives it `State` and `Searcher`. The search never asks which game it is
# playing, and needs nothing of it but this. Functions are `noexcept nogil` unless they handle
# Python objects, and `pos` is always a `const Position*`. defaults.pxd has `count_replies`,
# `reversible_plies`, `EvalState`, `assign_to_thread`, `volatility` and `probe` for a game that has
# no use for them.
#
# Rules
#   Position                       a struct, copied for each move; turns alternate strictly
#   Move                           an integer type; a pass is a move
#   MAX_MOVES                      the most moves that a position can have
#   int generate(pos, Move* out)   the legal moves; none exactly when the game is over
#   bint has_moves(pos)            whether there are any
#   int count_moves(pos)           their number alone, for perft
#   int count_replies(pos)         perft 2 by a shortcut; negative where there is none
#   FINISHED_LEAVES                what a game that ends early counts for in its published perft
#   void play(pos, Move, Position* child)
#   int side_to_move(pos)          0 for the player who starts the game, else 1
#   uint64_t position_key(pos)     well mixed in all its bits
#   int outcome(pos)               where there is no move: WON, DRAWN or LOST, for the mover
#   int reversible_plies(pos)      since the last move that cannot be undone; 0 if none can be.
#                                  Such plies draw by threefold repetition, or by their number
#
# Hints for the search
#   bint is_quiet(pos)             false where the move is forced (a capture, a pass, a block),
#                                  so that the static score misleads; such runs must end
#   bint is_threatened(pos)        the opponent would have such a move if it were their turn
#   MATERIAL_RULES                 true where a move that forces the reply gives material away,
#                                  and one with no hint changes the static score little
#   int move_id(Move)              below NO_MOVE_ID; names a move in the table and in the history.
#                                  Moves may share an id, at some cost in ordering
#   int move_hint(pos, Move)       higher is tried sooner; history adds up to HISTORY_LIMIT.
#                                  At DOUBTFUL_HINT or less a move is also searched less deeply
#
# Evaluation
#   EvalState                      a struct of weights, accumulators and caches, copied for each
#                                  thread
#   void assign_to_thread(EvalState*, int thread)
#                                  points such a copy at memory of the thread's own
#   int evaluate(EvalState*, pos)  for the mover, within MAX_EVALUATION; 100 is about a man
#   Volatility volatility(EvalState*, pos)
#                                  of that score; zeros where the game cannot tell
#   int probe(EvalState*, pos, int plies_left)
#                                  from a database, with so many reversible plies left to play:
#                                  UNKNOWN, a draw at or near 0, or a win or a loss as below
#   cdef class Evaluator           holds `cdef EvalState eval`, keeps alive what that points to,
#                                  and has the methods of `Evaluator` in interface.pyi
#
# Text and Python
#   int write_move(pos, Move, char* out)    at most MAX_MOVE_TEXT bytes; returns the length
#   void pack(tuple fields, Position* out)  from the integers that the game's Python class parses
#   tuple unpack(pos)                       back again

cdef enum:
    LOST = -1
    DRAWN = 0
    WON = 1
    UNKNOWN = 2

    MAX_PLY = 160
    MAX_MOVE_TEXT = 64
    NO_MOVE_ID = 255
    HISTORY_LIMIT = 16384
    DOUBTFUL_HINT = -7000

    # Scores. A win n plies from the root is MATE_SCORE - n when the end of the game is in sight,
    # and PROVED_SCORE - n when a database vouches for it. A database that cannot tell whether its
    # win comes in time gives whole thousands less, and above MIN_PROVED_SCORE.
    MAX_EVALUATION = 9000
    MIN_PROVED_SCORE = 10000
    PROVED_SCORE = 15000
    MATE_SCORE = 30000
    INFINITE_SCORE = 31000

# How far below and above the static score a short search ends, about one time in ten.
cdef struct Volatility:
    int fall
    int rise


cdef inline bint is_proved(int score) noexcept nogil:
    return score >= MIN_PROVED_SCORE or score <= -MIN_PROVED_SCORE


cdef inline int plies_to_proof(int score) noexcept nogil:
    # For a proved score: from the root to the end of the game, or to the database.
    return (MATE_SCORE - max(score, -score)) % 1000
