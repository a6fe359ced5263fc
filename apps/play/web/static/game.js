// A game: its moves, the ply on show, and what the server has said of each position.

import { ask } from "./api.js";
import { menu } from "./menu.js";
import { remember } from "./storage.js";

// What is kept over a reload. A side is 0 for whoever starts a normal game, or 1.
const DEFAULTS = {
  game: menu.usualGame,
  fen: "",
  moves: [],
  ply: null,
  title: "",
  /** The engine's side, or null when people play both. */
  engine: null,
  level: "medium",
  /** The home screen's choices that made this game, for playing again. */
  choices: null,
  /** Moves that were dealt and not played: those of a ballot. */
  givenPlies: 0,
  flipped: false,
  analysing: false,
  /** The game as it was, while another line is being tried: `{moves, ply}`. */
  mainLine: null,
  // From a loaded record. There is a comment for each position.
  names: ["", ""],
  comments: [],
  result: "*",
  source: "",
};

export class Game {
  /** Rejects if the server cannot replay the moves. */
  static async open(saved) {
    const game = new Game();
    for (const [name, value] of Object.entries(DEFAULTS)) game[name] = saved[name] ?? structuredClone(value);
    await game.replay(game.moves);
    game.ply = Math.min(game.ply ?? Infinity, game.moves.length);
    return game;
  }

  get position() {
    return this.positions[this.ply];
  }

  get isAtEnd() {
    return this.ply === this.moves.length;
  }

  /** A loaded game may go on past a draw by rule, so only its last position ends it. */
  get outcome() {
    return this.isAtEnd ? this.position.outcome : null;
  }

  get isPersonsTurn() {
    return !this.outcome && this.position.turn !== this.engine;
  }

  get isUnderWay() {
    return this.moves.length > this.givenPlies && !this.positions.at(-1).outcome;
  }

  get comment() {
    return this.ply <= (this.mainLine?.ply ?? Infinity) ? (this.comments[this.ply] ?? "") : "";
  }

  /** The nearest earlier ply at which a person is to move. */
  get undoPly() {
    const ply = this.positions.findLastIndex(({ turn }, index) => index < this.ply && turn !== this.engine);
    return ply >= this.givenPlies ? ply : null;
  }

  get redoPly() {
    if (this.isAtEnd) return null;
    const ply = this.positions.findIndex(({ turn }, index) => index > this.ply && turn !== this.engine);
    return ply < 0 ? this.moves.length : ply;
  }

  /** How the server is told of the game up to a ply. */
  upTo(ply) {
    return { game: this.game, fen: this.fen, moves: this.moves.slice(0, ply) };
  }

  async replay(moves, signal) {
    ({ positions: this.positions } = await ask("positions", { ...this.upTo(0), moves }, signal));
    this.moves = moves;
  }

  /** Plays a move, however loosely written, at the ply on show. Rejects if it is not legal. */
  async play(move, signal) {
    const question = this.upTo(this.ply);
    question.moves.push(move);
    const { positions } = await ask("positions", { ...question, firstPly: this.ply + 1 }, signal);
    const [position] = positions;
    if (position.lastMove !== this.moves[this.ply]) {
      this.branch();
      this.moves = [...this.moves.slice(0, this.ply), position.lastMove];
      this.positions = [...this.positions.slice(0, this.ply + 1), position];
    }
    this.ply++;
  }

  branch() {
    this.givenPlies = Math.min(this.givenPlies, this.ply);
    if (this.mainLine) {
      this.mainLine.ply = Math.min(this.mainLine.ply, this.ply);
    } else if (!this.isAtEnd && (this.source || (this.analysing && this.positions.at(-1).outcome))) {
      this.mainLine = { moves: this.moves, ply: this.ply };
    }
  }

  async returnToMainLine(signal) {
    const { moves, ply } = this.mainLine;
    await this.replay(moves, signal);
    this.ply = ply;
    this.mainLine = null;
  }

  save() {
    remember("game", Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, this[name]])));
  }
}
