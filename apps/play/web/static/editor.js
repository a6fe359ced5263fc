// Setting up a checkers position by hand. The server says whether it can be played.

import { ask } from "./api.js";
import { describeSquare, squareAt } from "./boards/checkers.js";
import { Grid } from "./boards/grid.js";
import { onClicks, onSubmit, segment, showScreen } from "./page.js";

const PIECES = {
  "Black man": { color: "black", king: false },
  "Black king": { color: "black", king: true },
  "White man": { color: "white", king: false },
  "White king": { color: "white", king: true },
};

export class Editor {
  constructor() {
    this.fields = byId("editor-form").elements;
    this.drawing = new CheckersBoard(byId("editor-board"));
    const onSquare = (action) => (cell) => action(squareAt(this.drawing, cell));
    new Grid(this.drawing.element, {
      press: onSquare((square) => square && this.place(square)),
      describe: onSquare((square) => describeSquare(square, this.pieces)),
    });
    for (const [name, piece] of Object.entries(PIECES)) {
      const picture = svg("svg", { viewBox: "-48 -46 96 96", role: "img", "aria-label": name }, CheckersBoard.piece(piece));
      byId("palette").append(segment("piece", name, picture));
    }
    byId("palette").append(segment("piece", "none", "Remove"));
    this.fields.piece.value = "Black man";
    for (const radio of this.fields.turn) radio.addEventListener("change", () => this.redraw());
    byId("editor-fen").addEventListener("input", ({ target }) => this.check(target.value));
    onSubmit(byId("editor-form"), () => this.finish(this.playable));
    onClicks({
      clear: () => this.load(`${this.fields.turn.value}:W:B`),
      reset: () => this.load(this.normalFen),
      "editor-cancel": () => this.finish(null),
    });
  }

  /** Resolves to the FEN of a position that can be played, or to null on Cancel. */
  async edit(fen = null) {
    this.normalFen ??= (await ask("start")).fen;
    this.load(fen ?? this.normalFen);
    showScreen("editor");
    return new Promise((resolve) => (this.finish = resolve));
  }

  take(fen) {
    this.pieces = CheckersBoard.readFen(fen);
    this.fields.turn.value = fen[0];
    this.drawing.show(fen);
  }

  load(fen) {
    this.take(fen);
    byId("editor-fen").value = fen;
    this.check(fen);
  }

  redraw() {
    this.load(CheckersBoard.writeFen(this.fields.turn.value, this.pieces));
  }

  /** Placing a piece on its like removes it. */
  place(square) {
    const [piece, old] = [PIECES[this.fields.piece.value], this.pieces.get(square)];
    if (!piece || (piece.color === old?.color && piece.king === old.king)) this.pieces.delete(square);
    else this.pieces.set(square, piece);
    this.redraw();
  }

  async check(fen) {
    this.checking?.abort();
    const { signal } = (this.checking = new AbortController());
    let problem;
    try {
      const [position] = (await ask("positions", { fen: fen || " " }, signal)).positions;
      this.take(position.fen);
      this.playable = position.fen;
      problem = position.counts.includes(0) ? "Each side needs a piece." : position.outcome?.reason;
    } catch (error) {
      if (signal.aborted) return;
      problem = error.message;
    }
    byId("editor-problem").textContent = problem ?? "";
    byId("editor-start").disabled = Boolean(problem);
  }
}
