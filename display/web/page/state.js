// What the page knows: the server's latest view, and a passing message.

const TOLD_MS = 6000;

export const state = { view: null, told: null, offline: false, connections: 0, draw: () => {} };

let toldTimer = 0;

export function tell(text, tone = "warn", lasting = false) {
  clearTimeout(toldTimer);
  state.told = text ? { text, tone } : null;
  if (text && !lasting) toldTimer = setTimeout(() => tell(""), TOLD_MS);
  state.draw();
}
