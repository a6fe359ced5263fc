// The dialogs that load and save PDN and FEN.

import { ask } from "./api.js";
import { confirmed } from "./confirm.js";
import { menu } from "./menu.js";
import { download, go, Latest, onClicks } from "./page.js";
import { forget } from "./storage.js";
import { sentence } from "./words.js";

const DETAILS = ["Black", "White", "Event", "Date"];

/** `request(isPartial)` puts a record in the list. Of a faulty one, the person may want the sound part. */
export async function addRecord(request) {
  const answer = await request(false);
  if (!answer.problem) return answer;
  return (await confirmed("This record has a fault", sentence(answer.problem), "Load up to there")) ? request(true) : {};
}

export class Loader {
  constructor() {
    this.loading = new Latest((error) => this.note(error.message, true));
    byId("import-file").addEventListener("change", ({ target }) => {
      const [file] = target.files;
      if (file) this.read(file, file.name);
      target.value = "";
    });
    byId("import").addEventListener("close", () => this.loading.stop());
    onClicks({
      "choose-file": () => byId("import-file").click(),
      load: () => this.read(new Blob([byId("import-text").value]), "Pasted games"),
    });
  }

  /** `game` is that of records which do not tell theirs. */
  show(game) {
    this.game = game;
    this.note("");
    byId("import").showModal();
    byId("import-text").focus();
  }

  note(text, isProblem = false) {
    setText("import-note", text);
    byId("import-note").classList.toggle("problem", isProblem);
  }

  read(blob, name) {
    this.loading.run(async (signal) => {
      const { fileBytes } = menu.limits;
      // A browser that is still sending a file may miss the server's refusal.
      if (blob.size > fileBytes) throw new Error(`That is larger than the limit of ${fileBytes / 2 ** 20} MiB.`);
      this.note("Reading…");
      const query = (isPartial) => new URLSearchParams({ game: this.game, name, ...(isPartial && { partial: 1 }) });
      const { id, collection } = await addRecord((isPartial) => ask(`import?${query(isPartial)}`, blob, signal));
      this.note("");
      if (!id && !collection) return;
      byId("import-text").value = "";
      if (id) forget(`view.${id}`);
      go(...(id ? ["game", id] : ["collection", collection]));
    });
  }
}

export class Saver {
  constructor(onChange) {
    this.fields = byId("details").elements;
    this.writing = new Latest((error) => this.note(error.message));
    byId("details").addEventListener("input", ({ target }) => {
      this.game.describe(target.name === "result" ? {} : { [target.name]: target.value }, this.fields.result.value);
      onChange();
      this.write();
    });
    onClicks({
      "copy-fen": () => this.copy(byId("export-fen")),
      "copy-pdn": () => this.copy(byId("export-pdn")),
      download: () => download(byId("export-pdn").value, this.game.title, "pdn"),
    });
  }

  show(game) {
    this.game = game;
    const values = { ...game.tags, Black: game.names[0], White: game.names[1] };
    for (const name of DETAILS) this.fields[name].value = values[name] ?? "";
    menu.games[game.game].sides.forEach((side, index) => (this.fields[DETAILS[index]].labels[0].textContent = side));
    this.fields.result.value = game.result;
    byId("export-fen").value = game.position.fen;
    this.write();
    byId("export").showModal();
  }

  write() {
    const offer = (text) => {
      byId("export-pdn").value = text;
      byId("download").disabled = byId("copy-pdn").disabled = !text;
    };
    offer("");
    this.note("");
    this.writing.run(async (signal) => offer((await ask("write", this.game.entry, signal)).pdn));
  }

  note(text) {
    byId("export-note").textContent = text;
  }

  async copy(field) {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      this.note("Copied.");
    } catch {
      this.note("The text is selected; copy it with your keyboard.");
    }
  }
}
