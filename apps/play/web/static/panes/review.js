// The engine's verdicts on the main line, and the move that decided the game.

import { search } from "../api.js";
import { Latest, onClicks, refill } from "../page.js";

const BETTER_PLIES = 12;

/** A line would otherwise break at a move's hyphen. */
const withWholeMoves = (text) => text.split(/(\d+-\d+)/).map((part, index) => (index % 2 ? html("span", { class: "whole" }, part) : part));

export class ReviewPane {
  constructor(screen) {
    this.screen = screen;
    this.work = new Latest((error) => this.finish(error.message));
    onClicks({
      "start-review": () => (this.isWorking ? (this.work.stop(), this.finish("Stopped.")) : this.start()),
      "to-decision": () => screen.goTo(this.decision),
    });
  }

  stop() {
    this.work.stop();
    this.isWorking = false;
    this.game = this.words = null;
  }

  start() {
    const { game } = this;
    const moves = game.mainMoves;
    this.isWorking = true;
    byId("review-progress").value = 0;
    this.show(game);
    this.work.run(async (signal) => {
      for await (const { share, verdicts } of search("review", game.entry, signal)) {
        if (verdicts) Object.assign(game, { review: { moves, verdicts } }).keep();
        else byId("review-progress").value = share;
      }
      this.finish(null);
    });
  }

  finish(words) {
    Object.assign(this, { isWorking: false, words });
    this.screen.render();
  }

  name(step) {
    return `${this.game.numberOf(step)}${step.position.mover ? "…" : "."} ${step.move}`;
  }

  show(game) {
    const isNew = game !== this.game || game.verdicts !== this.verdicts;
    Object.assign(this, { game, verdicts: game.verdicts });
    const steps = game.mainLine.slice(1);
    const place = this.verdicts?.findIndex((verdict) => verdict?.isDecisive);
    this.decision = steps[place];
    byId("start-review").textContent = this.isWorking ? "Stop" : "Analyse game";
    byId("start-review").disabled = !steps.length && !this.isWorking;
    byId("to-decision").disabled = !this.decision;
    byId("review-progress").classList.toggle("idle", !this.isWorking);
    const words = this.isWorking ? "Analysing…" : (this.words ?? this.conclusion(place));
    if (byId("decision").textContent !== words) byId("decision").replaceChildren(...withWholeMoves(words));
    if (isNew) refill(byId("verdicts"), (this.verdicts ?? []).flatMap((verdict, index) => (verdict ? this.row(steps[index], verdict) : [])));
  }

  conclusion(place) {
    if (!this.verdicts) return "Judges every move of the main line, and finds the one that decided the game.";
    return this.decision ? `${this.name(this.decision)} ${this.verdicts[place].text}.` : "No move changed the result.";
  }

  row(step, { kind, mark, text, better }) {
    const explore = () => this.screen.explore(step.parent, better.slice(0, BETTER_PLIES));
    return html(
      "div",
      { class: `entry ${kind}` },
      html("button", { class: "about", click: () => this.screen.goTo(step) }, html("strong", {}, this.name(step) + mark), html("span", {}, withWholeMoves(text))),
      better.length > 0 && html("button", { class: "button quiet", title: "Add the better line as a variation", click: explore }, "Better"),
    );
  }
}
