// One seat at a shared game: draws the connection's view, and sends what the player does.

import { BOARDS } from "/static/boards/index.js";
import { Connection, Refusal } from "./connection.js";
import { clockOf, Host } from "./host.js";
import { describe, describeRefusal, LINK_REFUSED, NO_ANSWER } from "./news.js";
import { confirmed } from "/static/confirm.js";
import { drawClocks, drawSeats } from "./seats.js";
import { drawSheet } from "./sheet.js";

const CLOCK_MS = 100;
const STEP_KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };

class Table {
  connection = new Connection();
  /** The view that was last drawn, and the ply of it that is on the board. */
  view = null;
  ply = 0;
  /** Stands in for the usual message until the next move. */
  remark = null;

  constructor() {
    const clicks = {
      first: () => this.goTo(0),
      back: () => this.goTo(this.ply - 1),
      next: () => this.goTo(this.ply + 1),
      last: () => this.goTo(this.connection.lastPly),
      draw: () => this.act("offer-draw"),
      resign: () => this.resign(),
      rematch: () => this.act("offer-rematch"),
      accept: () => this.act(this.news.accept),
      decline: () => this.act(this.news.decline),
      save: () => this.save(),
    };
    for (const [id, handler] of Object.entries(clicks)) byId(id).onclick = handler;
    byId("name").onchange = () => this.act("rename", { name: byId("name").value });
    addEventListener("keydown", (event) => this.pressKey(event));
    // Another link to the same computer differs only in its fragment.
    addEventListener("hashchange", () => location.reload());
    setInterval(() => this.view && drawClocks(this.connection), CLOCK_MS);
    this.connection.follow(() => this.update());
  }

  update() {
    const [before, { view, state }] = [this.view, this.connection];
    if (!view) {
      byId("door-note").textContent = state === "refused" ? LINK_REFUSED : NO_ANSWER;
      return;
    }
    this.view = view;
    if (view.id !== before?.id) this.sitDown();
    else {
      const hasMoved = view.positions.length !== before.positions.length;
      if (hasMoved) this.ply = this.connection.lastPly;
      if (hasMoved || !view.outcome !== !before.outcome || state !== this.state) this.remark = null;
      this.remark = describeRefusal(before, view) ?? this.remark;
    }
    this.state = state;
    const { name } = view.players[view.side];
    if (name !== before?.players[before.side].name) byId("name").value = name;
    this.draw();
  }

  /** At a new game. */
  sitDown() {
    const { view, connection } = this;
    Object.assign(this, { Board: BOARDS[view.board], ply: connection.lastPly, remark: null, onBoard: null });
    byId("door").hidden = true;
    byId("table").hidden = false;
    byId("confirm").close();
    byId("title").textContent = byId("title").title = [view.title, clockOf(view.terms)].filter(Boolean).join(" · ");
    byId("board").replaceChildren();
    this.board = new this.Board(byId("board"), view.positions[this.ply], {
      play: (move) => this.play(move),
      say: (text) => this.say(text),
    });
    this.board.flip(Boolean(this.Board.HAS_HOME_SIDES) && view.side === 0);
    if (view.host) this.host ??= new Host(connection, { act: (...request) => this.act(...request), attempt: (work) => this.attempt(work) });
  }

  /** Resolves to whether the work succeeded, and says why not. */
  async attempt(work) {
    try {
      await work();
      return true;
    } catch (error) {
      this.say(error instanceof Refusal ? error.message : "There was no answer. Try that again.");
      return false;
    }
  }

  act(action, details) {
    this.remark = null;
    return this.attempt(() => this.connection.act(action, details));
  }

  async play(move) {
    const { ply } = this;
    this.board.freeze();
    if ((await this.act("move", { move, ply })) || this.ply !== ply) return;
    this.onBoard = null;
    this.draw();
  }

  async resign() {
    if (await confirmed("Resign this game?", "Your friend wins it.", "Resign")) await this.act("resign");
  }

  save() {
    const file = new Blob([...this.view.earlier, this.view.record], { type: "application/x-pdn" });
    html("a", { href: URL.createObjectURL(file), download: "shared-games.pdn" }).click();
  }

  goTo(ply) {
    this.ply = ply;
    this.draw();
  }

  say(text) {
    this.remark = text;
    this.drawNews();
  }

  pressKey(event) {
    const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (event.key === "Enter" && event.target === byId("name")) byId("table").focus();
    if (isTaken || !this.view || event.target.closest("input, dialog") || !Object.hasOwn(STEP_KEYS, event.key)) return;
    event.preventDefault();
    byId(STEP_KEYS[event.key]).click();
  }

  draw() {
    const { view, ply, connection } = this;
    const isOnline = connection.state === "online";
    byId("first").disabled = byId("back").disabled = ply === 0;
    byId("next").disabled = byId("last").disabled = ply === connection.lastPly;
    byId("draw").disabled = !isOnline || !view.mayOfferDraw || !view.record;
    byId("resign").disabled = !isOnline || Boolean(view.outcome) || !view.record;
    byId("rematch").disabled = !isOnline || !view.outcome || view.players[view.side].offersRematch;
    byId("save").disabled = !view.record && !view.earlier.length;
    drawSeats(connection, view.positions[ply].counts, this.Board.PIECE);
    drawSheet(view, ply, (chosen) => this.goTo(chosen));
    this.host?.draw();
    this.drawNews();
    this.drawBoard(isOnline && ply === connection.lastPly && connection.isToMove(view.side));
  }

  drawNews() {
    const { headline, message = "", accept } = (this.news = describe(this.connection, this.Board.HOW_TO_MOVE));
    const isBehind = this.ply < this.connection.lastPly && !this.view.outcome && this.connection.state === "online";
    const remark = this.remark ?? (isBehind ? "This is an earlier position. The game is at the last move." : null);
    setText("headline", headline);
    setText("message", accept ? "" : (remark ?? message));
    byId("answers").hidden = !accept;
    byId("news").classList.toggle("over", Boolean(this.view.outcome));
    byId("news").classList.toggle("notice", Boolean(remark) || this.connection.state !== "online" || !this.view.isSaved);
    document.title = `${headline} · Crownhead`;
  }

  /** Only when something has changed, or a piece in the player's hand would be dropped. */
  async drawBoard(isActive) {
    const { board, ply, onBoard: before } = this;
    if (before?.ply === ply && before.isActive === isActive) return;
    const wanted = (this.onBoard = { ply, isActive });
    const position = this.view.positions[ply];
    // In a hidden tab an animation would not end.
    if (before?.ply === ply - 1 && !document.hidden) await board.animate(position);
    if (this.onBoard === wanted) board.show(position, isActive);
  }
}

new Table();
