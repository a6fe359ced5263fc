// Setting up a checkers position by hand. The server says whether it can be played.

import { ask } from "./api.js";
import { describeSquare, squareAt } from "./boards/checkers.js";
import { Grid } from "./boards/grid.js";
import * as library from "./library.js";
import { goBack, Latest, onClicks, onSubmit, segment, showScreen } from "./page.js";

const PIECES = {
  "Black man": { color: "black", king: false },
  "Black king": { color: "black", king: true },
  "White man": { color: "white", king: false },
  "White king": { color: "white", king: true },
};

export class Editor {
  /** `start(choices)` starts a game from what has been set up. */
  constructor({ start }) {
    this.checking = new Latest((error) => this.explain(error.message));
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
    byId("editor-fen").addEventListener("input", ({ target }) => this.change(target.value));
    onSubmit(byId("editor-form"), () => start({ ...this.entry.choices, fen: this.playable }).catch((error) => this.explain(error.message)));
    onClicks({
      clear: () => this.set(`${this.fields.turn.value}:W:B`),
      reset: () => this.set(this.normalFen),
      "editor-cancel": goBack,
    });
  }

  /** The entry has the `fen` on the board, the `text` in its field, and the `choices` to start with. */
  async show(id, signal) {
    const { entry, version } = await library.load(id);
    this.normalFen ??= (await ask("start", { game: entry.game })).fen;
    signal.throwIfAborted();
    Object.assign(this, { id, entry, version });
    this.take(entry.fen || this.normalFen);
    this.check((byId("editor-fen").value = entry.text ?? entry.fen));
    showScreen("editor");
  }

  take(fen) {
    this.entry.fen = fen;
    this.pieces = CheckersBoard.readFen(fen);
    this.fields.turn.value = fen[0];
    this.drawing.show(fen);
  }

  set(fen) {
    this.take(fen);
    this.change((byId("editor-fen").value = fen));
  }

  change(text) {
    this.entry.text = text;
    library.keep(this.id, this.entry, this.version);
    this.check(text, true);
  }

  redraw() {
    this.set(CheckersBoard.writeFen(this.fields.turn.value, this.pieces));
  }

  /** Placing a piece on its like removes it. */
  place(square) {
    const [piece, old] = [PIECES[this.fields.piece.value], this.pieces.get(square)];
    if (!piece || (piece.color === old?.color && piece.king === old.king)) this.pieces.delete(square);
    else this.pieces.set(square, piece);
    this.redraw();
  }

  check(text, isChange = false) {
    byId("editor-start").disabled = true;
    this.checking.run(async (signal) => {
      const [position] = (await ask("positions", { game: this.entry.game, fen: text || " " }, signal)).positions;
      const isNew = position.fen !== this.entry.fen;
      this.take((this.playable = position.fen));
      if (isChange && isNew) library.keep(this.id, this.entry, this.version);
      this.explain(position.counts.includes(0) ? "Each side needs a piece." : position.outcome?.reason);
    });
  }

  explain(problem) {
    byId("editor-problem").textContent = problem ?? "";
    byId("editor-start").disabled = Boolean(problem);
  }
}
