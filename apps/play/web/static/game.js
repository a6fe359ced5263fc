// The one model of a game: its tree of moves, the step on show, and who plays. Views only read it.
//
// A step has the fields of `Step` in trees.py, its `children`, its `ply`, and its `position` as the
// server describes it; and once it is judged, whether best play from there still `holdsTask`, and
// whether that `isProved`. A side is 0 for whoever starts a normal game, or 1.

import { ask } from "./api.js";
import * as library from "./library.js";
import { menu } from "./menu.js";
import { recall, remember } from "./storage.js";

const STEP_FIELDS = ["move", "level", "comment", "nags", "intro", "start", "setup", "result", "holdsTask", "isProved"];
const SETTINGS = {
  game: menu.usualGame,
  fen: "",
  tags: {},
  /** Whether this is a game being played. In any other, the person moves for both sides. */
  isPlaying: false,
  /** The side that the engine has or had, and its level. */
  engine: null,
  level: null,
  /** The home screen's choices that made this game, for playing again. */
  choices: null,
  /** Moves that were dealt and not played, as those of a ballot. */
  givenPlies: 0,
  /** Of a classic ending: `{side, goal}`. */
  task: null,
  /** The engine's `verdicts` on the main line as it was then, which was `moves`. */
  review: null,
};

export const continuation = (step) => step.children.find((child) => !child.level);

/** From a step to the end of its line. */
export function lineFrom(step) {
  const line = [];
  for (; step; step = continuation(step)) line.push(step);
  return line;
}

/** From the root to a step. */
export function pathTo(step) {
  const path = [];
  for (; step; step = step.parent) path.push(step);
  return path.reverse();
}

/** A step and all that follows it, each line before its variations. */
export function subtree(step) {
  const steps = [];
  for (const waiting = [step]; waiting.length; ) {
    steps.push(waiting.pop());
    waiting.push(...steps.at(-1).children.toReversed());
  }
  return steps;
}

const isSetUp = (step) => Boolean(!step.parent || step.setup || step.start);

export class Game {
  /** Rejects if it cannot be read, or the server cannot replay its moves. */
  static async open(id) {
    const { entry, version } = await library.load(id);
    const { positions } = await ask("positions", { game: entry.game, fen: entry.fen, steps: entry.steps });
    return new Game(id, version, entry, positions);
  }

  constructor(id, version, entry, positions) {
    Object.assign(this, { id, version });
    for (const [name, value] of Object.entries(SETTINGS)) this[name] = entry[name] ?? structuredClone(value);
    const steps = [];
    entry.steps.forEach((fields, index) => {
      const parent = steps[fields.parent] ?? null;
      steps.push({ ...fields, parent, children: [], ply: parent ? parent.ply + 1 : 0, position: positions[index] });
      parent?.children.push(steps[index]);
    });
    this.root = steps[0];
    /** Goes up at each change of what is kept. */
    this.revision = 0;
    const view = recall(`view.${id}`) ?? {};
    const ordered = subtree(this.root);
    this.current = ordered[view.current] ?? (this.isPlaying ? this.end : this.root);
    /** The furthest step that has been on show along this line, to which Redo leads. */
    this.tip = ordered[view.tip] ?? this.current;
    this.isTakingBack = view.isTakingBack ?? false;
    this.analysing = view.analysing ?? !this.isPlaying;
    this.flipped = view.flipped ?? entry.flipped ?? false;
  }

  /** As it is kept. */
  get entry() {
    const places = new Map(subtree(this.root).map((step, index) => [step, index]));
    const pick = (from, names) => Object.fromEntries(names.map((name) => [name, from[name] || undefined]));
    const steps = [...places.keys()].map((step) => ({ parent: places.get(step.parent), ...pick(step, STEP_FIELDS) }));
    return { kind: "game", ...pick(this, Object.keys(SETTINGS)), engine: this.engine, flipped: this.flipped, steps };
  }

  /** Every change ends with this. Resolves once the server has been told. */
  keep() {
    this.revision++;
    this.keepView();
    return library.keep(this.id, this.entry, this.version);
  }

  keepView() {
    const { analysing, flipped, isTakingBack } = this;
    const steps = subtree(this.root);
    remember(`view.${this.id}`, { current: steps.indexOf(this.current), tip: steps.indexOf(this.tip), analysing, flipped, isTakingBack });
  }

  get position() {
    return this.current.position;
  }

  get mainLine() {
    return lineFrom(this.root);
  }

  get end() {
    return this.mainLine.at(-1);
  }

  get result() {
    return this.mainLine.findLast((step) => step.result)?.result ?? "*";
  }

  get title() {
    return this.tags.Event?.replace(/^[? ]+$/, "") || menu.games[this.game].title;
  }

  /** Empty where the tags do not say. */
  get names() {
    const { Black, Red, P1, White, P2 } = this.tags;
    return [Black || Red || P1 || "", White || P2 || ""].map((name) => name.replace(/^[? ]+$/, ""));
  }

  /** The side that the engine is playing now, or null. */
  get opponent() {
    return this.isPlaying ? this.engine : null;
  }

  /** A loaded game may go on past a draw by rule. */
  get outcome() {
    return continuation(this.current) ? null : this.position.outcome;
  }

  get isPersonsTurn() {
    return this.position.moves.length > 0 && !(this.isPlaying && this.outcome) && this.position.turn !== this.opponent;
  }

  /** In a classic ending, what the side to move is playing for. */
  get goal() {
    if (!this.task) return undefined;
    return (this.position.turn === this.task.side) === (this.task.goal === "win") ? "win" : "draw";
  }

  /** The last step on the way here at which the task was found to be in hand. */
  get lastChance() {
    return pathTo(this.current).findLast((step) => step.holdsTask) ?? this.root;
  }

  /** Where the line on show left the main line; null on the main line. */
  get departure() {
    return pathTo(this.current).find((step) => step.level)?.parent ?? null;
  }

  /** The first move of the innermost variation on show, if that can take its line's place. */
  get promotable() {
    const first = pathTo(this.current).findLast((step) => step.level);
    return first && !first.start ? first : null;
  }

  /** The steps around the one on show, from one set-up to the next or to the line's end. */
  get line() {
    const [path, rest] = [pathTo(this.current), lineFrom(this.current).slice(1)];
    const stop = rest.findIndex(isSetUp);
    return [...path.slice(path.findLastIndex(isSetUp)), ...(stop < 0 ? rest : rest.slice(0, stop))];
  }

  /** The nearest earlier step at which a person is to move. */
  get undoStep() {
    return pathTo(this.current.parent).findLast((step) => step.ply >= this.givenPlies && step.position.turn !== this.opponent);
  }

  get redoStep() {
    const ahead = [...pathTo(this.tip), ...lineFrom(this.tip).slice(1)].slice(this.current.ply + 1);
    return ahead.find((step) => step.position.turn !== this.opponent) ?? ahead.at(-1);
  }

  /** For each step of the main line after the root; none once that line has changed. */
  get verdicts() {
    return this.review?.moves === this.mainMoves ? this.review.verdicts : null;
  }

  get mainMoves() {
    return this.mainLine.map((step) => step.move ?? "").join(" ");
  }

  numberOf(step) {
    return ((step.ply - 1 + this.root.position.turn) >> 1) + 1;
  }

  /** How the server is told of the game up to a step. */
  upTo(step = this.current) {
    const path = pathTo(step);
    const [first, ...rest] = path.slice(path.findLastIndex(isSetUp));
    return { game: this.game, fen: first.parent ? first.position.fen : this.fen, moves: rest.map(({ move }) => move) };
  }

  goTo(step, { isTakingBack = false } = {}) {
    this.current = step;
    this.isTakingBack = isTakingBack;
    if (pathTo(this.tip)[step.ply] !== step) this.tip = step;
    this.keepView();
  }

  /** Plays moves, however loosely written, from the step on show. Rejects if one is not legal. */
  async play(moves, signal) {
    const steps = [{}, ...moves.map((move, parent) => ({ parent, move }))];
    const { positions } = await ask("positions", { ...this.upTo(), steps }, signal);
    this.checkLimits(moves.length);
    const isTakeBack = this.isTakingBack && this.isPlaying && !this.departure && !this.end.result;
    const { revision } = this;
    let step = this.current;
    for (const position of positions.slice(1)) step = this.addChild(step, position);
    // A move that is made again after Undo may get another reply, which is then the game's too.
    this.goTo(step, { isTakingBack: isTakeBack });
    if (isTakeBack && this.departure) this.promote();
    else if (this.revision !== revision) this.keepWithResult();
  }

  checkLimits(plies) {
    const { limits } = menu;
    const depth = pathTo(this.current).reduce((sum, step) => sum + (step.level ?? 0), 0);
    if (this.current.ply + plies > limits.plies) throw new Error(`A line has at most ${limits.plies} plies.`);
    if (subtree(this.root).length + plies > limits.steps) throw new Error(`A game has at most ${limits.steps} moves in all.`);
    if (depth >= limits.nesting) throw new Error(`Variations are nested at most ${limits.nesting} deep.`);
  }

  /** A move is a variation, unless its line has no next move and is open to one. */
  addChild(parent, position) {
    const known = parent.children.find((child) => child.move === position.lastMove && !child.start && !child.setup);
    if (known) return known;
    const isPaused = this.engine !== null && !this.isPlaying && parent === this.end;
    const level = continuation(parent) || parent.result || isPaused ? 1 : 0;
    const step = { parent, children: [], move: position.lastMove, level, ply: parent.ply + 1, position };
    parent.children.splice(level ? Infinity : 0, 0, step);
    this.revision++;
    return step;
  }

  keepWithResult() {
    const { end } = this;
    end.result ??= end.position.outcome?.result;
    this.keep();
  }

  /** The variation on show changes places with the line that it left; `fully`, up to the main line. */
  promote({ fully = false } = {}) {
    for (let first = this.promotable; first; first = fully && this.promotable) {
      const { parent } = first;
      parent.children = [first, ...parent.children.filter((child) => child !== first)];
      rank(parent, true);
    }
    this.keepWithResult();
  }

  /** Deletes the move on show, and all that follows it. */
  remove() {
    const step = this.current;
    const { parent } = step;
    const others = parent.children.filter((child) => child !== step);
    const [moves, setUps] = [others.filter((child) => !child.start), others.filter((child) => child.start)];
    // A variation from another position needs a move to stand beside.
    parent.children = moves.length ? [...moves, ...setUps] : [];
    rank(parent, !step.level || Boolean(continuation(parent)));
    this.current = this.tip = parent;
    this.keep();
  }

  /** `fields` are of the step on show: its `comment`, `intro` or `nags`. */
  annotate(fields) {
    Object.assign(this.current, fields);
    this.keep();
  }

  /** A result of `*` opens the game to more moves. */
  describe(tags, result) {
    Object.assign(this.tags, tags);
    if (result !== this.result) {
      for (const step of this.mainLine) step.result = undefined;
      if (result !== "*") this.end.result = result;
    }
    this.keep();
  }
}

/** Makes variations of a step's children; of all but the first, if that `continues` the line. */
function rank(parent, continues) {
  parent.children.forEach((child, index) => (child.level = continues && !index ? 0 : 1));
  const next = continuation(parent);
  if (!next?.intro) return;
  parent.comment = [parent.comment, next.intro].filter(Boolean).join(" ");
  next.intro = undefined;
}
