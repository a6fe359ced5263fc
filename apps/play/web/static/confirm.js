// Asks before a step that cannot be taken back.

const dialog = html(
  "dialog",
  { id: "confirm", class: "card", "aria-labelledby": "confirm-title", "aria-describedby": "confirm-text" },
  html("h2", { id: "confirm-title" }),
  html("p", { id: "confirm-text" }),
  html(
    "form",
    { method: "dialog", class: "row" },
    html("button", { value: "", class: "button" }, "Cancel"),
    html("button", { id: "confirm-yes", value: "yes", class: "button primary" }),
  ),
);
document.body.append(dialog);

/** Resolves to whether the person agreed. */
export function confirmed(title, text, yes) {
  setText("confirm-title", title);
  setText("confirm-text", text);
  setText("confirm-yes", yes);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
