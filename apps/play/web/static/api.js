// Asks the server. A refusal becomes an Error whose message can be shown as it is.

import { sentence } from "./words.js";

const NO_ANSWER = "Crownhead does not answer. Is “crownhead play” still running?";

function explain(error) {
  return error instanceof TypeError ? new Error(NO_ANSWER) : error;
}

export async function post(name, body, signal) {
  const isFile = body instanceof Blob;
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
    signal,
  }).catch((error) => Promise.reject(explain(error)));
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(sentence(refusal.error));
}

/** `body` is an object, or a Blob. */
export async function ask(name, body = {}, signal = undefined) {
  const answer = await (await post(name, body, signal)).json().catch((error) => Promise.reject(explain(error)));
  signal?.throwIfAborted();
  return answer;
}

/** The reports of a search, as they come. Aborting `signal` stops the search. */
export async function* search(name, body, signal) {
  const reader = (await post(name, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value, done } = await reader.read().catch((error) => Promise.reject(explain(error)));
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) {
      signal.throwIfAborted();
      const report = JSON.parse(line);
      if (report.error) throw new Error(sentence(report.error));
      yield report;
    }
  }
}

/** The one report of a search that has no more. */
export async function consult(name, body, signal) {
  let answer;
  for await (answer of search(name, body, signal));
  signal.throwIfAborted();
  return answer ?? Promise.reject(new Error(NO_ANSWER));
}
