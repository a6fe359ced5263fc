// The screen on which a game is played or studied: takes moves, lets the engine reply, and has every
// view drawn again from the game.

import { consult, search } from "./api.js";
import { continuation, lineFrom } from "./game.js";
import { boardOf, menu } from "./menu.js";
import { Latest, onClicks, onSubmit, pause, showScreen, swatch } from "./page.js";
import { CollectionPane } from "./panes/collection.js";
import { EnginePane } from "./panes/engine.js";
import { MovesPane } from "./panes/moves.js";
import { ProofPane } from "./panes/proof.js";
import { ReviewPane } from "./panes/review.js";
import { Tabs } from "./panes/tabs.js";
import { describeStatus, nameMove, PASS } from "./status.js";
import { recall, remember } from "./storage.js";
import { capitalise, counted } from "./words.js";

// An instant reply is easy to miss.
const LEAST_THINKING_MS = 300;
// In pixels. A touchpad sends many small turns.
const WHEEL_STEP = 40;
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

export class GameScreen {
  constructor({ playAgain }) {
    this.numbers = recall("numbers") ?? true;
    this.activity = new Latest((error) => this.fail(error));
    this.hinting = new Latest((error) => this.say(error.message));
    this.judging = new Latest(() => {});
    this.tabs = new Tabs(() => this.game && this.render());
    // What a pane may do to the screen.
    const screen = {
      play: (moves) => this.tryMoves(moves),
      goTo: (step) => this.goTo(step),
      explore: (step, moves) => this.explore(step, moves),
      render: () => this.render(),
      suggest: () => this.suggest(),
    };
    this.engine = new EnginePane(screen);
    this.review = new ReviewPane(screen);
    this.collection = new CollectionPane(screen);
    this.panes = [new MovesPane(screen), this.engine, this.review, this.collection, new ProofPane(screen)];
    this.actions = {
      "Play again": () => playAgain(this.game).catch((error) => this.say(error.message)),
      "Analyse the game": () => this.analyseGame(),
      "Back to the game": () => this.goTo(this.game.departure),
      "Take it back": () => this.goTo(this.game.lastChance, { isTakingBack: true }),
      "Let it move": () => this.begin((signal) => this.think(signal)),
      "Try again": () => this.begin((signal) => this.think(signal)),
      Pass: () => this.tryMoves([PASS]),
    };
    onClicks({
      undo: () => this.goTo(this.game.undoStep, { isTakingBack: true }),
      redo: () => this.goTo(this.game.redoStep, { isTakingBack: this.game.isTakingBack }),
      hint: () => this.hint(),
      flip: () => this.flip(),
      numbers: () => this.toggleNumbers(),
      analysing: () => this.toggleAnalysis(),
      first: () => this.goTo(this.game.root),
      back: () => this.goTo(this.game.current.parent),
      next: () => this.goTo(continuation(this.game.current)),
      last: () => this.goTo(lineFrom(this.game.current).at(-1)),
    });
    onSubmit(byId("typing"), () => this.playTyped());
    addEventListener("keydown", (event) => this.pressKey(event));
    byId("board").addEventListener("wheel", (event) => this.turnWheel(event), { passive: true });
  }

  /** With `mayReply` false the engine waits, as another tab may be asking it. */
  open(game, { mayReply = true } = {}) {
    const Board = (this.Board = boardOf(game.game));
    this.close();
    this.game = game;
    showScreen("game");
    byId("game").dataset.board = menu.games[game.game].board;
    byId("flip").disabled = !Board.CAN_FLIP;
    byId("edit").disabled = !Board.CAN_EDIT;
    byId("board").replaceChildren();
    this.board = new Board(byId("board"), game.position, {
      play: (move) => this.tryMoves([move]),
      say: (text) => this.say(text),
    });
    byId("game").style.setProperty("--aspect", this.board.aspect);
    this.board.flip(game.flipped);
    this.board.showNumbers(this.numbers);
    this.begin((signal) => this.settle(signal, mayReply && !continuation(game.current)));
  }

  close() {
    this.game = null;
    for (const part of [this.activity, this.hinting, this.judging, ...this.panes]) part.stop();
  }

  /** Runs `work(signal)` in place of whatever was going on: a move, a search, a hint. */
  begin(work) {
    this.hinting.stop();
    this.judging.stop();
    this.message = this.hinted = null;
    this.phase = "moving";
    return this.activity.run(work);
  }

  fail(error) {
    this.phase = this.game.isPersonsTurn ? "waiting" : "failed";
    this.board.show(this.game.position, this.game.isPersonsTurn);
    this.message = error.message;
    this.render();
  }

  goTo(step, options) {
    return this.begin(async (signal) => {
      const before = this.game.current;
      this.game.goTo(step, options);
      await this.animate(before, signal);
      await this.settle(signal, !step.children.length && !step.result);
    });
  }

  /** Moves from the person: on the board, typed, or out of a pane. In play, only the first. */
  tryMoves(moves) {
    if (this.phase !== "waiting" || !this.game.isPersonsTurn) return;
    this.begin((signal) => this.play(this.game.isPlaying ? moves.slice(0, 1) : moves, signal));
  }

  /** Adds a line from a step, and shows its first move. */
  explore(step, moves) {
    this.begin(async (signal) => {
      this.game.goTo(step);
      await this.game.play(moves, signal);
      this.game.goTo(step.children.find(({ move }) => move === moves[0]));
      await this.settle(signal, false);
    });
  }

  playTyped() {
    const text = byId("typed").value.trim();
    if (!text || this.phase !== "waiting" || !this.game.isPersonsTurn) return;
    byId("typed").value = "";
    this.tryMoves([text.replace(/(\d)[\s,]+(?=\d)/g, "$1-")]);
  }

  async play(moves, signal) {
    const before = this.game.current;
    this.phase = byId("game").dataset.phase = "moving";
    this.board.freeze();
    await this.game.play(moves, signal);
    await this.animate(before, signal);
    await this.settle(signal, true);
  }

  async animate(before, signal) {
    const { current } = this.game;
    if (current.parent !== before || current.start || !current.position.lastMove) return;
    this.render();
    await this.board.animate(current.position);
    signal.throwIfAborted();
  }

  /** Shows the position at rest. If `mayReply`, the engine moves when it is its turn. */
  async settle(signal, mayReply) {
    const { game } = this;
    this.board.show(game.position, game.isPersonsTurn);
    if (mayReply && !game.outcome && game.position.turn === game.opponent) return this.think(signal);
    this.phase = "waiting";
    this.render();
    if (game.task && game.isPersonsTurn && !game.current.isProved) this.judge();
  }

  async think(signal) {
    const { game } = this;
    this.phase = "thinking";
    this.render();
    const question = { ...game.upTo(), level: game.level, goal: game.goal };
    const [{ move }] = await Promise.all([consult("move", question, signal), pause(LEAST_THINKING_MS)]);
    signal.throwIfAborted();
    await this.play([move], signal);
  }

  judge() {
    const { game } = this;
    const { current, goal, task } = game;
    this.judging.run(async (signal) => {
      for await (const { canReach, isProved } of search("standing", { ...game.upTo(), goal }, signal)) {
        Object.assign(current, { holdsTask: canReach === (current.position.turn === task.side), isProved });
        this.renderStatus();
      }
    });
  }

  hint() {
    this.say("Looking for a good move…");
    this.hinting.run(async (signal) => {
      const question = { ...this.game.upTo(), goal: this.game.goal };
      ({ move: this.hinted } = await consult("move", question, signal));
      this.suggest();
      this.say(`Hint: ${nameMove(this.game, this.hinted)}.`);
    });
  }

  suggest() {
    this.board.suggest(this.phase === "moving" ? null : (this.hinted ?? this.engine.bestMove));
  }

  flip() {
    this.game.flipped = !this.game.flipped;
    this.game.keepView();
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
    this.game.keepView();
    this.tabs.choose("analysis");
  }

  analyseGame() {
    Object.assign(this.game, { isPlaying: false, analysing: true }).keep();
    this.open(this.game);
    this.tabs.choose("review");
    this.review.start();
  }

  /** To the next or the previous move that was tried in the same position, or after the last. */
  changeVariation(direction) {
    const { current } = this.game;
    const siblings = current.parent?.children ?? [];
    const step = siblings[siblings.indexOf(current) + direction] ?? (direction > 0 && !continuation(current) && current.children[0]);
    if (step) this.goTo(step);
  }

  pressKey(event) {
    const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (isTaken || !this.game || event.target.closest("dialog[open]")) return;
    if (event.target.closest("input:not([type=checkbox]), textarea, select")) {
      if (event.key === "Escape") byId("game").focus({ preventScroll: true });
      return;
    }
    const key = event.key.toLowerCase();
    if (key === "m" || key === "c") {
      this.tabs.choose("record");
      byId(key === "m" ? "typed" : "comment").focus();
    } else if (key === "arrowup" || key === "arrowdown") this.changeVariation(key === "arrowup" ? -1 : 1);
    else if (Object.hasOwn(SHORTCUTS, key)) byId(SHORTCUTS[key]).click();
    else return;
    event.preventDefault();
  }

  /** Over the board it steps through a study, unless it is needed to scroll or zoom the page. */
  turnWheel({ deltaY, ctrlKey }) {
    if (!this.game || this.game.isPlaying || ctrlKey || document.documentElement.scrollHeight > innerHeight) return;
    this.wheelTravel = (this.wheelTravel ?? 0) + deltaY;
    if (Math.abs(this.wheelTravel) < WHEEL_STEP) return;
    byId(this.wheelTravel > 0 ? "next" : "back").click();
    this.wheelTravel = 0;
  }

  /** Puts `text` under the headline until the next move; null brings the usual words back. */
  say(text) {
    this.message = text;
    this.renderStatus();
  }

  render() {
    const { game } = this;
    const near = (this.Board.HAS_HOME_SIDES ? game.flipped : (game.engine !== 0) !== game.flipped) ? 0 : 1;
    this.renderPlayer(byId("near-player"), near);
    this.renderPlayer(byId("far-player"), 1 - near);
    byId("game").dataset.near = near;
    byId("game").classList.toggle("analysing", game.analysing);
    byId("game-title").textContent = game.title;
    byId("opponent").textContent = game.opponent === null ? "Play Crownhead" : "Play both sides";
    byId("opponent").disabled = game.opponent === null && Boolean(game.position.outcome);
    byId("undo").disabled = !game.undoStep;
    byId("redo").disabled = !game.redoStep;
    byId("next").disabled = byId("last").disabled = !continuation(game.current);
    byId("first").disabled = byId("back").disabled = !game.current.parent;
    byId("hint").disabled = !game.isPersonsTurn;
    byId("numbers").ariaPressed = this.numbers;
    byId("analysing").ariaPressed = game.analysing;
    for (const pane of this.panes) pane.show(game);
    this.suggest();
    this.renderStatus();
  }

  renderPlayer(element, side) {
    const { game } = this;
    const color = menu.games[game.game].sides[side];
    const isEngine = side === game.opponent;
    const name = isEngine ? "Crownhead" : game.names[side] || (game.engine === null ? "" : "You");
    const level = game.level === menu.fullStrength ? "Full strength" : game.level && capitalise(game.level);
    const noun = this.Board.PIECE;
    element.classList.toggle("to-move", !game.outcome && game.position.turn === side);
    element.replaceChildren(
      swatch(game.game, side),
      html("strong", {}, name || color),
      html("span", {}, isEngine ? `${level} · ${color}` : Boolean(name) && name !== color && color),
      html("span", { class: "count" }, noun && counted(game.position.counts[side], noun)),
    );
  }

  renderStatus() {
    const { headline, message, tone, actions } = describeStatus(this.game, this.phase);
    setText("headline", headline);
    setText("message", this.message ?? message);
    byId("status").dataset.tone = this.message ? "notice" : tone;
    byId("game").dataset.phase = this.phase;
    const row = byId("actions");
    // Buttons that stay are left alone, so that they keep the focus.
    if (row.textContent === actions.join("")) return;
    const button = (label, index) => html("button", { class: index ? "button" : "button primary", "data-action": label, click: this.actions[label] }, label);
    if (row.contains(document.activeElement)) byId("game").focus({ preventScroll: true });
    row.replaceChildren(...actions.map(button));
  }
}
