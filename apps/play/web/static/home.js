// The home screen: what to play, with a picture of where it starts.

import { ask } from "./api.js";
import { boardOf, menu } from "./menu.js";
import { Latest, onSubmit, segment, showScreen, swatch } from "./page.js";
import { recall, remember } from "./storage.js";
import { capitalise } from "./words.js";

const FIRST_CHOICES = { game: menu.usualGame, side: "0", level: "medium", start: "normal", width: 7, height: 6 };
const NOTES = {
  ballot: "The first three moves are drawn from the tournament deck.",
  "eight-men": "Two rows each, for a shorter game.",
  "by-hand": "You place the pieces next.",
};

function describeLevel({ name, depth }) {
  if (!depth) return "Full strength";
  return `${capitalise(name)} · ${depth} ${depth === 1 ? "move" : "moves"} ahead`;
}

export class Home {
  constructor({ start }) {
    this.previewing = new Latest((error) => this.explain(error));
    byId("shared-game").hidden = !menu.isShared;
    this.form = byId("choices");
    this.fields = this.form.elements;
    const options = (numbers) => numbers.map((number) => new Option(number));
    byId("game-choices").append(...Object.entries(menu.games).map(([name, { title }]) => segment("game", name, title)));
    byId("side-choices").append(segment("side", "0"), segment("side", "1"), segment("side", "both", "Two people"));
    byId("level").append(...menu.levels.map((level) => new Option(describeLevel(level), level.name)));
    byId("width").append(...options(menu.widths));
    byId("height").append(...options(menu.heights));
    const saved = recall("choices");
    for (const [name, value] of Object.entries(FIRST_CHOICES)) {
      if (name === "start") this.offerStarts();
      this.fields[name].value = saved?.[name] ?? value;
      if (!this.fields[name].value) this.fields[name].value = value;
    }
    this.form.addEventListener("change", ({ target }) => this.change(target));
    onSubmit(this.form, () => start(this.choices));
  }

  get choices() {
    const { game, side, level, start, width, height } = this.fields;
    return {
      game: game.value,
      side: side.value,
      level: level.value,
      start: start.value,
      width: Number(width.value),
      height: Number(height.value),
    };
  }

  offerStarts() {
    const game = this.fields.game.value;
    const starts = Object.entries(menu.games[game].starts);
    const options = (areEndings) =>
      starts.filter(([, { task }]) => Boolean(task) === areEndings).map(([key, { name }]) => new Option(name, key));
    const byHand = boardOf(game).CAN_EDIT ? [new Option("A position set up by hand", "by-hand")] : [];
    const endings = html("optgroup", { label: "A classic ending" }, ...options(true));
    endings.hidden = !endings.children.length;
    byId("start").replaceChildren(new Option("The normal position", "normal"), ...options(false), ...byHand, endings);
    byId("start").disabled = byId("start").length === 1;
  }

  show() {
    showScreen("home");
    this.update();
  }

  explain(error) {
    this.note(error.message, true);
  }

  note(text, isProblem = false) {
    byId("start-note").textContent = text;
    byId("start-note").classList.toggle("problem", isProblem);
  }

  change(field) {
    if (field.name === "game") this.offerStarts();
    const { game, start, side } = this.choices;
    const ending = menu.games[game].starts[start];
    if (field.name === "start" && ending?.task && side !== "both") this.fields.side.value = ending.side;
    remember("choices", this.choices);
    this.update();
  }

  update() {
    const { game, side, start } = this.choices;
    menu.games[game].sides.forEach((name, index) => {
      this.fields.side[index].nextElementSibling.replaceChildren(swatch(game, index), name);
    });
    byId("start-field").hidden = menu.games[game].isSized;
    byId("size-field").hidden = !menu.games[game].isSized;
    const task = menu.games[game].starts[start]?.task;
    byId("level").disabled = side === "both" || Boolean(task);
    this.note(task ? `${task}. Crownhead plays it at full strength.` : (NOTES[start] ?? ""));
    this.previewing.run((signal) => this.preview(signal));
  }

  async preview(signal) {
    const choices = this.choices;
    if (["ballot", "by-hand"].includes(choices.start)) choices.start = "normal";
    const { fen } = await ask("start", choices, signal);
    byId("preview-board").replaceChildren();
    const Board = boardOf(choices.game);
    const board = new Board(byId("preview-board"), { fen });
    board.flip(Board.HAS_HOME_SIDES && choices.side !== "1");
    board.showNumbers(false);
  }
}
