// What to say of a game, and what to offer next.

import { continuation, pathTo } from "./game.js";
import { boardOf, menu } from "./menu.js";

export const PASS = "pass";

export const nameMove = (game, move) => `${boardOf(game.game).MOVE_PREFIX ?? ""}${move}`;
const sideName = (game, side) => menu.games[game.game].sides[side];

function describeEnd(game) {
  const { winner, headline, reason } = game.outcome;
  const isPlayed = game.isPlaying || (game.choices && !game.departure);
  const status = { headline, message: reason, tone: "over", actions: [] };
  if (isPlayed) status.actions = ["Play again", "Analyse the game"];
  if (isPlayed && game.engine !== null && winner !== null) status.headline = winner === game.engine ? "Crownhead wins" : "You win!";
  if (game.task) {
    const { side, goal } = game.task;
    const isDone = winner === side || (winner === null && goal === "draw");
    const whose = side === game.engine ? "Crownhead’s task" : "Task";
    Object.assign(status, { headline: `${whose} ${isDone ? "done" : "failed"}`, message: `${headline}. ${reason}` });
  }
  return status;
}

function describeStanding({ current, task, engine }) {
  if (!current.holdsTask) return "";
  const goal = `${task.side === engine ? "Crownhead’s" : "The"} ${task.goal}`;
  return ` ${goal} ${current.isProved ? "is" : "seems"} in hand.`;
}

function describeThrownAway(game) {
  const culprit = pathTo(game.current)[game.lastChance.ply + 1];
  const isKnown = culprit && game.current.ply - culprit.ply < 2;
  const result = game.task.goal === "draw" ? `${sideName(game, game.task.side)} loses` : "the win is gone";
  return {
    headline: `${game.task.goal === "draw" ? "Draw" : "Win"} ${game.current.isProved ? "" : "probably "}thrown away`,
    message: `${game.current.isProved ? "With best play" : "It seems that"} ${result}${isKnown ? ` after ${culprit.move}` : ""}.`,
    tone: "notice",
    actions: ["Take it back"],
  };
}

function describeLastMove(game) {
  const { lastMove, turn } = game.position;
  if (!lastMove || game.current.ply <= game.givenPlies) return "";
  const mover = game.opponent === null ? sideName(game, 1 - turn) : turn === game.opponent ? "You" : "Crownhead";
  if (lastMove === PASS) return `${mover} had no move, and passed.`;
  return `${mover} played ${nameMove(game, lastMove)}.`;
}

function describeTurn(game, phase) {
  const { turn, moves, compulsion } = game.position;
  const lastMove = describeLastMove(game);
  if (game.isPersonsTurn) {
    if (game.current.holdsTask === false) return describeThrownAway(game);
    const opening = game.task ? `${sideName(game, game.task.side)} is to ${game.task.goal}.` : boardOf(game.game).HOW_TO_MOVE;
    return {
      headline: game.opponent === null ? `${sideName(game, turn)} to move` : "Your move",
      message: compulsion ?? (lastMove || opening) + describeStanding(game),
      tone: compulsion ? "notice" : "plain",
      actions: moves.includes(PASS) ? ["Pass"] : [],
    };
  }
  if (phase === "failed") return { headline: "No reply", message: "", tone: "notice", actions: ["Try again"] };
  if (phase !== "waiting") return { headline: "Crownhead is thinking", message: lastMove, tone: "busy", actions: [] };
  const headline = continuation(game.current) ? "An earlier position" : "Crownhead to move";
  return { headline, message: lastMove, tone: "plain", actions: ["Let it move"] };
}

/** `phase` is `waiting`, `moving`, `thinking` or `failed`. An action is its button's label. */
export function describeStatus(game, phase) {
  const status = game.outcome ? describeEnd(game) : describeTurn(game, phase);
  if (game.departure) status.actions.splice(1, 1, "Back to the game");
  return status;
}
