// What every screen uses.

import { menu } from "./menu.js";

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Calls each handler on a click on the element with that id. */
export function onClicks(handlers) {
  for (const [id, handler] of Object.entries(handlers)) byId(id).addEventListener("click", () => handler());
}

export function onSubmit(form, handler) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handler();
  });
}

/** Work of which only the latest matters: starting anew aborts what was going on. */
export class Latest {
  /** `onError` hears of every failure but an abort. */
  constructor(onError) {
    this.onError = onError;
  }

  async run(work) {
    this.stop();
    const { signal } = (this.controller = new AbortController());
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) this.onError(error);
    }
  }

  stop() {
    this.controller?.abort();
  }
}

export function showScreen(id) {
  if (!byId(id).hidden) return;
  for (const screen of document.querySelectorAll(".screen")) screen.hidden = screen.id !== id;
  byId(id).focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** Goes to a screen, so that the browser's Back returns from it. */
export function go(...address) {
  history.pushState({ isInside: true }, "", address.length ? `#${address.join("/")}` : location.pathname);
  dispatchEvent(new PopStateEvent("popstate"));
}

export function goBack() {
  if (history.state?.isInside) history.back();
  else go();
}

/** Replaces what is in a box. If that had the focus, the box keeps it for what comes next. */
export function refill(box, children) {
  const hadFocus = box.contains(document.activeElement);
  box.replaceChildren(...children);
  if (hadFocus) (box.querySelector("button:enabled") ?? box).focus({ preventScroll: true });
}

/** A move with what is known of it, which a click plays. */
export function chip({ move, result, text }, play) {
  return html("button", { class: `chip ${result ?? ""}`, click: () => play([move]) }, html("strong", {}, move), ` ${text}`);
}

export function download(content, name, extension) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  const stem = name.replace(/\.[a-z]{3}$/i, "").replace(/[^\p{L}\p{N}]+/gu, " ").trim().slice(0, 80);
  html("a", { href, download: `${stem || "crownhead"}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One radio button of a `.segments` group. */
export function segment(name, value, ...content) {
  return html("label", {}, html("input", { type: "radio", name, value }), html("span", {}, ...content));
}

/** A dot in the colour of a side's pieces. */
export function swatch(game, side) {
  return html("i", { class: `swatch ${menu.games[game].board} side-${side}` });
}
