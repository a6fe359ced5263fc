// How to play, with a picture for each rule.

import { BOARDS } from "./boards/index.js";

/** An Othello FEN from its middle rows. */
function othello(...rows) {
  const before = "--------".repeat((8 - rows.length) >> 1);
  return `${(before + rows.join("")).padEnd(64, "-")} X`;
}

const connect4 = (...rows) => `${[...Array(6 - rows.length).fill("-------"), ...rows].join("/")} X`;

// `shown` are moves to point out. Checkers is drawn with Black at the bottom.
const RULES = {
  checkers: [
    {
      title: "The aim",
      text: "Black moves first, and play is on the dark squares. You win when the other side has no pieces left, or cannot move.",
      fen: "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12",
    },
    {
      title: "Moving",
      text: "A man steps one square diagonally forwards, to an empty square.",
      fen: "B:W26,28:B11",
      shown: ["11-15", "11-16"],
    },
    {
      title: "Capturing",
      text: "Jump an enemy piece to the empty square behind it. If you can capture you must, though you may choose which way.",
      fen: "B:W15,29:B11,5",
      shown: ["11x18"],
    },
    {
      title: "Jumping on",
      text: "A piece that can jump again goes on in the same move, until it has no jump left.",
      fen: "B:W7,15,23:B3",
      shown: ["3x10x19x26"],
    },
    {
      title: "Kings",
      text: "A man that reaches the far row is crowned, which ends the move. A king steps and jumps backwards too.",
      fen: "B:WK4:BK18",
      shown: ["18-14", "18-15", "18-22", "18-23"],
    },
    {
      title: "Draws",
      text: "The game is drawn when a position comes up for the third time, or after 40 moves each without a capture or a man’s move.",
      fen: "B:WK32:BK1",
      shown: ["1-5", "32-28"],
    },
  ],
  othello: [
    {
      title: "Placing a disc",
      text: "Black moves first. Place a disc so that a straight line of enemy discs lies between it and another of yours.",
      fen: othello("---OX---", "---XO---"),
      shown: ["f5"],
    },
    {
      title: "Turning",
      text: "Every line that you enclose turns to your colour: across, up, down and diagonally.",
      fen: othello("---OX---", "---XXX--"),
      lastMove: "f5",
    },
    {
      title: "The end",
      text: "If you have no move you must pass. When neither side can move, the one with more discs wins.",
      fen: othello("XXXXXXXX", "OXXXXOXX", "OOXXOXXX", "OXOOXXOX", "OXOXOXOX", "OOXOXOOX", "OXXXOOXX", "OOOOOOOX"),
    },
  ],
  connect4: [
    {
      title: "Dropping a stone",
      text: "Red moves first. Choose a column, and your stone falls to its lowest free cell.",
      fen: connect4("---O---", "---X---"),
      shown: ["3"],
    },
    {
      title: "Four in a line",
      text: "The first to have four in a line wins: across, upwards or diagonally.",
      fen: connect4("----X--", "---XO--", "--XXO--", "-XOOOX-"),
      outcome: { cells: [[2, 1], [3, 2], [4, 3], [5, 4]] },
    },
    {
      title: "A draw",
      text: "If the board fills up with no such line, the game is drawn.",
      fen: connect4("OOXXOOX", "XXOOXXO", "OOXXOOX", "XXOOXXO", "OOXXOOX", "XXOOXXO"),
    },
  ],
};

export function showRules(game, menu) {
  const figures = RULES[game].map(({ title, text, shown = [], ...position }) => {
    const holder = html("div", { class: "board-holder", "aria-hidden": "true" });
    const board = new BOARDS[game](holder, position);
    board.flip(game === "checkers");
    board.showNumbers(false);
    board.suggest(...shown);
    return html("figure", {}, holder, html("figcaption", {}, html("h3", {}, title), html("p", {}, text)));
  });
  byId("rules-title").textContent = `How to play ${game === "checkers" ? game : menu.games[game].title}`;
  byId("rule-cards").replaceChildren(...figures);
  byId("rules").showModal();
}
