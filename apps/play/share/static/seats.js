// Each player's name, score and clock.

const LOW_MS = 10_000;

const twoDigits = (number) => String(number).padStart(2, "0");
const amount = (number, noun) => `${String(number).replace(/^0\.5|\.5/, "½")} ${noun}${number > 0 && number <= 1 ? "" : "s"}`;

function formatClock(ms) {
  if (ms < LOW_MS) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  const seconds = Math.floor(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(seconds % 60)}`;
}

function seats({ side }) {
  return [[byId("near"), side], [byId("far"), 1 - side]];
}

/** `counts` are each side's pieces on the board, and `piece` is their name if they matter. */
export function drawSeats(connection, counts, piece) {
  const { view } = connection;
  const hasScore = view.players.some(({ points }) => points);
  for (const [seat, side] of seats(view)) {
    const { isPresent, points, colour } = view.players[side];
    const isAway = side !== view.side && !isPresent;
    const facts = isAway ? [colour, "not connected"] : [colour, hasScore && amount(points, "point"), piece && amount(counts[side], piece)];
    seat.classList.toggle("away", isAway);
    seat.classList.toggle("to-move", connection.isToMove(side));
    seat.querySelector(".swatch").className = `swatch ${view.board} side-${side}`;
    seat.querySelector(".detail").textContent = facts.filter(Boolean).join(" · ");
  }
  byId("far-name").textContent = view.players[1 - view.side].name || "Your friend";
  drawClocks(connection);
}

export function drawClocks(connection) {
  for (const [seat, side] of seats(connection.view)) {
    const [clock, ms] = [seat.querySelector(".clock"), connection.msLeft(side)];
    const text = connection.view.terms.seconds ? formatClock(ms) : "";
    if (clock.textContent !== text) clock.textContent = text;
    clock.classList.toggle("running", connection.isClockRunning(side));
    clock.classList.toggle("low", ms < LOW_MS);
  }
}
