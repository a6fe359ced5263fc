// What the page says of the game.

export const LINK_REFUSED = "This link is incomplete, or no longer in use. Ask your friend for a new one.";
export const NO_ANSWER = "Crownhead does not answer. Trying again…";

const PASS = "pass";

function describeEnd({ outcome, side, players }) {
  const headline = outcome.winner === null ? "Draw" : outcome.winner === side ? "You win" : outcome.headline;
  return { headline, message: `${outcome.reason}${players[side].offersRematch ? " You have offered a rematch." : ""}` };
}

function describeTurn(view, friend, howToMove) {
  const { side, players, positions, terms } = view;
  const { turn, lastMove, compulsion } = positions.at(-1);
  const isAway = !players[1 - side].isPresent;
  const isFresh = !view.record;
  const remarks = [
    [players[side].offersDraw, "You have offered a draw."],
    [isAway && isFresh && view.host, "Choose Invite for the link to send."],
    [view.isClockHeld, `The clock waits until ${friend} is back.`],
    [turn === side && compulsion, compulsion],
    [lastMove === PASS, `${players[1 - turn].colour} had no move, and passed.`],
    [isAway && !isFresh, `The game is kept for when ${friend} is back.`],
    [!view.isUnderWay && terms.seconds, "The clocks start when both sides have moved."],
    [turn === side && !view.isUnderWay, howToMove],
    [lastMove, `${players[1 - turn].colour} played ${lastMove}.`],
  ];
  return {
    headline: turn === side ? "Your move" : `Waiting for ${friend}`,
    message: remarks.find(([applies]) => applies)?.[1] ?? "",
  };
}

/** Where there is a question to answer, `accept` and `decline` are the actions that do so. */
export function describe({ view, state }, howToMove) {
  if (state === "refused") return { headline: "The link has ended", message: "Ask your friend for a new one. Save still gives your games." };
  if (state === "offline") return { ...(view.outcome ? describeEnd(view) : { headline: "No connection" }), message: NO_ANSWER };
  const other = view.players[1 - view.side];
  if (other.offersDraw) return { headline: "Draw offered", accept: "accept-draw", decline: "decline-draw" };
  if (other.offersRematch) return { headline: `${describeEnd(view).headline}. Rematch?`, accept: "offer-rematch", decline: "decline-rematch" };
  const news = view.outcome ? describeEnd(view) : describeTurn(view, other.name || "your friend", howToMove);
  return view.isSaved ? news : { ...news, message: "The host's computer cannot save this game. Use Save to keep it." };
}

/** Of an offer that has gone unaccepted between two views of a game; otherwise null. */
export function describeRefusal(before, after) {
  const [was, is] = [before.players[before.side], after.players[after.side]];
  if (was.offersDraw && !is.offersDraw && !after.outcome) return "The draw was declined.";
  return was.offersRematch && !is.offersRematch ? "The rematch was declined." : null;
}
