/* The tuned numbers of the search: the name, the value, and how far `crownhead tune` tries it either
   way (0: not at all). Depths are in plies, and reductions in hundredths of one. Scores are in
   hundredths of a man; another game multiplies them by its `swing`.

   The Elo figures in this folder, with their 95% intervals, are from checkers matches against the
   search without that part, at about 8,000 nodes a move, each ended by its SPRT, which flatters a
   part that passes early. These brought short searches no nearer to deep ones: singular, threat and
   capture extensions, correction and follow-up history, an improving flag, late move pruning, the
   table's score in place of the static one, a table in quiescence, and enhanced transposition
   cut-offs. */

MARGIN(ASPIRATION_DEPTH, 5, 0)
MARGIN(ASPIRATION_WINDOW, 7, 3)
/* A score that has fallen by this much earns more time. */
MARGIN(WORRYING_FALL, 10, 0)

/* Most margins are percentages of a position's volatility, plus this: +11 Elo (+4 to +18) over
   margins that go by the score alone. */
MARGIN(VOLATILITY_BASE, 14, 4)
/* An evaluation that does not tell it gets this sum, which doubles at that score or under threat. */
MARGIN(USUAL_VOLATILITY, 32, 0)
MARGIN(DOUBLING_SCORE, 100, 0)

/* Reverse futility pruning: +8 Elo (-4 to +19). */
MARGIN(REVERSE_FUTILITY_DEPTH, 6, 2)
MARGIN(REVERSE_FUTILITY_BASE, 11, 7)
MARGIN(REVERSE_FUTILITY_PER_PLY, 28, 7)

/* A piece that is given for nothing is not looked at, and counts as this score lost:
   +13 Elo (+3 to +23). */
MARGIN(SACRIFICE_DEPTH, 4, 1)
MARGIN(SACRIFICE_SCORE, 107, 25)

/* Razoring: near the leaves, a position whose static score is below the window loses a ply. */
MARGIN(RAZOR_DEPTH, 5, 1)
MARGIN(RAZOR_PER_PLY, 29, 7)
/* Futility pruning: nearer still, it loses its plain moves. */
MARGIN(FUTILITY_DEPTH, 3, 1)
MARGIN(FUTILITY_PER_PLY, 29, 10)
/* Quiescence tries exchanges where the static score is at most this far below the window, */
MARGIN(EXCHANGE_MARGIN, 117, 30)
/* and answers a threat where it is at most this far above. */
MARGIN(THREAT_MARGIN, 100, 30)

MARGIN(PROBCUT_DEPTH, 6, 1)
MARGIN(PROBCUT_BASE, 88, 22)
MARGIN(PROBCUT_PER_PLY, 10, 4)
MARGIN(PROBCUT_DEPTH_PERCENT, 34, 10)
/* Internal iterative reduction: from this depth, a position with no table move loses a ply. */
MARGIN(IIR_DEPTH, 5, 1)

/* Late move reductions: +23 Elo (+6 to +40).
   A move loses SLOPE * log2(depth) * log2(its rank), */
MARGIN(LMR_DEPTH, 2, 0)
MARGIN(LMR_SLOPE, 30, 8)
/* less with the best history, in a principal variation, or if it meets or makes a threat, */
MARGIN(LMR_BY_HISTORY, 69, 40)
MARGIN(LMR_IF_PV, 50, 35)
MARGIN(LMR_IF_THREATENED, 55, 35)
MARGIN(LMR_IF_THREATENING, 62, 35)
/* more where a cut-off is expected, or if it gives a piece for nothing, */
MARGIN(LMR_IF_CUT, 85, 35)
MARGIN(LMR_IF_SACRIFICE, 231, 60)
/* and more for each volatility by which the static score is below the window. */
MARGIN(SHORTFALL_BASE, 13, 25)
MARGIN(SHORTFALL_SLOPE, 162, 45)
/* From this depth, that is the score after the move. */
MARGIN(CHILD_SHORTFALL_DEPTH, 2, 1)
MARGIN(CHILD_SHORTFALL_SLOPE, 226, 60)
MARGIN(MAX_SHORTFALL, 332, 70)
MARGIN(MAX_SURPLUS, 71, 35)

/* Threads divide the moves of a position from this depth. Below it, telling each other costs more
   than the double work. */
MARGIN(SHARING_DEPTH, 7, 0)

/* An entry of the table is not replaced by a search of its position this much shallower. */
MARGIN(KEEP_DEEPER_BY, 2, 1)

MARGIN(HISTORY_BONUS, 489, 150)
MARGIN(MAX_HISTORY_BONUS, 3766, 1000)
