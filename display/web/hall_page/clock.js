// The round's clock, by the hall's time and not by this device's.

import { make } from "./dom.js";
import { state } from "./state.js";

function reading() {
  const { clock, now, words } = state.view;
  if (!clock) return "";
  const gone = clock.since === null ? 0 : now - clock.since + (performance.now() - state.heardAt) / 1000;
  const left = Math.ceil(clock.left - gone);
  if (left <= 0) return words.time_up;
  const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  return clock.since === null ? `${time} ${words.paused}` : time;
}

export const clock = () => make("b", reading().length > 6 ? "clock long" : "clock", reading());

export function heading(progress = state.view.progress) {
  const { title } = state.view;
  return [make("div", "title", make("h1", "", title), progress && make("small", "", progress)), clock()];
}

setInterval(() => document.querySelector(".clock")?.replaceWith(clock()), 500);
