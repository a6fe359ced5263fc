// What only the host has: the link, the choice of game, and the way to analysis.

import { post } from "./connection.js";
import { confirmed } from "/static/confirm.js";

const CLOCKS = ["1+0", "3+2", "5+3", "10+5", "15+10", "30+20", "60+30"];
const FIELDS = ["game", "side", "start", "clock", "width", "height"];

export const clockOf = ({ seconds, increment }) => (seconds ? `${Number((seconds / 60).toFixed(2))}+${increment}` : "");

/** `choices` are pairs of a value and its label. */
function offer(id, choices, chosen = byId(id).value) {
  byId(id).replaceChildren(...choices.map(([value, label]) => new Option(label, value, false, String(value) === String(chosen))));
}

export class Host {
  /** `act(action, details)` and `attempt(work)` explain their own failures. */
  constructor(connection, { act, attempt }) {
    Object.assign(this, { connection, act });
    byId("home").href = "/";
    byId("open-set-up").hidden = byId("open-invitation").hidden = byId("analyse").hidden = false;
    byId("open-set-up").onclick = () => attempt(() => this.openSetUp());
    byId("game").onchange = () => this.offerForGame();
    byId("terms").onsubmit = (event) => this.setUp(event);
    byId("open-invitation").onclick = () => byId("invitation").showModal();
    byId("copy").onclick = () => this.copyLink();
    byId("change-link").onclick = () => this.changeLink();
    byId("analyse").onclick = () => open(connection.view.host.analysis);
  }

  draw() {
    const { view, state } = this.connection;
    byId("open-set-up").disabled = view.isUnderWay || state !== "online";
    byId("analyse").disabled = view.isUnderWay || !view.host.analysis;
    if (byId("links").firstChild?.value === view.host.links[0]) return;
    const field = (value) => html("input", { value, readonly: "", "aria-label": "Your friend's link", focus: (event) => event.target.select() });
    byId("links").replaceChildren(...view.host.links.map(field));
    byId("copied").textContent = "";
  }

  async copyLink() {
    const copying = navigator.clipboard.writeText(this.connection.view.host.links[0]);
    byId("copied").textContent = await copying.then(() => "Copied.", () => "Select the link and copy it.");
  }

  async changeLink() {
    const text = "The old link stops working, and a new game begins. This one stays in your list.";
    if (await confirmed("Invite someone else?", text, "Change the link")) await this.act("change-link");
  }

  async openSetUp() {
    const { terms } = this.connection.view;
    this.menu ??= await post("/share/api/menu", {});
    const clocks = new Set(["", ...CLOCKS, clockOf(terms)]);
    offer("game", Object.entries(this.menu.games).map(([name, { title }]) => [name, title]), terms.game);
    offer("clock", [...clocks].map((clock) => [clock, clock ? `${clock.replace("+", "m + ")}s` : "None"]), clockOf(terms));
    for (const [id, { least, most, usual }] of Object.entries(this.menu.sizes)) {
      const sizes = Array.from({ length: most - least + 1 }, (_, index) => [least + index, least + index]);
      offer(id, sizes, byId(id).value || usual);
    }
    this.offerForGame();
    byId("side").selectedIndex = terms.host_side;
    byId("set-up").showModal();
  }

  offerForGame() {
    const { sides, starts, isSized } = this.menu.games[byId("game").value];
    offer("side", [["black", sides[0]], ["white", sides[1]], ["random", "Either, by lot"]]);
    offer("start", [["normal", "Normal"], ...Object.entries(starts)]);
    byId("width").disabled = byId("height").disabled = !isSized;
  }

  setUp(event) {
    event.preventDefault();
    const terms = Object.fromEntries(FIELDS.map((id) => [id, byId(id).value]));
    byId("set-up").close();
    this.act("set-up", { ...terms, width: Number(terms.width), height: Number(terms.height) });
  }
}
