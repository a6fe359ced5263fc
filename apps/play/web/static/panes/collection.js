// A loaded file's games, filtered, and what was played next in them.

import { ask } from "../api.js";
import { addRecord } from "../exchange.js";
import * as library from "../library.js";
import { menu } from "../menu.js";
import { go, Latest, onSubmit, refill } from "../page.js";
import { recall, remember } from "../storage.js";
import { counted, hasPlayers, nameGame, showResult } from "../words.js";
import { isOnShow } from "./tabs.js";

export class CollectionPane {
  constructor(screen) {
    this.screen = screen;
    this.fields = byId("filters").elements;
    this.finding = new Latest((error) => this.draw(error.message));
    this.opening = new Latest((error) => (byId("found").textContent = error.message));
    this.filters = recall("filters") ?? {};
    onSubmit(byId("filters"), () => {});
    byId("filters").addEventListener("input", () => {
      const { collection, player, result, byPosition } = this.fields;
      this.filter({ id: collection.value, player: player.value, result: result.value, byPosition: byPosition.checked });
      this.show(this.game);
    });
  }

  filter(filters) {
    remember("filters", (this.filters = filters));
  }

  stop() {
    this.finding.stop();
    this.opening.stop();
    this.isListed = false;
    this.asked = null;
  }

  get question() {
    const { game, position } = this.game;
    return { ...this.filters, ...(this.filters.byPosition && { game, fen: position.fen }) };
  }

  show(game) {
    this.game = game;
    if (!isOnShow("collection") || JSON.stringify(this.question) === this.asked) return;
    this.asked = JSON.stringify(this.question);
    byId("collection").ariaBusy = true;
    this.finding.run(async (signal) => {
      if (!this.isListed) await this.listCollections(signal);
      if (!this.filters.id) return this.draw("Load a file of games to search it here.");
      if (this.filters.id !== this.searched) this.draw("Reading…");
      this.searched = this.filters.id;
      const { count, rows, next } = await ask("find", this.question, signal);
      // Going from one game of a list to another leaves the list as it is, however far it was read.
      const content = JSON.stringify([this.question, count]);
      if (content === this.content) return (byId("collection").ariaBusy = false);
      this.draw(counted(count, "game"), next.map((move) => this.nextMove(move)), this.rows(rows, 0, count));
      this.content = content;
    });
  }

  async listCollections(signal) {
    const collections = (await library.list()).filter(({ kind }) => kind === "collection");
    signal.throwIfAborted();
    const { collection, player, result, byPosition } = this.fields;
    if (!collections.some(({ id }) => id === this.filters.id)) this.filter({ id: collections[0]?.id });
    collection.replaceChildren(...collections.map(({ id, title }) => new Option(title, id)));
    menu.games[this.game.game].sides.forEach((side, index) => (result.options[index + 1].text = `${side} won`));
    [collection.value, player.value, result.value] = [this.filters.id, this.filters.player ?? "", this.filters.result ?? ""];
    byPosition.checked = this.filters.byPosition;
    for (const field of this.fields) field.disabled = !collections.length;
    this.isListed = true;
  }

  draw(words, moves = [], rows = []) {
    this.content = null;
    byId("collection").ariaBusy = false;
    byId("found").textContent = words;
    refill(byId("next-moves"), moves);
    refill(byId("found-games"), rows);
  }

  nextMove({ move, games, black_wins: first, draws, white_wins: second }) {
    const sides = menu.games[this.game.game].sides;
    const share = (count, kind) => {
      const part = html("span", { class: kind }, count / games >= 0.12 ? count : "");
      part.style.flexGrow = count;
      return part;
    };
    const title = `${move}: ${counted(games, "game")}. ${sides[0]} won ${first}, ${draws} drawn, ${sides[1]} won ${second}`;
    const shares = [share(first, "side-0"), share(draws, "drawn"), share(second, "side-1"), share(games - first - draws - second, "open")];
    const attributes = { class: "next-move", title, "aria-label": title, click: () => this.screen.play([move]) };
    return html("button", attributes, html("strong", {}, move), html("span", {}, games.toLocaleString("en")), html("span", { class: "shares" }, shares));
  }

  /** `rows` start at the place `first` among `count`. */
  rows(rows, first, count) {
    const { question } = this;
    const row = (game) => {
      const details = [hasPlayers(game.names) && game.title, game.date, game.isFaulty && "faulty"].filter(Boolean).join(" · ");
      const words = [html("strong", {}, `${game.number + 1}. ${nameGame(game)}`), html("span", {}, details)];
      return html("div", { class: "entry" }, html("button", { class: "about", click: () => this.open(question.id, game) }, words), showResult(game.result));
    };
    const next = first + rows.length;
    const showMore = async (signal) => {
      const added = this.rows((await ask("find", { ...question, first: next }, signal)).rows, next, count);
      more.replaceWith(...added);
      added[0].querySelector("button").focus();
    };
    const more = html("button", { class: "button", click: () => this.opening.run(showMore) }, `More of the other ${count - next}`);
    return [...rows.map(row), ...(next < count ? [more] : [])];
  }

  open(collection, { number, ply }) {
    this.opening.run(async (signal) => {
      const { id } = await addRecord((isPartial) => ask("pick", { id: collection, number, isPartial }, signal));
      if (!id) return;
      // The main line comes first in the order of steps.
      remember(`view.${id}`, { current: ply, flipped: this.game.flipped });
      go("game", id);
    });
  }
}
