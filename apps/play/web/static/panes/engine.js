// The live analysis: score bar, best lines, book, endgame results and the graph.

import { search } from "../api.js";
import { menu } from "../menu.js";
import { chip, Latest, pause, refill, swatch } from "../page.js";
import { counted } from "../words.js";

// Holding an arrow key down should not start a search for every position that it passes.
const DELAY_MS = 60;

export class EnginePane {
  constructor(screen) {
    this.screen = screen;
    this.searching = new Latest((error) => this.clear(error.message));
    this.graphing = new Latest(() => (this.graphed = null));
    this.graph = new ScoreGraph(byId("graph"), { onSelect: (index) => this.select(this.game.line[index]) });
    this.rows = [...byId("lines").children];
    // A line may be replaced between the press and the release, and then would get no click.
    this.rows.forEach((row) => row.addEventListener("pointerdown", () => (this.pressed = row)));
    for (const name of ["click", "pointercancel"]) addEventListener(name, () => (this.pressed = null));
    document.addEventListener("visibilitychange", () => this.game && this.show(this.game));
  }

  select(step) {
    if (step !== this.game.current) this.screen.goTo(step);
  }

  stop() {
    this.searching.stop();
    this.graphing.stop();
    this.game = this.graphed = this.step = undefined;
  }

  show(game) {
    this.game = game;
    const step = game.analysing && !document.hidden ? game.current : null;
    if (step !== this.step) {
      this.step = step;
      this.searching.stop();
      this.clear(game.analysing ? "" : "Turn it on for the best lines.");
      if (step) this.searching.run((signal) => this.analyse(step, signal));
    }
    const end = step && game.line.at(-1);
    if (end !== this.graphed) {
      this.graphed = end;
      this.graphing.run((signal) => end && this.score(game.line, signal));
    }
    this.drawGraph();
  }

  /** Nothing that was said of another position stays on show. */
  clear(words) {
    this.bestMove = null;
    byId("analysis").ariaBusy = !words;
    byId("depth").textContent = words;
    this.showLines([]);
    this.showKnown([], []);
    if (words) this.showScore({ lead: 0, text: "" });
  }

  async analyse(step, signal) {
    await pause(DELAY_MS);
    for await (const { book, results, lines, score, effort } of search("analyse", this.game?.upTo(step), signal)) {
      if (book) this.showKnown(book, results);
      if (!lines) continue;
      step.lead = score.lead;
      this.bestMove = lines[0]?.moves[0];
      byId("depth").textContent = effort;
      this.showLines(lines);
      this.showScore(score);
      this.drawGraph();
      this.screen.suggest();
    }
    byId("analysis").ariaBusy = false;
  }

  /** Gives each step its `lead`: that of the first player. */
  async score(line, signal) {
    const plies = [...line.keys()].filter((ply) => line[ply].lead === undefined);
    if (!plies.length || line.length < 2) return;
    for await (const { ply, lead } of search("graph", { ...this.game.upTo(line.at(-1)), plies }, signal)) {
      line[ply].lead ??= lead;
      this.drawGraph();
    }
  }

  showScore({ lead, text }) {
    const bar = byId("score-bar");
    const share = 50 + 50 * ScoreGraph.squash(lead);
    bar.style.setProperty("--share", `${share}%`);
    bar.ariaValueNow = Math.round(share);
    bar.ariaValueText = bar.title = text;
  }

  showLines(lines) {
    this.rows.forEach((row, index) => {
      const { score, moves } = lines[index] ?? {};
      if (!moves) return refill(row, []);
      if (row === this.pressed) return;
      const leader = score.lead ? swatch(this.game.game, score.lead > 0 ? 0 : 1) : null;
      const button = (move, ply) => html("button", { tabindex: ply && -1, click: () => this.screen.play(moves.slice(0, ply + 1)) }, move);
      refill(row, [html("b", { class: "score" }, leader, score.text), ...moves.map(button)]);
    });
  }

  showKnown(book, results) {
    const moves = results.length ? results : book;
    const side = this.game && menu.games[this.game.game].sides[this.game.position.turn];
    byId("known-title").textContent = results.length ? "Endgame" : book.length ? "Book" : "";
    byId("known-count").textContent = moves.length ? `${counted(moves.length, "move")} for ${side}` : "";
    refill(byId("known"), moves.map((move) => chip(move, this.screen.play)));
  }

  drawGraph() {
    const { line, current, analysing, verdicts, departure } = this.game;
    const markOf = (step) => !departure && verdicts?.[step.ply - 1]?.kind;
    const points = analysing ? line.map((step) => ({ lead: step.lead && ScoreGraph.squash(step.lead), mark: markOf(step) })) : [];
    this.graph.sides = menu.games[this.game.game].sides;
    this.graph.show(points, analysing ? line.indexOf(current) : 0);
  }
}
