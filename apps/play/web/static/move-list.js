// The game's moves, each of which leads to its position.

export class MoveList {
  constructor(goTo) {
    this.goTo = goTo;
    this.element = byId("moves");
  }

  show(game) {
    if (game.moves !== this.moves) this.build(game);
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.buttons[game.ply - 1];
    current?.setAttribute("aria-current", "step");
    // The list is one stop for the Tab key; the arrows do the rest.
    for (const button of this.buttons) button.tabIndex = button === (current ?? this.buttons[0]) ? 0 : -1;
    if (this.element.contains(document.activeElement)) current?.focus({ preventScroll: true });
    byId("opening").textContent = game.position.opening ?? "";
    byId("comment").textContent = game.comment;
    // Unlike scrollIntoView, this leaves the page itself where it is.
    const middle = current ? current.offsetTop + current.offsetHeight / 2 : 0;
    this.element.scrollTop = middle - this.element.clientHeight / 2;
  }

  build(game) {
    this.moves = game.moves;
    const trialPly = game.mainLine?.ply ?? Infinity;
    this.buttons = game.moves.map((move, ply) =>
      html("button", { class: ply >= trialPly && "trial", click: () => this.goTo(ply + 1) }, move),
    );
    const cells = game.positions[0].turn === 1 && game.moves.length ? [html("span", {}, "…"), ...this.buttons] : this.buttons;
    const rows = [];
    for (let index = 0; index < cells.length; index += 2) {
      rows.push(html("div", {}, html("span", {}, index / 2 + 1), cells.slice(index, index + 2)));
    }
    const result = game.positions.at(-1).outcome?.result ?? (game.mainLine ? "*" : game.result);
    const footer = result !== "*" ? result.replaceAll("1/2", "½") : !rows.length && "No moves yet";
    this.element.replaceChildren(...rows, footer ? html("p", {}, footer) : "");
  }
}
