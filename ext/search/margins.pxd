# The tuned numbers of the search. Scores are in hundredths of a man, depths in plies.

cdef enum:
    ASPIRATION_DEPTH = 5
    ASPIRATION_WINDOW = 12

    # Quiescence answers a threat only where the static score is this close to the window.
    THREAT_MARGIN = 150

    FUTILITY_DEPTH = 4
    FUTILITY_BASE = 10
    FUTILITY_PER_PLY = 20

    PROBCUT_DEPTH = 4
    PROBCUT_BASE = 20
    PROBCUT_PER_PLY = 3
    PROBCUT_DEPTH_PERCENT = 40

    SINGULAR_DEPTH = 8
    SINGULAR_MARGIN = 25

    # A late move loses (BASE + SLOPE * log2(depth) * log2(its rank)) / 100 plies.
    REDUCTION_DEPTH = 2
    REDUCTION_BASE = 50
    REDUCTION_SLOPE = 25
    HISTORY_PER_PLY = 12000

    # An entry of the table is not replaced by a search of its position this much shallower.
    KEEP_DEEPER_BY = 2

    HISTORY_BONUS = 100
    MAX_HISTORY_BONUS = 1500
