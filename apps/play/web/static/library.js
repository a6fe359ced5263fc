// The list of games, which the server keeps. A change stays in the browser until the server has it.

import { ask } from "./api.js";
import { forget, recall, recallAll, remember } from "./storage.js";

const RETRY_MS = 3000;

export const newId = () => [...crypto.getRandomValues(new Uint8Array(10))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

const writer = newId();
let changeCount = 0;
/** By `nameOf`. It starts with what earlier visits left unsent. */
const unsent = new Map(recallAll("unsent.").map((change) => [nameOf(change), change]));
const otherTabs = new BroadcastChannel("crownhead");
let sending = Promise.resolve();
let retry;

/** `onChange(id)` hears of what another tab changed, and `onNotice(text)` of trouble, or null. */
export const listener = { onChange() {}, onNotice() {} };
otherTabs.onmessage = ({ data }) => listener.onChange(data);

function nameOf({ id, version }) {
  return `unsent.${id}.${version.writer}`;
}

async function send(name, change) {
  const { isCopied } = await ask("keep", change);
  if (unsent.get(name) === change) unsent.delete(name);
  if (recall(name)?.version.count === change.version.count) forget(name);
  otherTabs.postMessage(change.id);
  return isCopied ? "This was changed in another tab too. Both versions are in Your games." : null;
}

async function sendAll() {
  if (!unsent.size) return;
  let notice = null;
  for (const [name, change] of [...unsent]) {
    const outcome = await send(name, change).catch((error) => {
      clearTimeout(retry);
      retry = setTimeout(flush, RETRY_MS);
      return `Not saved yet, but held in this browser. ${error.message}`;
    });
    notice ??= outcome;
  }
  listener.onNotice(notice);
}

/** Resolves when every change so far has been offered to the server. */
export function flush() {
  return (sending = sending.then(sendAll));
}

/** `base` is the version that was loaded. The server knows this tab's own changes since then. */
export function keep(id, entry, base) {
  const change = { id, entry, base, version: { writer, count: ++changeCount } };
  unsent.set(nameOf(change), change);
  remember(nameOf(change), change, "browser");
  forget(`draft.${id}`);
  return flush();
}

/** A new entry that is not worth a place in the list until it is changed. Returns its id. */
export function draft(entry) {
  const id = newId();
  remember(`draft.${id}`, entry, "tab");
  if (!recall(`draft.${id}`)) keep(id, entry);
  return id;
}

/** Resolves to the `entry` and its `version`. */
export async function load(id) {
  await flush();
  const waiting = [...unsent.values()].findLast((change) => change.id === id);
  const { entry = recall(`draft.${id}`), version } = waiting ?? (await ask("open", { id }));
  if (!entry) throw new Error("It is no longer in the list.");
  return { entry, version };
}

/** A summary of each entry, the latest first. */
export async function list() {
  await flush();
  const { entries } = await ask("list");
  const unlisted = [...unsent.values()].filter((change) => !entries.some(({ id }) => id === change.id));
  const summary = ({ id, entry }) => ({ ...entry, id, title: "Not saved yet", count: (entry.steps?.length ?? 1) - 1 });
  return [...unlisted.map(summary), ...entries];
}

export async function remove(id) {
  await flush();
  await ask("delete", { id });
  for (const [name, change] of unsent) if (change.id === id && unsent.delete(name)) forget(name);
  forget(`view.${id}`);
  otherTabs.postMessage(id);
}
