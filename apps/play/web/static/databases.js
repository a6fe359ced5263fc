// The screen that builds larger endgame databases. The build is the server's, and outlasts the tab.

import { ask, consult } from "./api.js";
import { Latest, onClicks, pause, showScreen } from "./page.js";
import { sentence } from "./words.js";

const POLL_MS = 500;

const showBytes = (bytes) => (bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`);

function showSeconds(seconds) {
  if (seconds < 120) return `${Math.ceil(seconds)} seconds`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} minutes`;
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} hours` : `${Math.round(seconds / 86_400)} days`;
}

function describeBuild({ isBuilding, isDone, pieces, share, ending, problem }) {
  if (problem) return sentence(problem);
  if (isBuilding) return `Building ${pieces} pieces: ${Math.floor(100 * share)}%${ending ? `, at ${ending}` : ""}. You can leave this screen.`;
  if (isDone) return `Every ending of up to ${pieces} pieces is built, and in use.`;
  return pieces ? "Stopped. What is built is kept, and the next build goes on from there." : "";
}

export class DatabasesScreen {
  constructor() {
    const explain = (id) => (error) => (byId(id).textContent = error.message);
    this.following = new Latest(explain("build-note"));
    this.estimating = new Latest(explain("build-cost"));
    byId("pieces").addEventListener("change", () => this.estimate());
    onClicks({
      build: () => this.follow("build/start", { pieces: Number(byId("pieces").value) }),
      "stop-build": () => this.follow("build/stop"),
    });
  }

  show() {
    showScreen("databases");
    this.follow();
  }

  close() {
    this.following.stop();
    this.estimating.stop();
  }

  /** Gives the `order`, if any, and shows the progress until no build is under way. */
  follow(order, question) {
    this.following.run(async (signal) => {
      if (order) await ask(order, question, signal);
      for (let isFirst = true; ; isFirst = false) {
        const state = await ask("build/progress", {}, signal);
        if (isFirst || !state.isBuilding) this.offer((await consult("databases", {}, signal)).pieces, state);
        byId("build").disabled = byId("pieces").disabled = state.isBuilding;
        byId("stop-build").disabled = !state.isBuilding;
        byId("build-progress").value = state.share ?? 0;
        byId("build-note").textContent = describeBuild(state);
        if (!state.isBuilding) return;
        await pause(POLL_MS);
      }
    });
  }

  offer(known, { maxPieces, folder, isDone, pieces }) {
    byId("known-pieces").textContent = `Crownhead has databases of up to ${known} pieces, and plays those endings perfectly. Larger ones are built in ${folder}.`;
    const counts = Array.from({ length: maxPieces - 1 }, (_, index) => index + 2);
    byId("pieces").replaceChildren(...counts.map((count) => new Option(`${count} pieces`, count)));
    byId("pieces").value = pieces && !isDone ? pieces : Math.min(known + 1, maxPieces);
    this.estimate();
  }

  estimate() {
    byId("build-cost").textContent = "Estimating…";
    this.estimating.run(async (signal) => {
      const cost = await ask("build/estimate", { pieces: Number(byId("pieces").value) }, signal);
      const disk = `${showBytes(cost.peak_disk)} of disk, of which ${showBytes(cost.final_disk)} stay`;
      byId("build-cost").textContent = cost.endings ? `About ${showSeconds(cost.seconds)}, ${showBytes(cost.memory)} of memory, and ${disk}.` : "These are built.";
    });
  }
}
