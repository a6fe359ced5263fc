// Chooses the pane on show. A wide window shows some panes all the time, and has no tab for them.

import { recall, remember } from "../storage.js";

export const isOnShow = (id) => byId(id).offsetParent !== null;

export class Tabs {
  constructor(onChange) {
    this.onChange = onChange;
    this.tabs = [...byId("tabs").children];
    for (const tab of this.tabs) tab.addEventListener("click", () => this.choose(tab.value));
    new ResizeObserver(() => this.draw()).observe(byId("tabs"));
    this.chosen = recall("tab") ?? "record";
  }

  choose(pane) {
    if (!byId("game").hidden && !this.tabs.some((tab) => tab.value === pane && tab.offsetParent)) return;
    remember("tab", (this.chosen = pane), "tab");
    this.draw();
  }

  draw() {
    const offered = this.tabs.filter((tab) => tab.offsetParent);
    const chosen = offered.find((tab) => tab.value === this.chosen) ?? offered[0];
    for (const tab of this.tabs) {
      tab.ariaSelected = tab === chosen;
      byId(tab.value).classList.toggle("chosen", tab === chosen);
    }
    this.onChange();
  }
}
