// The phones at a table that has only its slip. Deals are scored as at a table on its own.

import { heading } from "./clock.js";
import { button, byId, field, make, select } from "./dom.js";
import { act, useToken } from "./link.js";
import { drawInRegions } from "./regions.js";
import { proposalScreen, scoringScreen, undoButton } from "./scoring.js";
import { open, state } from "./state.js";
import { keep, kept } from "./storage.js";

const slip = location.hash.slice(1);
let side = kept("slip") === slip ? kept("side") : null;

function sit(chosen) {
  side = chosen;
  keep("slip", slip);
  keep("side", side);
  useToken(`${slip}.${side}`);
  state.draw();
}

function sidesScreen() {
  const { sides, words } = state.view;
  const choose = (name, team) => button(`side team${team}`, name, () => sit(team));
  return { layout: "page", main: [make("div", "sides", ...sides.map(choose))], message: { text: words.which_side } };
}

async function sendLevels() {
  const levels = [0, 1].map((team) => state.view.levels[byId(`level${team}`).value][0]);
  const winner = Number(byId("winner")?.value || 0) - 1;
  const given = { do: "final", stamp: state.view.scoring.stamp, levels, winner: winner < 0 ? null : winner };
  if (await act(given)) open(null);
}

function levelsPage() {
  const { sides, levels, now_at, needs_winner, is_open, words } = state.view;
  if (!is_open) return null;
  const labels = levels.map(([, label]) => label);
  const level = (name, team) => field(name, select(`level${team}`, labels, levels.findIndex(([each]) => each === now_at[team])));
  const winner = needs_winner && field(words.winner, select("winner", ["", ...sides], 0));
  return {
    layout: "page",
    main: [make("div", "form levels", ...sides.map(level), winner)],
    message: { text: words.final },
    actions: [button("cancel", words.back, () => open(null)), button("play done", words.done, sendLevels)],
  };
}

function screen() {
  const { notice, scoring, is_open, words } = state.view;
  const [title, ...lines] = notice;
  const told = make("div", "panel", make("h1", "", title), ...lines.map((line) => make("p", "", line)));
  if (!scoring) return { layout: "page", main: [told] };
  if (side === null) return sidesScreen();
  if (scoring.proposal) return proposalScreen();
  const page = state.page?.();
  if (page) return page;
  state.page = null;
  const final = is_open && button("other final", words.final, () => open(levelsPage));
  if (title) return { layout: "page", main: [told], actions: [scoring.can_undo && undoButton(), final] };
  const deals = scoringScreen();
  const [undo, ...rest] = deals.actions;
  return { ...deals, actions: [undo, final, ...rest] };
}

useToken(`${slip}.${side}`);
drawInRegions(heading, screen);
