"""The pages: what the analysis report and the board to play on draw with."""
