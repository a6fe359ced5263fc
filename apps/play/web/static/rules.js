// How to play, with a picture for each rule.

import { boardOf, menu } from "./menu.js";

export function showRules(game) {
  const Board = boardOf(game);
  const figures = menu.games[game].rules.map(({ title, text, fen, shown, last_move: lastMove, cells }) => {
    const holder = html("div", { class: "board-holder", "aria-hidden": "true" });
    const board = new Board(holder, { fen, lastMove, outcome: { cells } });
    board.flip(Board.HAS_HOME_SIDES);
    board.showNumbers(false);
    board.suggest(...shown);
    return html("figure", {}, holder, html("figcaption", {}, html("h3", {}, title), html("p", {}, text)));
  });
  byId("rules-title").textContent = `How to play ${menu.games[game].title}`;
  byId("rule-cards").replaceChildren(...figures);
  byId("rules").showModal();
}
