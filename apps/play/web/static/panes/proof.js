// Proves the position on the board, and shows what the game's proofs say wherever one goes.

import { consult, post, search } from "../api.js";
import { continuation } from "../game.js";
import { menu } from "../menu.js";
import { chip, download, Latest, onClicks, refill } from "../page.js";
import { capitalise } from "../words.js";
import { isOnShow } from "./tabs.js";

export class ProofPane {
  constructor(screen) {
    this.screen = screen;
    this.proving = new Latest((error) => this.finish({ known: error.message }));
    this.walking = new Latest((error) => this.draw({ known: error.message }));
    onClicks({
      prove: () => (this.isProving ? (this.proving.stop(), this.finish(this.found)) : this.prove()),
      "proof-line": () => screen.explore(this.game.current, this.shown.line),
      "proof-file": () => this.walking.run((signal) => this.download(signal)),
    });
  }

  stop() {
    this.proving.stop();
    this.walking.stop();
    this.isProving = false;
    this.step = this.found = null;
  }

  prove() {
    const { game } = this;
    const step = game.current;
    this.walking.stop();
    this.isProving = true;
    this.draw((this.found = { known: "Nothing is proved", step }));
    this.proving.run(async (signal) => {
      // A proof is stored beside its game.
      await game.keep();
      for await (const report of search("prove", { ...game.upTo(step), id: game.id }, signal)) {
        this.draw((this.found = { ...report, step }));
      }
      this.finish(this.found);
    });
  }

  finish(found) {
    Object.assign(this, { isProving: false, found: { step: this.found.step, ...found }, step: null });
    this.draw(found);
    this.show(this.game);
  }

  show(game) {
    this.game = game;
    const { canProve, title } = menu.games[game.game];
    byId("prove").disabled = !this.isProving && !(canProve && game.position.moves.length);
    if (this.isProving || !isOnShow("proof") || this.step === game.current) return;
    this.step = game.current;
    this.draw(canProve ? {} : { known: `${title} has no prover`, effort: "The engine solves its endings." });
    if (!canProve) return;
    this.walking.run(async (signal) => {
      const proved = await consult("proof", { ...game.upTo(), id: game.id }, signal);
      const unproved = this.found?.step === game.current ? this.found : { known: "No proof has this position yet" };
      this.draw(proved.known ? proved : unproved);
    });
  }

  draw(shown) {
    const { known = "", effort = "", moves = [], line = [], file } = (this.shown = shown);
    byId("proof").ariaBusy = this.isProving || !known;
    byId("prove").textContent = this.isProving ? "Stop" : "Prove";
    byId("proved").textContent = known && capitalise(known);
    byId("proof-effort").textContent = this.isProving ? `proving… ${effort}` : effort;
    // It must not pass for the next moves of a game that is being played.
    byId("proof-line").disabled = !line.length || (this.game.isPlaying && !continuation(this.game.current));
    byId("proof-file").disabled = file === undefined;
    refill(byId("proof-moves"), moves.map((move) => chip(move, this.screen.play)));
  }

  async download(signal) {
    const response = await post("proof/file", { id: this.game.id, file: this.shown.file }, signal);
    download(await response.blob(), this.game.title, "proof");
  }
}
