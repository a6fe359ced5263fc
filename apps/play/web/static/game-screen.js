// The screen on which a game is played: takes moves, lets the engine reply, and shows the state.

import { Analysis } from "./analysis.js";
import { bestMove } from "./api.js";
import { boardOf, menu } from "./menu.js";
import { MoveList } from "./move-list.js";
import { capitalise, onClicks, onSubmit, swatch } from "./page.js";
import { describeStatus, nameMove, PASS } from "./status.js";
import { recall, remember } from "./storage.js";

// An instant reply is easy to miss.
const LEAST_THINKING_MS = 300;
// Each key presses a button.
const SHORTCUTS = {
  u: "undo",
  r: "redo",
  h: "hint",
  f: "flip",
  n: "numbers",
  a: "analysing",
  arrowleft: "back",
  arrowright: "next",
  home: "first",
  end: "last",
};

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class GameScreen {
  constructor({ playAgain }) {
    this.numbers = recall("numbers") ?? true;
    this.moveList = new MoveList((ply) => this.goTo(ply));
    this.analysis = new Analysis({
      play: (move) => this.tryMove(move),
      goTo: (ply) => this.goTo(ply),
      suggest: (move) => this.board.suggest(this.hinted ?? move),
      explain: (error) => this.say(error.message),
    });
    this.actions = {
      "Play again": () => this.begin(() => playAgain(this.game)),
      "Analyse the game": () => this.toggleAnalysis(),
      "Back to the game": () => this.begin((signal) => this.game.returnToMainLine(signal).then(() => this.settle(signal))),
      "Let Crownhead move": () => this.begin((signal) => this.think(signal)),
      "Try again": () => this.goTo(this.game.ply),
      Pass: () => this.tryMove(PASS),
    };
    onClicks({
      undo: () => this.goTo(this.game.undoPly),
      redo: () => this.goTo(this.game.redoPly),
      hint: () => this.hint(),
      flip: () => this.flip(),
      numbers: () => this.toggleNumbers(),
      analysing: () => this.toggleAnalysis(),
      first: () => this.goTo(0),
      back: () => this.goTo(this.game.ply - 1),
      next: () => this.goTo(this.game.ply + 1),
      last: () => this.goTo(this.game.moves.length),
    });
    onSubmit(byId("typing"), () => this.playTyped());
    addEventListener("keydown", (event) => this.pressKey(event));
  }

  open(game) {
    const Board = (this.Board = boardOf(game.game));
    this.game = game;
    this.sides = menu.games[game.game].sides;
    byId("game").dataset.board = menu.games[game.game].board;
    byId("game-title").textContent = game.title || menu.games[game.game].title;
    byId("game-title").classList.toggle("plain", !game.title);
    byId("flip").hidden = !Board.CAN_FLIP;
    byId("edit").hidden = !Board.CAN_EDIT;
    byId("opponent").textContent = game.engine === null ? "Play Crownhead" : "Play both sides";
    byId("board").replaceChildren();
    this.board = new Board(byId("board"), game.position, {
      play: (move) => this.tryMove(move),
      say: (text) => this.say(text),
    });
    byId("game").style.setProperty("--aspect", this.board.aspect);
    this.board.flip(game.flipped);
    this.board.showNumbers(this.numbers);
    this.goTo(game.ply);
  }

  close() {
    this.activity?.abort();
    this.analysis.stop();
  }

  /** Runs `work(signal)` in place of whatever was going on: a move, a search, a hint. */
  async begin(work) {
    this.activity?.abort();
    const { signal } = (this.activity = new AbortController());
    this.message = this.hinted = null;
    this.phase = "moving";
    try {
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.phase = this.game.isPersonsTurn ? "waiting" : "failed";
      this.board.show(this.game.position, this.game.isPersonsTurn);
      this.say(error.message);
    }
  }

  goTo(ply) {
    return this.begin(async (signal) => {
      const isStep = ply === this.game.ply + 1;
      this.game.ply = ply;
      if (isStep) await this.animate(signal);
      await this.settle(signal);
    });
  }

  /** A move from the person: on the board, typed, or out of the analysis. */
  tryMove(move) {
    if (this.phase === "waiting" && this.game.isPersonsTurn) this.begin((signal) => this.play(move, signal));
  }

  playTyped() {
    const text = byId("typed").value.trim();
    if (!text || this.phase !== "waiting" || !this.game.isPersonsTurn) return;
    byId("typed").value = "";
    this.tryMove(text.replace(/(\d)[\s,]+(?=\d)/g, "$1-"));
  }

  async play(move, signal) {
    this.phase = "moving";
    this.board.freeze();
    await this.game.play(move, signal);
    await this.animate(signal);
    await this.settle(signal);
  }

  async animate(signal) {
    this.analysis.stop();
    this.render();
    await this.board.animate(this.game.position);
    signal.throwIfAborted();
  }

  /** Shows the position at rest, and lets the engine move if the game is waiting for it. */
  async settle(signal) {
    const { game } = this;
    this.phase = "waiting";
    this.board.show(game.position, game.isPersonsTurn);
    this.render();
    this.analysis.follow(game, this.sides);
    if (game.isAtEnd && !game.outcome && !game.isPersonsTurn) await this.think(signal);
  }

  async think(signal) {
    const { game } = this;
    this.phase = "thinking";
    this.render();
    const question = { ...game.upTo(game.ply), level: game.level };
    const [move] = await Promise.all([bestMove(question, signal), pause(LEAST_THINKING_MS)]);
    await this.play(move, signal);
  }

  async hint() {
    const { game } = this;
    const { signal } = this.activity;
    this.say("Looking for a good move…");
    this.isHinting = true;
    this.render();
    try {
      this.hinted = await bestMove(game.upTo(game.ply), signal);
      this.board.suggest(this.hinted);
      this.message = `Hint: ${nameMove(game, this.hinted)}.`;
    } catch (error) {
      if (!signal.aborted) this.message = error.message;
    }
    this.isHinting = false;
    this.render();
  }

  flip() {
    this.game.flipped = !this.game.flipped;
    this.board.flip(this.game.flipped);
    this.render();
  }

  toggleNumbers() {
    this.numbers = !this.numbers;
    remember("numbers", this.numbers);
    this.board.showNumbers(this.numbers);
    this.render();
  }

  toggleAnalysis() {
    this.game.analysing = !this.game.analysing;
    this.analysis.follow(this.game, this.sides);
    this.render();
  }

  pressKey(event) {
    const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (event.key === "Escape" && event.target === byId("typed")) byId("game").focus();
    if (isTaken || byId("game").hidden || event.target.closest("input, dialog[open]")) return;
    const key = event.key.toLowerCase();
    const button = Object.hasOwn(SHORTCUTS, key) && byId(SHORTCUTS[key]);
    if (key === "m") byId("typed").focus();
    else if (button && !button.hidden) button.click();
    else return;
    event.preventDefault();
  }

  /** Puts `text` under the headline until the next move; null brings the usual words back. */
  say(text) {
    this.message = text;
    this.renderStatus();
  }

  /** For a saved game; empty for a person whose name is not known. */
  playerNames() {
    const { engine, level, names } = this.game;
    return names.map((name, side) => (side === engine ? `Crownhead (${level})` : name));
  }

  render() {
    const { game } = this;
    game.save();
    const near = (this.Board.HAS_HOME_SIDES ? game.flipped : (game.engine !== 0) !== game.flipped) ? 0 : 1;
    this.renderPlayer(byId("near-player"), near);
    this.renderPlayer(byId("far-player"), 1 - near);
    byId("game").dataset.near = near;
    byId("game").classList.toggle("analysing", game.analysing);
    byId("undo").disabled = game.undoPly === null;
    byId("redo").disabled = byId("next").disabled = byId("last").disabled = game.isAtEnd;
    byId("first").disabled = byId("back").disabled = game.ply === 0;
    byId("hint").disabled = !game.isPersonsTurn || this.phase !== "waiting" || this.isHinting;
    byId("numbers").ariaPressed = this.numbers;
    byId("analysing").ariaPressed = game.analysing;
    this.moveList.show(game);
    this.renderStatus();
  }

  renderPlayer(element, side) {
    const { game } = this;
    const isEngine = side === game.engine;
    const name = isEngine ? "Crownhead" : game.names[side] || (game.engine === null ? "" : "You");
    const level = game.level === "max" ? "Full strength" : capitalise(game.level);
    const count = game.position.counts[side];
    const noun = this.Board.PIECE;
    element.classList.toggle("to-move", !game.outcome && game.position.turn === side);
    element.replaceChildren(
      swatch(game.game, side),
      html("strong", {}, name || this.sides[side]),
      html("span", {}, name && (isEngine ? `${this.sides[side]} · ${level}` : this.sides[side])),
      html("span", { class: "count" }, noun && `${count} ${noun}${count === 1 ? "" : "s"}`),
    );
  }

  renderStatus() {
    const { headline, message, tone, actions } = describeStatus(this.game, this.sides, this.phase);
    const write = (id, text) => byId(id).textContent === text || (byId(id).textContent = text);
    write("headline", headline);
    write("message", this.message ?? message);
    byId("status").dataset.tone = this.message ? "notice" : tone;
    byId("game").dataset.phase = this.phase;
    const row = byId("actions");
    // Buttons that stay are left alone, so that they keep the focus.
    if (row.textContent === actions.join("")) return;
    const button = (label, index) => html("button", { class: index ? "button" : "button primary", click: this.actions[label] }, label);
    row.replaceChildren(...actions.map(button));
  }
}
