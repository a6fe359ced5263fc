"""What `help` and `rules` print."""

COMMANDS = """\
undo, redo    take back your last move, or play it again
hint          the move that Crownhead would play
moves         the legal moves
board, flip   show the board again; turn a checkers board round
fen, pdn      the position, or the game so far, as text
new [START]   start again; in checkers also from: {starts}
game NAME     start another game: {games}
level NAME    {levels}
side NAME     the side that you play, or both for two people
rules, help, quit"""

HOW_TO_MOVE = {
    "checkers": "Type a move by its square numbers, such as 11-15 or 11 15.",
    "othello": "Type a square, such as f5.",
    "connect4": "Type a column's number.",
    "cards": "Type each card's letter and lane, such as W1 F3, or pass.",
}

RULES = {
    "checkers": (
        "Black moves first. A man steps one square diagonally forwards, and captures by jumping "
        "over an enemy piece to the empty square behind it. Captures are compulsory, and a piece "
        "that can jump again must. A man that reaches the far row is crowned, which ends the "
        "move; a king also moves backwards. Whoever has no move loses. A third repetition draws, "
        "as do 40 moves each without a capture or a man's move."
    ),
    "othello": (
        "Black moves first. Place a disc so that it encloses a straight line of enemy discs, "
        "which then turn over. Whoever cannot must pass. When neither can move, more discs win."
    ),
    "connect4": (
        "Red moves first. A stone falls to the lowest free cell of its column. Four in a line "
        "win, across, up or diagonally. A full board is a draw."
    ),
    "cards": (
        "Summon any cards that your points pay for, each into a free lane. Then each of your "
        "cards strikes the card opposite, or the enemy's life if there is none. You draw a card "
        "and gain 3 points, up to 7. Whoever has no life loses; after 40 turns, more life wins."
    ),
}
