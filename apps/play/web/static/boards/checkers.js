// Making checkers moves on the drawing that the analysis report also uses.

import { CELL, Grid } from "./grid.js";

const HOP_MS = 240;

/** The number of the square in a cell of the screen; undefined for a light one. */
export function squareAt(drawing, { column, row }) {
  return [...drawing.squares.keys()].find((square) => {
    const [x, y] = drawing.centre(square);
    return Math.floor(x / CELL) === column && Math.floor(y / CELL) === row;
  });
}

export function describeSquare(square, pieces) {
  const piece = pieces.get(square);
  if (!square) return "Light square";
  return `${square}, ${piece ? `${piece.color} ${piece.king ? "king" : "man"}` : "empty"}`;
}

const either = (squares) => [...new Set(squares)].sort((a, b) => a - b).join(" or ");

export class Checkers {
  static CAN_FLIP = true;
  static CAN_EDIT = true;
  static HAS_HOME_SIDES = true;
  static HOW_TO_MOVE = "Click a piece to see its moves, or drag it.";
  static PIECE = "piece";
  aspect = 1;

  constructor(parent, position, listener = null) {
    this.listener = listener;
    this.drawing = new CheckersBoard(parent, { hopMs: HOP_MS });
    this.marks = svg("g", { class: "marks" });
    this.drawing.layers.pieces.before(this.marks);
    this.show(position, false);
    if (!listener) {
      // In a small picture, arrows would hide the pieces.
      this.marks.before(this.drawing.layers.arrows);
      return;
    }
    const onSquare = (action) => (cell) => action(cell && squareAt(this.drawing, cell));
    new Grid(this.drawing.element, {
      press: onSquare((square) => this.press(square)),
      grab: onSquare((square) => this.grab(square)),
      drag: (point) => this.drag(point),
      drop: onSquare((square) => this.drop(square)),
      cancel: () => this.isActive && this.select(null),
      describe: onSquare((square) => this.describe(square)),
    });
  }

  show(position, isActive) {
    this.position = position;
    this.isActive = isActive;
    this.arrows = [];
    /** The selected piece's square, then each square that it has jumped to so far. */
    this.route = [];
    /** How many hops of the coming move the person has made already. */
    this.hopsMade = 0;
    this.draw();
  }

  freeze() {
    this.isActive = false;
    this.marks.replaceChildren();
  }

  async animate(position) {
    const hops = position.lastMove.split(/[-x]/).slice(this.hopsMade);
    this.freeze();
    Object.assign(this, { position, route: [], arrows: [], hopsMade: 0 });
    if (hops.length > 1) await this.drawing.play(hops.join("x"), position.fen);
  }

  suggest(...moves) {
    this.arrows = moves.filter(Boolean).map((move) => ({ move }));
    this.drawing.layers.arrows.replaceChildren(...this.arrows.map((arrow) => this.drawing.drawArrow(arrow)));
  }

  flip(flipped) {
    this.drawing.flip(flipped);
    this.draw();
  }

  showNumbers(wanted) {
    this.drawing.showNumbers(wanted);
  }

  /** The legal moves that begin with `route`. */
  movesAlong(route) {
    return this.position.moves
      .map((move) => ({ move, path: CheckersBoard.path(move) }))
      .filter(({ path }) => route.every((square, index) => path[index] === square));
  }

  get nextSquares() {
    return this.route.length ? this.movesAlong(this.route).map(({ path }) => path[this.route.length]) : [];
  }

  describe(square) {
    const words = describeSquare(square, CheckersBoard.readFen(this.position.fen));
    if (this.nextSquares.includes(square)) return `${words}, a legal move`;
    return square && square === this.route.at(-1) ? `${words}, selected; it can go to ${either(this.nextSquares)}` : words;
  }

  select(square) {
    this.route = square ? [square] : [];
    this.listener.say(null);
    this.draw();
  }

  press(square) {
    if (!this.isActive || !square || this.advance(square, false)) return;
    const color = CheckersBoard.readFen(this.position.fen).get(square)?.color;
    if (square === this.route.at(-1)) this.select(null);
    else if (this.movesAlong([square]).length) this.select(square);
    else if (color === ["black", "white"][this.position.turn]) this.refuse(square);
  }

  refuse(square) {
    this.listener.say(this.position.compulsion ?? `The piece on ${square} cannot move.`);
    for (const mark of this.marks.querySelectorAll(".must")) mark.animate({ opacity: [1, 0.1, 1] }, { duration: 300, iterations: 2 });
  }

  /** Takes the selected piece to its next square, or to the end of its move. False if it cannot go. */
  advance(square, isDropped) {
    if (!this.route.length) return false;
    const onwards = this.movesAlong([...this.route, square]);
    const moves = onwards.length ? onwards : this.movesAlong(this.route).filter(({ path }) => path.at(-1) === square);
    // A king's jump may end where it began, but a click on the piece itself only lets go of it.
    if (!moves.length || square === this.route.at(-1)) return false;
    if (moves.length === 1) {
      this.hopsMade = this.route.length - (isDropped && onwards.length ? 0 : 1);
      this.listener.play(moves[0].move);
      return true;
    }
    if (onwards.length) this.route.push(square);
    this.listener.say(`There is more than one way to jump. Choose the next square: ${either(this.nextSquares)}.`);
    this.draw();
    return true;
  }

  grab(square) {
    this.grabbed = square;
    if (!this.isActive || !square || this.nextSquares.includes(square)) return false;
    if (square === this.route.at(-1) || this.movesAlong([square]).length) return true;
    // A drag that cannot start is explained as a click would be.
    if (this.drawing.pieces.has(square) && !this.route.length) this.press(square);
    return false;
  }

  drag({ x, y }) {
    if (!this.isActive) return;
    if (this.grabbed !== this.route.at(-1)) this.select(this.grabbed);
    const piece = this.drawing.pieces.get(this.route[0]);
    if (piece.nextSibling) this.drawing.layers.pieces.append(piece);
    piece.style.transform = `translate(${x}px, ${y}px) scale(1.1)`;
  }

  drop(square) {
    if (this.isActive && !(square && this.advance(square, true))) this.draw();
  }

  draw() {
    const { drawing, position, route } = this;
    drawing.show(position.fen, { lastMove: position.lastMove, arrows: this.arrows });
    this.marks.replaceChildren(...(this.isActive ? this.drawMarks() : []));
    if (route.length < 2) return;
    drawing.pieces.get(route[0]).style.transform = drawing.translation(route.at(-1));
    const [{ move }] = this.movesAlong(route);
    for (const square of position.captures[move].slice(0, route.length - 1)) drawing.pieces.get(square).classList.add("taken");
  }

  drawMarks() {
    const { route } = this;
    const mark = (kind, r) => (square) => {
      const [cx, cy] = this.drawing.centre(square);
      const shape = r ? { cx, cy, r } : { x: cx - CELL / 2, y: cy - CELL / 2, width: CELL, height: CELL };
      return svg(r ? "circle" : "rect", { class: kind, "data-square": square, ...shape });
    };
    const paths = this.movesAlong(route).map(({ path }) => path);
    const origins = new Set(this.movesAlong([]).map(({ path }) => path[0]));
    const next = new Set(this.nextSquares);
    const ends = new Set(route.length ? paths.map((path) => path.at(-1)).filter((square) => !next.has(square)) : []);
    return [
      ...[...origins].map(mark("movable")),
      ...route.map(mark("selected")),
      ...(this.position.compulsion && route.length < 2 ? [...origins].map(mark("must", 44)) : []),
      ...[...next].map(mark("target", 15)),
      ...[...ends].map(mark("target end", 15)),
    ];
  }
}
