/* The tuned numbers of the search: the name, the value, and how far `crownhead tune` tries it either
   way (0: not at all). Depths are in plies, and reductions in hundredths of one. Scores are in
   hundredths of a man; another game multiplies them by its `swing`.

   The Elo figures in this folder, with their 95% intervals, are from checkers matches against the
   search without that part: 134 to 858 games at about 8,000 nodes a move, each ended by its SPRT,
   which flatters a part that passes early. In such matches singular extensions did not pay. Threat
   and capture extensions, correction history and enhanced transposition cut-offs brought short
   searches no nearer to deep ones. */

MARGIN(ASPIRATION_DEPTH, 5, 0)
MARGIN(ASPIRATION_WINDOW, 9, 3)
/* A score that has fallen by this much earns more time. */
MARGIN(WORRYING_FALL, 10, 0)

/* Scores move faster the further they are from level: at this one, pruning margins double. */
MARGIN(DOUBLING_SCORE, 100, 30)

/* Reverse futility pruning: +8 Elo (-4 to +19). */
MARGIN(REVERSE_FUTILITY_DEPTH, 6, 2)
MARGIN(REVERSE_FUTILITY_PER_PLY, 7, 2)
MARGIN(REVERSE_FUTILITY_IF_THREATENED, 22, 8)

/* A piece that is given for nothing is not looked at: +13 Elo (+3 to +23). */
MARGIN(SACRIFICE_DEPTH, 3, 1)
MARGIN(SACRIFICE_SCORE, 100, 25)

/* The next four overlap: together +10 Elo (+2 to +18), and none alone beyond its error.
   Razoring: near the leaves, a position whose static score is below the window loses a ply. */
MARGIN(RAZOR_DEPTH, 4, 1)
MARGIN(RAZOR_PER_PLY, 6, 2)
/* Futility pruning: nearer still, it loses its plain moves. */
MARGIN(FUTILITY_DEPTH, 2, 1)
MARGIN(FUTILITY_PER_PLY, 9, 3)
/* From this depth, the shortfall that reduces a late move is that of the score after it. */
MARGIN(CHILD_SHORTFALL_DEPTH, 3, 1)
MARGIN(CHILD_SHORTFALL_MARGIN, 10, 4)
MARGIN(CHILD_SHORTFALL_STEP, 14, 4)
/* Quiescence tries exchanges where the static score is at most this far below the window. */
MARGIN(EXCHANGE_MARGIN, 25, 8)

/* So do the next three: together +16 Elo (+4 to +29), at about 21,000 nodes a move. */
MARGIN(PROBCUT_DEPTH, 6, 1)
MARGIN(PROBCUT_BASE, 25, 7)
MARGIN(PROBCUT_PER_PLY, 3, 1)
MARGIN(PROBCUT_DEPTH_PERCENT, 40, 10)
/* Internal iterative reduction: from this depth, a position with no table move loses a ply. */
MARGIN(IIR_DEPTH, 4, 1)
/* Quiescence answers a threat only where the static score is this close to the window. */
MARGIN(THREAT_MARGIN, 60, 20)

/* Late move reductions: +23 Elo (+6 to +40).
   A move loses SLOPE * log2(depth) * log2(its rank), */
MARGIN(LMR_DEPTH, 2, 0)
MARGIN(LMR_SLOPE, 35, 8)
MARGIN(HISTORY_PER_PLY, 12000, 3000)
/* a ply more where the static score is this far below the window, and so on by steps, */
MARGIN(SHORTFALL_MARGIN, 5, 3)
MARGIN(SHORTFALL_STEP, 25, 7)
MARGIN(MAX_SHORTFALL_PLIES, 3, 1)
/* and these plies if it gives a piece for nothing. */
MARGIN(SACRIFICE_PLIES, 2, 1)

/* An entry of the table is not replaced by a search of its position this much shallower. */
MARGIN(KEEP_DEEPER_BY, 2, 1)

MARGIN(HISTORY_BONUS, 500, 150)
MARGIN(MAX_HISTORY_BONUS, 4000, 1000)
