// The home screen: what to play, with a picture of where it starts.

import { ask } from "./api.js";
import { BOARDS } from "./boards/index.js";
import { capitalise, onSubmit, segment, showScreen, swatch } from "./page.js";
import { recall, remember } from "./storage.js";

const FIRST_CHOICES = { game: "checkers", side: "0", level: "medium", start: "normal", width: 7, height: 6 };
const NOTES = {
  ballot: "The first three moves are drawn from the tournament deck.",
  "eight-men": "Two rows each, for a shorter game.",
  "by-hand": "You place the pieces next.",
};

function describeLevel({ name, depth }) {
  if (!depth) return "Full strength";
  return `${capitalise(name)} · looks ${depth} ${depth === 1 ? "move" : "moves"} ahead`;
}

export class Home {
  constructor(menu, { start }) {
    this.menu = menu;
    this.form = byId("choices");
    this.fields = this.form.elements;
    const options = (numbers) => numbers.map((number) => new Option(number));
    byId("game-choices").append(...Object.entries(menu.games).map(([name, { title }]) => segment("game", name, title)));
    byId("side-choices").append(segment("side", "0"), segment("side", "1"), segment("side", "both", "Two people"));
    byId("level").append(...menu.levels.map((level) => new Option(describeLevel(level), level.name)));
    byId("endings").append(...Object.entries(menu.endings).map(([key, { name }]) => new Option(name, key)));
    byId("width").append(...options(menu.widths));
    byId("height").append(...options(menu.heights));
    const saved = recall("choices");
    for (const [name, value] of Object.entries(FIRST_CHOICES)) {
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
      start: game.value === "checkers" ? start.value : "normal",
      width: Number(width.value),
      height: Number(height.value),
    };
  }

  show({ canContinue }) {
    byId("continue").hidden = !canContinue;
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
    const { start, side } = this.choices;
    const ending = this.menu.endings[start];
    if (field.name === "start" && ending && side !== "both") this.fields.side.value = ending.side;
    remember("choices", this.choices);
    this.update();
  }

  update() {
    const { game, side, start } = this.choices;
    this.menu.games[game].sides.forEach((name, index) => {
      this.fields.side[index].nextElementSibling.replaceChildren(swatch(game, index), name);
    });
    byId("level").disabled = side === "both";
    byId("start-field").hidden = game !== "checkers";
    byId("size-field").hidden = game !== "connect4";
    const ending = this.menu.endings[start];
    this.note(ending ? `${ending.task}.` : (NOTES[start] ?? ""));
    this.preview();
  }

  async preview() {
    this.previewing?.abort();
    const { signal } = (this.previewing = new AbortController());
    const choices = this.choices;
    if (["ballot", "by-hand"].includes(choices.start)) choices.start = "normal";
    try {
      const { fen } = await ask("start", choices, signal);
      byId("preview-board").replaceChildren();
      const board = new BOARDS[choices.game](byId("preview-board"), { fen });
      board.flip(choices.game === "checkers" && choices.side !== "1");
      board.showNumbers(false);
    } catch (error) {
      if (!signal.aborted) this.explain(error);
    }
  }
}
