// What the page knows: the table's latest view, the page that is open over it, and a passing message.

const TOLD_MS = 6000;

export const state = { view: null, page: null, told: null, offline: false, draw: () => {} };

let toldTimer = 0;

export function tell(text, tone = "warn", lasting = false) {
  clearTimeout(toldTimer);
  state.told = text ? { text, tone } : null;
  if (text && !lasting) toldTimer = setTimeout(() => tell(""), TOLD_MS);
  state.draw();
}

// A page is a function that gives the screen's parts, or null once it no longer applies.
export function open(page) {
  state.page = page;
  tell("");
}
