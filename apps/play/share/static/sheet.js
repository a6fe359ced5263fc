// The score sheet.

let listed = null;

/** A click on a move calls `goTo` with the ply after it. */
export function drawSheet({ id, positions }, shownPly, goTo) {
  const sheet = byId("sheet");
  // Moves that are listed already are left alone, so that they keep the focus.
  if (listed !== id || sheet.querySelectorAll("button").length >= positions.length) sheet.replaceChildren();
  listed = id;
  const offset = positions[0].turn;
  for (let ply = sheet.querySelectorAll("button").length + 1; ply < positions.length; ply++) {
    if ((ply + offset) % 2 === 1 || ply === 1) sheet.append(html("span", {}, `${Math.ceil((ply + offset) / 2)}.`));
    if (ply === 1 && offset) sheet.append(html("span", {}, "…"));
    sheet.append(html("button", { click: () => goTo(ply) }, positions[ply].lastMove));
  }
  const [was, current] = [sheet.querySelector("[aria-current]"), sheet.querySelectorAll("button")[shownPly - 1]];
  if (was === current) return;
  was?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "true");
  sheet.scrollTop = current ? current.offsetTop - (sheet.clientHeight - current.offsetHeight) / 2 : 0;
}
