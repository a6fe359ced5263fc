# The tuned numbers of the search. Depths are in plies. Scores are in hundredths of a man; another
# game multiplies them by its `swing`.
#
# The Elo figures in this folder, with their 95% intervals, are from checkers matches against the
# search without that part: 134 to 858 games at about 8,000 nodes a move, each ended by its SPRT,
# which flatters a part that passes early. In such matches singular extensions did not pay. Threat
# and capture extensions, correction history and enhanced transposition cut-offs brought short
# searches no nearer to deep ones.

cdef enum:
    ASPIRATION_DEPTH = 5
    ASPIRATION_WINDOW = 9
    # A score that has fallen by this much earns more time.
    WORRYING_FALL = 10

    # Scores move faster the further they are from level: at this one, pruning margins double.
    DOUBLING_SCORE = 100

    # Reverse futility pruning: +8 Elo (-4 to +19).
    REVERSE_FUTILITY_DEPTH = 6
    REVERSE_FUTILITY_PER_PLY = 7
    REVERSE_FUTILITY_IF_THREATENED = 22

    # A piece that is given for nothing is not looked at: +13 Elo (+3 to +23).
    SACRIFICE_DEPTH = 3
    SACRIFICE_SCORE = 100

    # The next four overlap: together +10 Elo (+2 to +18), and none alone beyond its error.
    # Razoring: near the leaves, a position whose static score is below the window loses a ply.
    RAZOR_DEPTH = 4
    RAZOR_PER_PLY = 6
    # Futility pruning: nearer still, it loses its plain moves.
    FUTILITY_DEPTH = 2
    FUTILITY_PER_PLY = 9
    # From this depth, the shortfall that reduces a late move is that of the score after it.
    CHILD_SHORTFALL_DEPTH = 3
    CHILD_SHORTFALL_MARGIN = 10
    CHILD_SHORTFALL_STEP = 14
    # Quiescence tries exchanges where the static score is at most this far below the window.
    EXCHANGE_MARGIN = 25

    # So do the next three: together +16 Elo (+4 to +29), at about 21,000 nodes a move.
    PROBCUT_DEPTH = 6
    PROBCUT_BASE = 25
    PROBCUT_PER_PLY = 3
    PROBCUT_DEPTH_PERCENT = 40
    # Internal iterative reduction: from this depth, a position with no table move loses a ply.
    IIR_DEPTH = 4
    # Quiescence answers a threat only where the static score is this close to the window.
    THREAT_MARGIN = 60

    # Late move reductions: +23 Elo (+6 to +40).
    # A move loses SLOPE * log2(depth) * log2(its rank) / 100 plies,
    LMR_DEPTH = 2
    LMR_SLOPE = 35
    HISTORY_PER_PLY = 12000
    # one more where the static score is this far below the window, and so on by steps,
    SHORTFALL_MARGIN = 5
    SHORTFALL_STEP = 25
    MAX_SHORTFALL_PLIES = 3
    # and these if it gives a piece for nothing.
    SACRIFICE_PLIES = 2

    # An entry of the table is not replaced by a search of its position this much shallower.
    KEEP_DEEPER_BY = 2

    HISTORY_BONUS = 500
    MAX_HISTORY_BONUS = 4000
