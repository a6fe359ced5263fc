// The page's one model: the server's view of the table, kept up to date over any interruption.

import { sentence } from "/static/words.js";

// The server answers within four seconds, so a longer silence is a lost connection.
const SILENCE_MS = 8000;
const RETRY_MS = 1000;
// The host's page has none, and needs none.
const SECRET = location.hash.match(/[0-9a-f]+/)?.[0] ?? "";

/** What the server would not do. Its message can be shown as it is. */
export class Refusal extends Error {
  constructor(cause, status) {
    super(sentence(cause));
    this.status = status;
  }
}

export async function post(path, body) {
  const response = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${SECRET}` },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(SILENCE_MS),
  });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}

export class Connection {
  /** Null until the first answer. */
  view = null;
  /** `online`, `offline`, or for good `refused`. */
  state = "offline";

  /** Calls `onChange` after each answer or failure, until the link is refused. */
  async follow(onChange) {
    while (this.state !== "refused") {
      // After a failure the server may have restarted, so nothing is taken as known.
      const { version, id, positions } = this.state === "online" ? this.view : {};
      try {
        this.merge(await post("/share/api/watch", { version, id, known: positions?.length }));
        this.state = "online";
      } catch (error) {
        this.state = error.status === 403 ? "refused" : "offline";
      }
      onChange();
      if (this.state === "offline") await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  merge(news) {
    const known = this.view?.positions.slice(0, news.firstPly) ?? [];
    this.view = { ...this.view, ...news, positions: [...known, ...news.positions] };
    this.heardAt = performance.now();
  }

  /** Its effect comes with the next view. Rejects with a Refusal, or if there is no answer. */
  act(action, details = {}) {
    return post("/share/api/act", { action, id: this.view.id, ...details });
  }

  get lastPly() {
    return this.view.positions.length - 1;
  }

  isToMove(side) {
    return !this.view.outcome && this.view.positions.at(-1).turn === side;
  }

  isClockRunning(side) {
    return this.view.isUnderWay && !this.view.isClockHeld && this.isToMove(side) && this.state === "online";
  }

  /** Only the server's clock can end the game. */
  msLeft(side) {
    const spent = this.isClockRunning(side) ? performance.now() - this.heardAt : 0;
    return Math.max(0, this.view.players[side].msLeft - spent);
  }
}
