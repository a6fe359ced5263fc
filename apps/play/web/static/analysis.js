// The live analysis: score bar, best lines, book, endgame results and the graph.

import { search } from "./api.js";
import { swatch } from "./page.js";

const MAX_LINES = 3;
// Holding an arrow key down should not start a search for every position that it passes.
const DELAY_MS = 60;

export class Analysis {
  constructor({ play, goTo, suggest, explain }) {
    Object.assign(this, { play, suggest, explain });
    /** The first player's lead in each position that has been scored. */
    this.leads = new WeakMap();
    this.graph = new ScoreGraph(byId("graph"), { onSelect: (ply) => ply === this.game.ply || goTo(ply) });
    this.rows = Array.from({ length: MAX_LINES }, () => this.makeRow());
    byId("lines").append(...this.rows);
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.activity?.abort();
      else if (this.isWanted) this.follow(this.game, this.graph.sides);
    });
  }

  makeRow() {
    const row = html("button", { class: "line", click: () => this.play(row.value) });
    row.append(html("b", { class: "score" }), html("span"));
    return row;
  }

  stop() {
    this.isWanted = false;
    this.activity?.abort();
    for (const button of byId("analysis").querySelectorAll("button")) button.disabled = true;
  }

  /** Analyses the position on show, if the game wants that, until `stop` or the next call. */
  async follow(game, sides) {
    this.stop();
    this.game = game;
    this.graph.sides = sides;
    this.suggest(null);
    if (!game.analysing) return;
    this.isWanted = true;
    const { signal } = (this.activity = new AbortController());
    const { ply, positions } = game;
    const unscored = [...positions.keys()].filter((index) => !this.leads.has(positions[index]));
    byId("analysis").ariaBusy = true;
    this.drawGraph();
    try {
      await new Promise((resolve) => setTimeout(resolve, DELAY_MS));
      for await (const report of search("analyse", { ...game.upTo(), ply, unscored }, signal)) {
        this.take(report, positions, ply);
      }
      byId("analysis").ariaBusy = false;
    } catch (error) {
      if (!signal.aborted) this.explain(error);
    }
  }

  take({ book, results, leads = {}, lines, score, effort }, positions, ply) {
    if (book) this.showMoves(byId("book"), book);
    if (results) {
      this.showMoves(byId("results"), results);
      byId("results").querySelector("span").textContent = `for ${this.graph.sides[positions[ply].turn]}`;
    }
    for (const [index, lead] of Object.entries(leads)) this.leads.set(positions[index], lead);
    if (lines) {
      this.leads.set(positions[ply], score.lead);
      this.showLines(lines);
      this.showScore(score);
      byId("depth").textContent = effort;
      this.suggest(lines[0]?.moves[0] ?? null);
    }
    this.drawGraph();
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
      const line = lines[index];
      row.hidden = !line;
      if (!line) return;
      const [score, moves] = row.children;
      const leader = line.score.lead ? swatch(this.game.game, line.score.lead > 0 ? 0 : 1) : "";
      score.replaceChildren(leader, line.score.text);
      moves.replaceChildren(html("strong", {}, line.moves[0]), ` ${line.moves.slice(1).join(" ")}`);
      row.value = line.moves[0];
      row.disabled = !this.game.isPersonsTurn;
    });
  }

  showMoves(section, moves) {
    const chip = ({ move, result, text }) =>
      html(
        "button",
        { class: `chip ${result ?? ""}`, disabled: !this.game.isPersonsTurn, click: () => this.play(move) },
        html("strong", {}, move),
        ` ${text}`,
      );
    section.hidden = !moves.length;
    section.querySelector(".chips").replaceChildren(...moves.map(chip));
  }

  drawGraph() {
    const { positions, ply } = this.game;
    const points = positions.map((position) => ({ score: this.leads.get(position) ?? null }));
    byId("graph").hidden = points.length < 2;
    this.graph.show(points, ply);
  }
}
