// Talking to the table.

import { state, tell } from "./state.js";

const POLL_LIMIT_MS = 30000;
const RETRY_MS = 1000;

let polling = new AbortController();
let token = "";
let query = {};

const pause = (ms) => new Promise((wake) => setTimeout(wake, ms));

function call(path, options) {
  const headers = { Authorization: `Bearer ${token}` };
  return fetch(path, { ...options, headers });
}

// The answer; or nothing, once the player has been told why.
export async function post(path, body) {
  const { words } = state.view;
  try {
    const response = await call(path, { method: "POST", body });
    if (!response.ok) return tell(words.busy);
    const answer = await response.json();
    return answer.error ? tell(words[answer.error] || answer.error) : answer;
  } catch {
    return tell(words.offline);
  }
}

export const act = (body) => post("/act", JSON.stringify(body));

export function useToken(given) {
  token = given;
  polling.abort();
}

// Says which view is wanted, where there are several.
export function lookAt(wanted) {
  query = { ...query, ...wanted };
  polling.abort();
}

function take(view) {
  Object.assign(state, { view, offline: false, heardAt: performance.now() });
  document.documentElement.lang = view.language;
  state.draw();
}

export async function follow() {
  // A connection that died while the tab was suspended never answers.
  document.addEventListener("visibilitychange", () => document.hidden || polling.abort());
  for (let has = ""; ; ) {
    polling = new AbortController();
    const limit = setTimeout(() => polling.abort(), POLL_LIMIT_MS);
    try {
      const fresh = await (await call(`/view?${new URLSearchParams({ ...query, has })}`, { signal: polling.signal })).json();
      has = fresh.version;
      if (fresh.words) take(fresh);
    } catch (error) {
      has = "";
      if (error.name !== "AbortError") {
        state.offline = true;
        state.draw();
        await pause(RETRY_MS);
      }
    }
    clearTimeout(limit);
  }
}
