// Draws a checkers position. It knows no rules: it shows the FEN and the moves that it is given.
"use strict";

class CheckersBoard {
  static CELL = 100;
  static FRAME = 16;
  static HOP_MS = 170;

  /** Black is at the top, as in the books, unless `flipped`. */
  constructor(parent, { flipped = false, numbers = true, hopMs = CheckersBoard.HOP_MS } = {}) {
    const { CELL, FRAME } = CheckersBoard;
    const size = 8 * CELL + 2 * FRAME;
    this.flipped = flipped;
    this.hopMs = hopMs;
    /** Square number to its `rect`, and to the piece on it. */
    this.squares = new Map();
    this.pieces = new Map();
    this.layers = { squares: svg("g"), pieces: svg("g"), arrows: svg("g"), numbers: svg("g") };
    this.element = svg(
      "svg",
      { class: "board", viewBox: `${-FRAME} ${-FRAME} ${size} ${size}`, role: "img" },
      svg("rect", { class: "frame", x: -FRAME, y: -FRAME, width: size, height: size }),
      svg("rect", { class: "light", width: 8 * CELL, height: 8 * CELL }),
      Object.values(this.layers),
    );
    this.showNumbers(numbers);
    this.drawSquares();
    this.show("B:W:B");
    parent.append(this.element);
  }

  /** Square number to `{color, king}`, from a FEN as Crownhead prints it, with or without a count. */
  static readFen(fen) {
    const pieces = new Map();
    for (const side of fen.split(":").slice(1, 3)) {
      const color = side[0] === "B" ? "black" : "white";
      for (const item of side.slice(1).split(",").filter(Boolean)) {
        pieces.set(Number(item.replace("K", "")), { color, king: item[0] === "K" });
      }
    }
    return pieces;
  }

  /** `turn` is `B` or `W`, and `pieces` are as `readFen` gives them. */
  static writeFen(turn, pieces) {
    const sorted = [...pieces].sort(([a], [b]) => a - b);
    const list = (side) => sorted.filter(([, { color }]) => color === side).map(([square, { king }]) => (king ? `K${square}` : square));
    return `${turn}:W${list("white")}:B${list("black")}`;
  }

  static path(move) {
    return move ? move.split(/[-x]/).map(Number) : [];
  }

  /** A piece drawn about the origin. */
  static piece({ color, king }) {
    const lift = king ? -5 : -2;
    return svg(
      "g",
      { class: `piece ${color}${king ? " king" : ""}` },
      svg("circle", { class: "shade", cy: 7, r: 37 }),
      svg("circle", { class: "edge", cy: 3, r: 36 }),
      svg("circle", { class: "face", cy: lift, r: 36 }),
      svg("circle", { class: "ring", cy: lift, r: 28 }),
      king
        ? svg("path", { class: "crown", d: "M-14 7l-4-20 10 8 8-14 8 14 10-8-4 20z" })
        : svg("circle", { class: "ring", cy: lift, r: 18 }),
    );
  }

  /** The middle of a square, in the units of the drawing. */
  centre(square) {
    const index = this.flipped ? 32 - square : square - 1;
    const row = Math.floor(index / 4);
    const column = 2 * (index % 4) + 1 - (row % 2);
    return [(column + 0.5) * CheckersBoard.CELL, (row + 0.5) * CheckersBoard.CELL];
  }

  /** `arrows` is a list of `{move, kind}`, where `kind` is a CSS class such as `blunder`. */
  show(fen, { lastMove = null, arrows = [] } = {}) {
    this.shown = { fen, lastMove, arrows };
    this.pieces.clear();
    for (const [square, piece] of CheckersBoard.readFen(fen)) {
      const element = CheckersBoard.piece(piece);
      element.dataset.square = square;
      element.style.transform = this.translation(square);
      this.pieces.set(square, element);
    }
    const path = CheckersBoard.path(lastMove);
    for (const [square, rect] of this.squares) rect.classList.toggle("last-move", path.includes(square));
    this.layers.pieces.replaceChildren(...this.pieces.values());
    this.layers.arrows.replaceChildren(...arrows.map((arrow) => this.drawArrow(arrow)));
    this.element.setAttribute("aria-label", `Checkers position ${fen}`);
  }

  /** Like `show`, but the piece gets there hop by hop. Resolves when it has arrived. */
  async play(move, fen, { arrows = [] } = {}) {
    const before = new Map(this.pieces);
    const path = CheckersBoard.path(move);
    this.show(fen, { lastMove: move, arrows });
    const mover = this.pieces.get(path.at(-1));
    if (!mover || prefersStillness()) return;
    const { hopMs } = this;
    for (const [square, piece] of before) {
      if (square === path[0] || this.pieces.has(square)) continue;
      const delay = (this.hopOver(square, path) + 0.6) * hopMs;
      this.layers.pieces.append(piece);
      piece.animate({ opacity: [1, 0] }, { delay, duration: hopMs, fill: "forwards" }).onfinish = () => piece.remove();
    }
    this.layers.pieces.append(mover);
    const frames = path.map((square) => ({ transform: this.translation(square), easing: "ease-in-out" }));
    const duration = (path.length - 1) * hopMs;
    // A man gets its crown when it arrives.
    if (!before.get(path[0])?.querySelector(".crown")) mover.querySelector(".crown")?.animate({ opacity: [0, 0] }, duration);
    await mover.animate(frames, duration).finished.catch(() => {});
  }

  flip(flipped = !this.flipped) {
    this.flipped = flipped;
    this.drawSquares();
    this.show(this.shown.fen, this.shown);
  }

  showNumbers(wanted) {
    this.element.classList.toggle("no-numbers", !wanted);
  }

  translation(square) {
    const [x, y] = this.centre(square);
    return `translate(${x}px, ${y}px)`;
  }

  /** Which hop of `path` passes over `square`. */
  hopOver(square, path) {
    const [x, y] = this.centre(square);
    const points = path.map((landing) => this.centre(landing));
    return points.slice(1).findIndex(([toX, toY], hop) => points[hop][0] + toX === 2 * x && points[hop][1] + toY === 2 * y);
  }

  drawSquares() {
    const { CELL } = CheckersBoard;
    this.layers.squares.replaceChildren();
    this.layers.numbers.replaceChildren();
    for (let square = 1; square <= 32; square++) {
      const [x, y] = this.centre(square).map((middle) => middle - CELL / 2);
      const rect = svg("rect", { class: "square", "data-square": square, x, y, width: CELL, height: CELL });
      this.squares.set(square, rect);
      this.layers.squares.append(rect);
      this.layers.numbers.append(svg("text", { class: "number", x: x + 4, y: y + 16 }, String(square)));
    }
  }

  drawArrow({ move, kind = "best" }) {
    const points = CheckersBoard.path(move).map((square) => this.centre(square));
    const [[fromX, fromY], [x, y]] = points.slice(-2);
    const angle = Math.atan2(y - fromY, x - fromX);
    points[points.length - 1] = [x - 36 * Math.cos(angle), y - 36 * Math.sin(angle)];
    return svg(
      "g",
      { class: `arrow ${kind}` },
      svg("polyline", { points: points.join(" ") }),
      svg("polygon", { points: "4,0 -36,-24 -36,24", transform: `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})` }),
    );
  }
}
