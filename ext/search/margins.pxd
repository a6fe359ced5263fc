# The tuned numbers of the search. margins.h has their values, and what each is worth.

cdef extern from "search/tuning.h" nogil:
    const int ASPIRATION_DEPTH, ASPIRATION_WINDOW, WORRYING_FALL, DOUBLING_SCORE
    const int REVERSE_FUTILITY_DEPTH, REVERSE_FUTILITY_PER_PLY, REVERSE_FUTILITY_IF_THREATENED
    const int SACRIFICE_DEPTH, SACRIFICE_SCORE, RAZOR_DEPTH, RAZOR_PER_PLY, FUTILITY_DEPTH
    const int FUTILITY_PER_PLY, CHILD_SHORTFALL_DEPTH, CHILD_SHORTFALL_MARGIN
    const int CHILD_SHORTFALL_STEP, EXCHANGE_MARGIN, PROBCUT_DEPTH, PROBCUT_BASE, PROBCUT_PER_PLY
    const int PROBCUT_DEPTH_PERCENT, IIR_DEPTH, THREAT_MARGIN, LMR_DEPTH, LMR_SLOPE
    const int HISTORY_PER_PLY, SHORTFALL_MARGIN, SHORTFALL_STEP, MAX_SHORTFALL_PLIES
    const int SACRIFICE_PLIES, KEEP_DEEPER_BY, HISTORY_BONUS, MAX_HISTORY_BONUS

    ctypedef struct Margin "ch_margin":
        const char* name
        int* value
        int step

    # Ends with a NULL name, and in a playing kernel has nothing before it.
    const Margin* TUNABLE_MARGINS "ch_tunable_margins"
