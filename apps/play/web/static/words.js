// How things are worded.

export const capitalise = (word) => word[0].toUpperCase() + word.slice(1);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const showResult = (result) => (result === "*" ? "" : result.replaceAll("1/2", "½"));

/** Of a cause as the server gives it, which may start with a square such as `a1`. */
export function sentence(cause) {
  return cause.replace(/^[a-z](?![0-9])/, (letter) => letter.toUpperCase()).replace(/[^.?]$/, "$&.");
}

/** Books of problems give the colours for names. */
export const hasPlayers = (names = []) => names.some((name) => !/^(Black|Red|White|)$/i.test(name));

/** What to call a game in a list. */
export function nameGame({ names = [], title, moves, fen }) {
  const players = hasPlayers(names) && names.map((name) => name || "?").join(" – ");
  return players || title || moves?.join(" ") || fen || "Unreadable";
}
