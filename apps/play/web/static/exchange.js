// The dialogs that load and save PDN and FEN.

import { ask, sentence } from "./api.js";
import { onClicks } from "./page.js";

function describeRecord({ index, names = [], title, result, moves, fen, error }) {
  const players = names.some(Boolean) && names.map((name) => name || "?").join(" – ");
  const words = [players, title, result !== "*" && result].filter(Boolean).join(", ");
  const content = moves?.length ? moves.slice(0, 4).join(" ") : fen;
  return `${index}. ${words || content || ""}${error ? " (faulty)" : ""}`;
}

export class Exchange {
  constructor({ load }) {
    this.onLoad = load;
    byId("import-text").addEventListener("input", () => this.offer([]));
    byId("records").addEventListener("change", () => this.showFault());
    byId("records").addEventListener("dblclick", () => this.loadChosen());
    byId("import-file").addEventListener("change", ({ target }) => {
      if (target.files.length) this.read(target.files[0]);
      target.value = "";
    });
    onClicks({
      "choose-file": () => byId("import-file").click(),
      load: () => (this.records.length ? this.loadChosen() : this.read(new Blob([byId("import-text").value]))),
      "copy-fen": () => this.copy(byId("export-fen")),
      "copy-pdn": () => this.copy(byId("export-pdn")),
      download: () => this.download(),
    });
    this.offer([]);
  }

  /** The games of the last file stay on offer, so that one can go through them. */
  showImport(game) {
    this.gameName = game.game;
    if (this.records.length < 2) this.offer([]);
    byId("import").showModal();
  }

  offer(records, more = false) {
    this.records = records;
    byId("records-field").hidden = records.length < 2;
    const count = records.length.toLocaleString("en");
    byId("records").labels[0].textContent = more ? `The first ${count} records; the rest are left out` : `${count} records`;
    byId("records").replaceChildren(...records.map((record) => new Option(describeRecord(record))));
    byId("records").selectedIndex = 0;
    this.showFault();
  }

  get chosen() {
    return this.records[byId("records").selectedIndex];
  }

  showFault() {
    const { error, fen } = this.chosen ?? {};
    byId("import-problem").textContent = error ? sentence(error) : "";
    byId("load").textContent = error && fen ? "Load up to there" : "Load";
    byId("load").disabled = Boolean(error && !fen);
  }

  async read(blob) {
    this.offer([]);
    try {
      const { records, more } = await ask(`import?game=${this.gameName}`, blob);
      this.offer(records, more);
      if (records.length === 1 && !records[0].error) await this.loadChosen();
    } catch (error) {
      byId("import-problem").textContent = error.message;
    }
  }

  async loadChosen() {
    if (!this.chosen?.fen) return;
    try {
      await this.onLoad(this.chosen);
      byId("import-text").value = "";
      byId("import").close();
    } catch (error) {
      byId("import-problem").textContent = error.message;
    }
  }

  async showExport(game, names) {
    byId("export-fen").value = game.position.fen;
    byId("export-pdn").value = byId("export-note").textContent = "";
    try {
      const { title, source } = game;
      byId("export-pdn").value = (await ask("export", { ...game.upTo(), names, title, source })).pdn;
    } catch (error) {
      byId("export-note").textContent = error.message;
    }
    byId("export").showModal();
  }

  async copy(field) {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      byId("export-note").textContent = "Copied.";
    } catch {
      byId("export-note").textContent = "The text is selected; copy it with your keyboard.";
    }
  }

  download() {
    const href = URL.createObjectURL(new Blob([byId("export-pdn").value], { type: "application/x-draughts-pdn" }));
    html("a", { href, download: "crownhead.pdn" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
