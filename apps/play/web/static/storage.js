// What outlasts a reload. Each tab has its own; a new tab starts from the one last used.

const PREFIX = "crownhead.1.";

// A browser may refuse storage, or have none left. The page then works on without it.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

export function remember(name, value, { thisTabOnly = false } = {}) {
  const text = JSON.stringify(value);
  attempt(() => sessionStorage.setItem(PREFIX + name, text));
  if (!thisTabOnly) attempt(() => localStorage.setItem(PREFIX + name, text));
}

export function recall(name) {
  return attempt(() => JSON.parse(sessionStorage.getItem(PREFIX + name) ?? localStorage.getItem(PREFIX + name)));
}
