// The tree of moves, with its marks and comments, and the tools that change it.

import { confirmed } from "../confirm.js";
import { continuation, lineFrom, subtree } from "../game.js";
import { onClicks } from "../page.js";
import { counted, showResult } from "../words.js";

// By numeric annotation glyph, from 1. Books star a forced move.
const MARKS = ["!", "?", "!!", "??", "!?", "?!", "*"];
const MEANINGS = ["good", "mistake", "brilliant", "blunder", "interesting", "doubtful", "forced"];

const isMark = (nag) => nag >= 1 && nag <= MARKS.length;
const showMarks = ({ nags = [] }) => nags.map((nag) => (isMark(nag) ? MARKS[nag - 1] : ` $${nag}`)).join("");
const remark = (text) => text && html("span", { class: "remark" }, text);
const setUp = (fen) => fen && html("span", { class: "remark" }, `Set up: ${fen}`);

/** The variations that are listed after a step: those that replace it, and at a line's end those that go on. */
function variationsAt(step) {
  const replacing = step.parent && !step.level ? step.parent.children.slice(1) : [];
  return [replacing, continuation(step) ? [] : step.children];
}

export class MovesPane {
  constructor(screen) {
    this.screen = screen;
    this.element = byId("moves");
    byId("mark").append(...MARKS.map((mark, index) => new Option(`${mark} ${MEANINGS[index]}`, index + 1)));
    const annotate = (fields) => this.change(() => this.game.annotate(fields));
    for (const name of ["comment", "intro"]) byId(name).addEventListener("input", ({ target }) => annotate({ [name]: target.value }));
    byId("mark").addEventListener("change", ({ target }) => {
      const others = (this.game.current.nags ?? []).filter((nag) => !isMark(nag));
      annotate({ nags: target.value ? [Number(target.value), ...others] : others });
    });
    onClicks({
      promote: () => this.change(() => this.game.promote()),
      "make-main": () => this.change(() => this.game.promote({ fully: true })),
      "delete-move": () => this.remove(),
    });
  }

  stop() {
    this.game = null;
  }

  change(action) {
    action();
    this.screen.render();
  }

  async remove() {
    const { game } = this;
    const { current } = game;
    const text = `This deletes ${counted(subtree(current).length, "move")}, with any comments.`;
    const isSlight = !current.children.length && !current.comment && game.departure;
    if (!isSlight && !(await confirmed(`Delete from ${current.move ?? "here"}?`, text, "Delete"))) return;
    if (game !== this.game || current !== game.current) return;
    game.remove();
    this.screen.goTo(game.current);
  }

  show(game) {
    const { current } = game;
    const hadFocus = this.element.contains(document.activeElement);
    if (game !== this.game || game.revision !== this.revision) this.build(game);
    const [before, button] = [this.marked, this.buttons.get(current)];
    before?.removeAttribute("aria-current");
    button?.setAttribute("aria-current", "step");
    this.marked = button;
    if (hadFocus) this.element.focus({ preventScroll: true });
    // Unlike scrollIntoView, this leaves the page itself where it is.
    const top = button ? button.offsetTop - this.element.scrollTop : -Infinity;
    const { clientHeight } = this.element;
    if (top < 0 || top > clientHeight - 48) this.element.scrollTop = button ? button.offsetTop - clientHeight / 2 : 0;
    byId("opening").textContent = game.position.opening ?? "";
    for (const name of ["comment", "intro"]) if (byId(name).value !== (current[name] ?? "")) byId(name).value = current[name] ?? "";
    byId("intro").hidden = current.intro === undefined;
    byId("mark").value = current.nags?.find(isMark) ?? "";
    byId("mark").disabled = !current.move;
    byId("delete-move").disabled = !current.parent;
    byId("promote").disabled = byId("make-main").disabled = !game.promotable;
  }

  build(game) {
    Object.assign(this, { game, revision: game.revision, buttons: new Map() });
    const { verdicts } = game;
    const blocks = [];
    let row = null;
    for (const step of game.mainLine) {
      if (step.parent) {
        const { mover } = step.position;
        if (!row || !mover) blocks.push((row = html("div", { class: "pair" }, html("span", {}, game.numberOf(step)), mover ? html("span", {}, "…") : null)));
        row.append(this.button(step, verdicts?.[step.ply - 1]));
      }
      const [replacing, following] = variationsAt(step);
      const notes = [remark(step.comment), setUp(step.setup), ...replacing.map((first) => this.variation(first))].filter(Boolean);
      if (notes.length) blocks.push(html("div", { class: "notes" }, notes));
      if (notes.length || step.position.mover) row = null;
      if (continuation(step)) continue;
      const footer = showResult(game.result) || (!step.parent && !following.length && "No moves yet");
      if (footer) blocks.push(html("p", {}, footer));
      if (following.length) blocks.push(html("div", { class: "notes" }, following.map((first) => this.variation(first))));
    }
    this.element.replaceChildren(...blocks);
  }

  /** The engine's `verdict` shows where the move has no mark of its own. */
  button(step, verdict) {
    const marks = showMarks(step);
    const attributes = { tabindex: -1, class: verdict?.kind, "data-mark": !marks && verdict?.mark, click: () => this.screen.goTo(step) };
    this.buttons.set(step, html("button", attributes, (step.move ?? "position") + marks));
    return this.buttons.get(step);
  }

  variation(first) {
    const parts = [remark(first.intro), setUp(first.start)];
    let needsNumber = true;
    for (const step of lineFrom(first)) {
      const { mover } = step.position;
      const number = (needsNumber || !mover) && html("i", {}, `${this.game.numberOf(step)}${mover ? "…" : "."}`);
      const inner = variationsAt(step).flat().map((each) => this.variation(each));
      parts.push(html("span", { class: "numbered" }, number, this.button(step)), remark(step.comment), setUp(step.setup), ...inner);
      needsNumber = inner.length > 0;
    }
    return html("div", { class: "variation" }, parts.filter(Boolean));
  }
}
