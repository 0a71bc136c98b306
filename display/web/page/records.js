// Score sheets, their pictures, and the standings. Each is asked for again when a score changes.

import { button, grid, make } from "./dom.js";
import { act } from "./link.js";
import { open, state } from "./state.js";

const back = (to = null) => button("cancel", state.view.words.back, () => open(to));

// Opens a page that `draw` makes of the table's answer, and keeps that answer fresh.
async function show(question, draw) {
  let [version, answer] = [state.view.scores_version, await act(question)];
  const refresh = async () => {
    version = state.view.scores_version;
    answer = (await act(question)) || answer;
    state.draw();
  };
  const page = () => {
    if (version !== state.view.scores_version) refresh();
    return { layout: "page", message: { text: answer.title }, ...draw(answer) };
  };
  if (answer) open(page);
}

// A plain address, which every browser can save or share by a long press.
export function openPicture(match) {
  show({ do: "sheet", match }, ({ picture }) => {
    const { words } = state.view;
    const image = Object.assign(make("img", ""), { src: picture, alt: words.picture });
    const save = Object.assign(make("a", "button play", words.save), { href: picture, download: "result.png" });
    return { main: [picture && image], message: { text: words.hold }, actions: [back(), picture && save] };
  });
}

export function openSheet(match) {
  show({ do: "sheet", match }, (sheet) => ({
    main: [grid(sheet.grid)],
    actions: [back(), button("play picture", state.view.words.picture, () => openPicture(match), sheet.picture)],
  }));
}

export function openPast() {
  const entry = ([number, label]) => button("entry", label, () => openSheet(number));
  show({ do: "matches" }, ({ matches }) => ({
    main: [make("div", "scrolls list", ...matches.map(entry))],
    actions: [back()],
  }));
}

export function openStandings(which = {}) {
  let latest;
  const other = ([label], at) => button("other", label, () => openStandings(latest.switches[at][1]));
  show({ do: "standings", ...which }, (answer) => {
    latest = answer;
    return { main: [grid(answer.grid)], actions: [back(), ...answer.switches.map(other)] };
  });
}
