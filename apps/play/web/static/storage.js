// What the browser itself keeps: choices, the place in each game, and changes on their way to the
// server. Each tab has its own values; a new tab starts from those last used.

const PREFIX = "crownhead.1.";

// A browser may refuse storage, or have none left. The page then works on without it.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

/** `where` is `tab`, `browser` or `both`. */
export function remember(name, value, where = "both") {
  const text = JSON.stringify(value);
  if (where !== "browser") attempt(() => sessionStorage.setItem(PREFIX + name, text));
  if (where !== "tab") attempt(() => localStorage.setItem(PREFIX + name, text));
}

export function recall(name, where = "both") {
  const ownText = () => (where === "browser" ? null : sessionStorage.getItem(PREFIX + name));
  return attempt(() => JSON.parse(ownText() ?? localStorage.getItem(PREFIX + name)));
}

export function forget(name, where = "both") {
  if (where !== "browser") attempt(() => sessionStorage.removeItem(PREFIX + name));
  if (where !== "tab") attempt(() => localStorage.removeItem(PREFIX + name));
}

/** The values that the browser has under names which start with this. */
export function recallAll(start) {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys.filter((key) => key.startsWith(PREFIX + start)).map((key) => recall(key.slice(PREFIX.length))).filter(Boolean);
}
