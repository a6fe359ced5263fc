# Made by `crownhead fit othello --games 1500 --seed 1`.
# In hundredths of a disc: in the opening, in the endgame, and on the full board.

cdef extern from *:
    """
    static const int OTHELLO_WEIGHTS[] = {
         20,     12,      8,  /* mobility */
         -6,    482,    137,  /* corner_moves */
       -111,    -91,    -42,  /* frontier */
       -175,   -232,     71,  /* tempo */
        142,     68,     68,  /* stable */
       1105,    557,    -34,  /* corners */
      -1126,    -68,     23,  /* x_squares */
       -603,   -324,    207,  /* c_squares */
       -279,   -346,   -206,  /* edge_gaps */
          1,      3,     16,  /* discs */
    };
    """
    const int* WEIGHTS "OTHELLO_WEIGHTS"
