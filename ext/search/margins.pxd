# The tuned numbers of the search. margins.h has their values, and what each is worth.

cdef extern from "search/tuning.h" nogil:
    const int ASPIRATION_DEPTH, ASPIRATION_WINDOW, WORRYING_FALL, VOLATILITY_BASE, USUAL_VOLATILITY
    const int DOUBLING_SCORE, REVERSE_FUTILITY_DEPTH, REVERSE_FUTILITY_BASE
    const int REVERSE_FUTILITY_PER_PLY, SACRIFICE_DEPTH, SACRIFICE_SCORE, RAZOR_DEPTH
    const int RAZOR_PER_PLY, FUTILITY_DEPTH, FUTILITY_PER_PLY, EXCHANGE_MARGIN, THREAT_MARGIN
    const int PROBCUT_DEPTH, PROBCUT_BASE, PROBCUT_PER_PLY, PROBCUT_DEPTH_PERCENT, IIR_DEPTH
    const int LMR_DEPTH, LMR_SLOPE, LMR_BY_HISTORY, LMR_IF_PV, LMR_IF_THREATENED
    const int LMR_IF_THREATENING, LMR_IF_CUT, LMR_IF_SACRIFICE, SHORTFALL_BASE, SHORTFALL_SLOPE
    const int CHILD_SHORTFALL_DEPTH, CHILD_SHORTFALL_SLOPE, MAX_SHORTFALL, MAX_SURPLUS
    const int SHARING_DEPTH, KEEP_DEEPER_BY, HISTORY_BONUS, MAX_HISTORY_BONUS

    ctypedef struct Margin "ch_margin":
        const char* name
        int* value
        int step

    # Ends with a NULL name, and in a playing kernel has nothing before it.
    const Margin* TUNABLE_MARGINS "ch_tunable_margins"
