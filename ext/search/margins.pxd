# The tuned numbers of the search. Depths are in plies. Scores are in hundredths of a man; another
# game multiplies them by its `swing`.

cdef enum:
    ASPIRATION_DEPTH = 5
    ASPIRATION_WINDOW = 9
    # A score that has fallen by this much earns more time.
    WORRYING_FALL = 10

    # Quiescence answers a threat only where the static score is this close to the window.
    THREAT_MARGIN = 60
    # It tries exchanges where the static score is at most this far below the window.
    EXCHANGE_MARGIN = 25

    # Scores move faster the further they are from level: at this one, pruning margins double.
    DOUBLING_SCORE = 100

    FUTILITY_DEPTH = 6
    FUTILITY_PER_PLY = 7
    FUTILITY_IF_THREATENED = 22

    # Near the leaves, a position whose static score is below the window loses a ply,
    RAZOR_DEPTH = 4
    RAZOR_PER_PLY = 6
    # and then its plain moves. A piece that is given for nothing is not looked at.
    PLAIN_MOVE_DEPTH = 2
    PLAIN_MOVE_PER_PLY = 9
    SACRIFICE_DEPTH = 3
    SACRIFICE_SCORE = 100

    PROBCUT_DEPTH = 6
    PROBCUT_BASE = 25
    PROBCUT_PER_PLY = 3
    PROBCUT_DEPTH_PERCENT = 40

    # From this depth, a position that the table has no move for loses a ply.
    UNKNOWN_POSITION_DEPTH = 4

    # A late move loses SLOPE * log2(depth) * log2(its rank) / 100 plies.
    REDUCTION_DEPTH = 2
    REDUCTION_SLOPE = 35
    HISTORY_PER_PLY = 12000
    # It loses one more where the static score is this far below the window, and so on by steps.
    SHORTFALL_MARGIN = 5
    SHORTFALL_STEP = 25
    MAX_SHORTFALL_PLIES = 3
    # From this depth the score that counts is the one after the move.
    CHILD_SHORTFALL_DEPTH = 3
    CHILD_SHORTFALL_MARGIN = 10
    CHILD_SHORTFALL_STEP = 14
    SACRIFICE_PLIES = 2

    # An entry of the table is not replaced by a search of its position this much shallower.
    KEEP_DEEPER_BY = 2

    HISTORY_BONUS = 500
    MAX_HISTORY_BONUS = 4000
