// The Othello board.

import { CELL, Grid } from "./grid.js";

const SIZE = 8 * CELL;
const FRAME = 16;
const TURN_MS = 260;
const SQUARES = [..."12345678"].flatMap((rank) => [..."abcdefgh"].map((file) => file + rank));
const COLORS = { X: "black", O: "white" };

function disc(color) {
  return svg(
    "g",
    { class: `piece ${color}` },
    svg("circle", { class: "shade", cy: 5, r: 39 }),
    svg("circle", { class: "edge", cy: 2, r: 38 }),
    svg("circle", { class: "face", cy: -1, r: 38 }),
  );
}

export class Othello {
  static CAN_FLIP = true;
  static HAS_HOME_SIDES = false;
  static HOW_TO_MOVE = "Click a marked square.";
  static PIECE = "disc";
  aspect = 1;

  constructor(parent, position, listener = null) {
    this.listener = listener;
    this.flipped = false;
    this.layers = { squares: svg("g"), marks: svg("g", { class: "marks" }), discs: svg("g"), suggested: svg("g") };
    const outer = SIZE + 2 * FRAME;
    this.element = svg(
      "svg",
      { class: "board othello", viewBox: `${-FRAME} ${-FRAME} ${outer} ${outer}`, role: "img" },
      svg("rect", { class: "frame", x: -FRAME, y: -FRAME, width: outer, height: outer }),
      Object.values(this.layers),
    );
    parent.append(this.element);
    this.show(position, false);
    if (!listener) return;
    const onSquare = (action) => (cell) => action(SQUARES[this.place(8 * cell.row + cell.column)]);
    new Grid(this.element, {
      press: onSquare((square) => {
        if (!this.isActive) return;
        if (this.position.moves.includes(square)) listener.play(square);
        else listener.say(this.position.compulsion ?? `${square} is not a legal move. ${Othello.HOW_TO_MOVE}`);
      }),
      describe: onSquare((square) => {
        const color = COLORS[this.position.fen[SQUARES.indexOf(square)]];
        return `${square}, ${color ?? (this.position.moves.includes(square) ? "a legal move" : "empty")}`;
      }),
    });
  }

  /** From a square's index to its place on the screen, and back. */
  place(index) {
    return this.flipped ? 63 - index : index;
  }

  at(square, ...children) {
    const place = this.place(SQUARES.indexOf(square));
    const transform = `translate(${((place % 8) + 0.5) * CELL} ${((place >> 3) + 0.5) * CELL})`;
    return svg("g", { transform, "data-square": square }, children);
  }

  show(position, isActive) {
    Object.assign(this, { position, isActive, suggested: [] });
    this.draw();
  }

  freeze() {
    this.isActive = false;
    this.layers.marks.replaceChildren();
  }

  async animate(position) {
    const before = this.position.fen;
    this.show(position, false);
    if (prefersStillness()) return;
    const played = SQUARES.indexOf(position.lastMove);
    const turns = [...this.discs].flatMap(([index, piece]) => {
      if (before[index] === position.fen[index] || before[index] === "-") return [];
      const distance = Math.max(Math.abs((index % 8) - (played % 8)), Math.abs((index >> 3) - (played >> 3)));
      const timing = { delay: 50 * distance, duration: TURN_MS, fill: "both" };
      const old = disc(COLORS[before[index]]);
      piece.after(old);
      const widths = (...scales) => ({ transform: scales.map((scale) => `scaleX(${scale})`) });
      return [old.animate(widths(1, 0, 0), timing), piece.animate(widths(0, 0, 1), timing)];
    });
    await Promise.allSettled(turns.map((turn) => turn.finished));
  }

  suggest(...moves) {
    this.suggested = moves.filter((move) => SQUARES.includes(move));
    const ring = (square) => this.at(square, svg("circle", { class: "suggested", r: 32 }));
    this.layers.suggested.replaceChildren(...this.suggested.map(ring));
  }

  flip(flipped) {
    this.flipped = flipped;
    this.draw();
  }

  showNumbers(wanted) {
    this.element.classList.toggle("no-numbers", !wanted);
  }

  draw() {
    const { fen, lastMove, moves } = this.position;
    const corner = -CELL / 2;
    const felt = (square) =>
      this.at(
        square,
        svg("rect", { class: square === lastMove ? "square last-move" : "square", x: corner, y: corner, width: CELL, height: CELL }),
        svg("text", { class: "number", x: corner + 5, y: corner + 17 }, square),
      );
    const target = (square) => this.at(square, svg("circle", { class: "target", r: 13 }));
    this.discs = new Map([...SQUARES.keys()].filter((index) => fen[index] in COLORS).map((index) => [index, disc(COLORS[fen[index]])]));
    this.layers.squares.replaceChildren(...SQUARES.map(felt));
    this.layers.discs.replaceChildren(...[...this.discs].map(([index, piece]) => this.at(SQUARES[index], piece)));
    this.layers.marks.replaceChildren(...(this.isActive ? moves.filter((move) => SQUARES.includes(move)).map(target) : []));
    this.suggest(...this.suggested);
    this.element.setAttribute("aria-label", `Othello position ${fen}`);
  }
}
