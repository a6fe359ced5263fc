// What every screen uses.

import { menu } from "./menu.js";

export const capitalise = (word) => word[0].toUpperCase() + word.slice(1);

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

export function showScreen(id) {
  for (const screen of document.querySelectorAll(".screen")) screen.hidden = screen.id !== id;
  byId(id).focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** Resolves to whether the person agreed. */
export function confirmed(title, text, yes) {
  const dialog = byId("confirm");
  byId("confirm-title").textContent = title;
  byId("confirm-text").textContent = text;
  byId("confirm-yes").textContent = yes;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/** One radio button of a `.segments` group. */
export function segment(name, value, ...content) {
  return html("label", {}, html("input", { type: "radio", name, value }), html("span", {}, ...content));
}

/** A dot in the colour of a side's pieces. */
export function swatch(game, side) {
  return html("i", { class: `swatch ${menu.games[game].board} side-${side}` });
}
