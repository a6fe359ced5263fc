"""Problems and puzzles: `crownhead problem` and `crownhead puzzles`."""
