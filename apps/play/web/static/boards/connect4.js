// The Connect-4 board, of any size. Columns and rows count from 1 at the bottom left.

import { CELL, Grid } from "./grid.js";

const FRAME = 16;
const HOLE = 39;
const SIDES = { X: 0, O: 1 };

const rowsOf = (fen) => fen.split(" ")[0].split("/").reverse();

export class Connect4 {
  static CAN_FLIP = false;
  static HAS_HOME_SIDES = false;
  static HOW_TO_MOVE = "Click a column.";
  static MOVE_PREFIX = "column ";

  constructor(parent, position, listener = null) {
    const rows = rowsOf(position.fen);
    [this.width, this.height] = [rows[0].length, rows.length];
    const columns = Array.from({ length: this.width }, (_, index) => index + 1);
    // The larger the board, the smaller it is drawn, and its numbers must still be read on a phone.
    const fontSize = 3.5 * Math.max(this.width, this.height + 2);
    const [width, height] = [this.width * CELL + 2 * FRAME, this.height * CELL + FRAME + 1.4 * fontSize];
    this.aspect = width / height;
    this.layers = { stones: svg("g"), marks: svg("g", { class: "marks" }), suggested: svg("g") };
    const holes = columns.flatMap((column) =>
      rows.map((_, index) => {
        const { cx, cy } = this.centre(column, index + 1);
        return `M${cx - HOLE} ${cy}a${HOLE} ${HOLE} 0 1 0 ${2 * HOLE} 0a${HOLE} ${HOLE} 0 1 0 ${-2 * HOLE} 0z`;
      }),
    );
    const label = (column) => svg("text", { class: "number", x: this.centre(column, 1).cx, y: this.height * CELL + fontSize - 4 }, column);
    this.element = svg(
      "svg",
      { class: "board connect4", viewBox: `${-FRAME} ${-FRAME} ${width} ${height}`, role: "img" },
      svg("rect", { class: "back", width: this.width * CELL, height: this.height * CELL }),
      this.layers.stones,
      svg("path", { class: "rack", d: `M${-FRAME} ${-FRAME}h${width}v${height}h${-width}z${holes.join("")}` }),
      columns.map(label),
      this.layers.marks,
      this.layers.suggested,
    );
    this.element.style.setProperty("--aspect", this.aspect);
    this.element.style.setProperty("--number-size", `${fontSize}px`);
    parent.append(this.element);
    this.show(position, false);
    if (!listener) return;
    const onColumn = (action) => (cell) => action(String(cell.column + 1));
    new Grid(this.element, {
      columns: this.width,
      rows: 1,
      cellHeight: this.height * CELL,
      press: onColumn((column) => {
        if (!this.isActive) return;
        if (this.position.moves.includes(column)) listener.play(column);
        else listener.say(`Column ${column} is full.`);
      }),
      describe: onColumn((column) => {
        const stones = this.stonesIn(column).map((side) => ["red", "yellow"][side]);
        return `Column ${column}: ${stones.join(", ") || "empty"}`;
      }),
    });
  }

  centre(column, row) {
    return { cx: (column - 0.5) * CELL, cy: (this.height - row + 0.5) * CELL };
  }

  /** The side of each stone in a column, from the bottom. */
  stonesIn(column) {
    return this.rows.map((row) => SIDES[row[column - 1]]).filter((side) => side !== undefined);
  }

  nextFree(column) {
    return this.centre(column, this.stonesIn(column).length + 1);
  }

  show(position, isActive) {
    Object.assign(this, { position, isActive, rows: rowsOf(position.fen) });
    const stones = [];
    for (let column = 1; column <= this.width; column++) {
      const sides = this.stonesIn(column);
      sides.forEach((side, index) => {
        const centre = this.centre(column, index + 1);
        const isLatest = String(column) === position.lastMove && index === sides.length - 1;
        const isWinning = position.outcome?.cells.some((cell) => cell[0] === column && cell[1] === index + 1);
        stones.push(
          svg(
            "g",
            { class: `stone side-${side}${isLatest ? " latest" : ""}${isWinning ? " winning" : ""}` },
            svg("circle", { class: "face", ...centre, r: HOLE + 2 }),
            svg("circle", { class: "ring", ...centre, r: 25 }),
          ),
        );
      });
    }
    const lane = (column) =>
      svg(
        "g",
        { class: `lane side-${position.turn}`, "data-column": column },
        svg("rect", { x: (column - 1) * CELL, width: CELL, height: this.height * CELL, rx: 14 }),
        svg("circle", { ...this.nextFree(column), r: HOLE }),
      );
    this.layers.stones.replaceChildren(...stones);
    this.layers.marks.replaceChildren(...(isActive ? position.moves.map(lane) : []));
    this.suggest();
    this.element.setAttribute("aria-label", `Connect-4 position ${position.fen}`);
  }

  freeze() {
    this.isActive = false;
    this.layers.marks.replaceChildren();
  }

  async animate(position) {
    this.show({ ...position, outcome: null }, false);
    if (prefersStillness()) return;
    const drop = (this.height - this.stonesIn(position.lastMove).length + 1) * CELL;
    const frames = { transform: [`translateY(${-drop}px)`, "none"], easing: "cubic-bezier(0.4, 0, 1, 0.7)" };
    await Promise.allSettled([this.element.querySelector(".latest").animate(frames, 16 * Math.sqrt(drop)).finished]);
  }

  suggest(...moves) {
    const ring = (column) => svg("circle", { class: "suggested", ...this.nextFree(column), r: 28 });
    this.layers.suggested.replaceChildren(...moves.filter(Boolean).map(ring));
  }

  flip() {}

  showNumbers(wanted) {
    this.element.classList.toggle("no-numbers", !wanted);
  }
}
