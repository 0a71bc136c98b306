// The connection to the table or the hall, with its time-outs.

import { state, tell } from "./state.js";

// The server sends something every five seconds, even when nothing has changed.
const SILENCE_MS = 8000;
// A photo or a list has to travel, and then to be read.
const UPLOAD_MS = 60000;
const RETRY_MS = 1000;

let polling = new AbortController();
let token = "";
let query = {};

const pause = (ms) => new Promise((wake) => setTimeout(wake, ms));

// Fetches JSON. It throws a Response that is not OK, and a plain Error once the server is silent for too long.
async function call(path, options, patience, controller = new AbortController()) {
  let timer = 0;
  let silent = false;
  const heard = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      silent = true;
      controller.abort();
    }, patience);
  };
  try {
    heard();
    const response = await fetch(path, { ...options, headers: { Authorization: `Bearer ${token}` }, signal: controller.signal });
    if (!response.ok) throw response;
    const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
    for (let text = ""; ; heard()) {
      const { done, value } = await reader.read();
      if (done) return JSON.parse(text);
      text += decoder.decode(value, { stream: true });
    }
  } catch (error) {
    throw silent ? new Error("silence") : error;
  } finally {
    clearTimeout(timer);
  }
}

// Gives the answer; or nothing, once the player has been told why.
export async function post(path, body) {
  const { words } = state.view;
  try {
    const answer = await call(path, { method: "POST", body }, body instanceof Blob ? UPLOAD_MS : SILENCE_MS);
    return answer.error ? tell(words[answer.error] || answer.error) : answer;
  } catch (error) {
    return tell(error instanceof Response ? words.busy : words.offline);
  }
}

export const act = (body) => post("/act", JSON.stringify(body));

// For a tap whose success needs no words. It takes away the last tap's error.
export async function perform(body) {
  const answer = await act(body);
  if (answer) tell("");
  return answer;
}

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
  state.connections += Number(state.offline);
  Object.assign(state, { view, offline: false, heardAt: performance.now() });
  document.documentElement.lang = view.language;
  state.draw();
}

export async function follow() {
  // A connection that died while the tab was suspended never answers.
  document.addEventListener("visibilitychange", () => document.hidden || polling.abort());
  for (let has = ""; ; ) {
    polling = new AbortController();
    try {
      const fresh = await call(`/view?${new URLSearchParams({ ...query, has })}`, {}, SILENCE_MS, polling);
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
  }
}
