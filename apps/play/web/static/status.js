// What to say of a game, and what to offer next.

import { boardOf } from "./menu.js";

export const PASS = "pass";

export const nameMove = (game, move) => `${boardOf(game.game).MOVE_PREFIX ?? ""}${move}`;

function describeEnd(game) {
  const { winner, headline, reason } = game.outcome;
  const isAgainstEngine = game.engine !== null && winner !== null;
  return {
    headline: isAgainstEngine ? (winner === game.engine ? "Crownhead wins" : "You win!") : headline,
    message: reason,
    tone: "over",
    actions: game.analysing ? ["Play again"] : ["Play again", "Analyse the game"],
  };
}

function describeLastMove(game, sides) {
  const { lastMove, turn } = game.position;
  if (!lastMove || game.ply <= game.givenPlies) return "";
  const mover = game.engine === null ? sides[1 - turn] : turn === game.engine ? "You" : "Crownhead";
  if (lastMove === PASS) return `${mover} had no move, and passed.`;
  return `${mover} played ${nameMove(game, lastMove)}.`;
}

function describeTurn(game, sides, phase) {
  const { turn, moves, compulsion } = game.position;
  const lastMove = describeLastMove(game, sides);
  if (game.isPersonsTurn) {
    return {
      headline: game.engine === null ? `${sides[turn]} to move` : "Your move",
      message: compulsion ?? (lastMove || boardOf(game.game).HOW_TO_MOVE),
      tone: compulsion ? "notice" : "plain",
      actions: moves.includes(PASS) ? ["Pass"] : [],
    };
  }
  if (phase === "failed") return { headline: "Crownhead cannot move", message: "", tone: "notice", actions: ["Try again"] };
  if (phase === "thinking" || game.isAtEnd) {
    return { headline: "Crownhead is thinking", message: lastMove, tone: "busy", actions: [] };
  }
  return { headline: "An earlier position", message: lastMove, tone: "plain", actions: ["Let Crownhead move"] };
}

/** `phase` is `waiting`, `moving`, `thinking` or `failed`. An action is its button's label. */
export function describeStatus(game, sides, phase) {
  const status = game.outcome ? describeEnd(game) : describeTurn(game, sides, phase);
  if (game.mainLine) status.actions.push("Back to the game");
  return status;
}
