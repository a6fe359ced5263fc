// Every game, set-up and collection that has been kept.

import { ask } from "./api.js";
import { confirmed } from "./confirm.js";
import * as library from "./library.js";
import { menu } from "./menu.js";
import { download, go, Latest, onClicks, refill, showScreen } from "./page.js";
import { counted, hasPlayers, nameGame, showResult } from "./words.js";

const PAGE_ROWS = 200;

function detailsOf({ kind, game, title, names, count, result, changed, problem }) {
  const date = changed && new Date(1000 * changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  if (problem) return problem;
  const size = kind === "position" ? "Set-up" : counted(count, kind === "game" ? "move" : "record");
  return [hasPlayers(names) && title, menu.games[game].title, size, result && showResult(result), date].filter(Boolean).join(" · ");
}

export class ListScreen {
  constructor() {
    this.work = new Latest((error) => this.note(error.message));
    byId("list-filter").addEventListener("input", () => this.draw());
    onClicks({ "export-all": () => this.export(this.exportable, "crownhead games") });
  }

  /** A collection is a file of its own. */
  get exportable() {
    return this.entries.filter(({ kind }) => kind && kind !== "collection");
  }

  async show() {
    showScreen("list");
    await this.work.run(() => this.refresh());
  }

  async refresh() {
    this.entries = await library.list();
    this.draw();
  }

  note(text) {
    byId("list-note").textContent = text;
  }

  draw(limit = PAGE_ROWS) {
    const wanted = byId("list-filter").value.trim().toLowerCase();
    const found = (this.entries ?? []).filter((entry) => !wanted || `${nameGame(entry)} ${detailsOf(entry)}`.toLowerCase().includes(wanted));
    const more = found.length > limit ? [html("button", { class: "button", click: () => this.draw(Infinity) }, "Show all")] : [];
    refill(byId("entries"), [...found.slice(0, limit).map((entry) => this.row(entry)), ...more]);
    byId("export-all").disabled = !this.exportable.length;
    this.note(this.entries.length ? `${found.length} of ${this.entries.length}` : "Whatever you play, load or set up is kept here.");
  }

  row(entry) {
    const name = nameGame(entry);
    const disabled = Boolean(entry.problem);
    const button = (label, click, disabled) => html("button", { class: "button quiet", "aria-label": `${label} ${name}`, click, disabled }, label);
    return html(
      "div",
      { class: "entry" },
      html("button", { class: "about", disabled, click: () => go(entry.kind, entry.id) }, html("strong", {}, name), html("span", {}, detailsOf(entry))),
      button("Export", () => this.export([entry], name), disabled),
      button("Delete", () => this.remove(entry, name)),
    );
  }

  export(entries, name) {
    this.work.run(async (signal) => download((await ask("export", { ids: entries.map(({ id }) => id) }, signal)).pdn, name, "pdn"));
  }

  async remove({ id }, name) {
    if (!(await confirmed("Delete this?", `${name} will be gone for good.`, "Delete"))) return;
    await this.work.run(() => library.remove(id).then(() => this.refresh()));
  }
}
