// The boards. None knows a rule: a position from the server lists its legal moves. Each has
//
//   new Board(parent, position, {play, say})   without the last, it is only a picture
//   show(position, isActive)                   with moves to be made if `isActive`
//   animate(position)                          the position's last move; resolves at its end
//   freeze()                                   take no input until the next `show`
//   suggest(...moves), flip(flipped), showNumbers(wanted), aspect
//
// and, as a class: CAN_FLIP, HOW_TO_MOVE, HAS_HOME_SIDES (a player sits behind their own pieces),
// and where they apply CAN_EDIT, PIECE (what is counted) and MOVE_PREFIX. A game names its board.

import { Checkers } from "./checkers.js";
import { Connect4 } from "./connect4.js";
import { Othello } from "./othello.js";

export const BOARDS = { draughts: Checkers, othello: Othello, connect4: Connect4 };
