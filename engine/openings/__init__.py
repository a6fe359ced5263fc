"""The ballots from which checkers matches start, and the traditional names of openings.

>>> len(three_move()), len(two_move()), len(eleven_man())
(156, 43, 2253)
>>> opening_name(Opening(moves=("11-15", "23-18", "9-14")).board())
'Cross'
"""

from crownhead.openings.ballots import (
    Opening,
    eleven_man,
    opening_name,
    position_name,
    three_move,
    two_move,
)

__all__ = ["Opening", "eleven_man", "opening_name", "position_name", "three_move", "two_move"]
