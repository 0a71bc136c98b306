// A score-only deal's result in two or three taps, and the other side's word on it.

import { button, make } from "./dom.js";
import { act } from "./link.js";
import { state } from "./state.js";
import { table } from "./table.js";

const BAND_KEYS = 7;

// Guandan: the seats that are out so far. Shengji: the banker, and the band's lowest points.
let draft = { order: [] };

const ask = (what, more = {}) => act({ do: what, stamp: state.view.scoring.stamp, ...more });

function change(changes) {
  draft = { ...draft, ...changes };
  state.draw();
}

async function submit(result) {
  await ask("result", result);
  change({ order: [], points: undefined });
}

function place(seat) {
  if (draft.order.includes(seat)) return change({ order: draft.order.slice(0, draft.order.indexOf(seat)) });
  const order = [...draft.order, seat];
  const isDouble = order.length === 2 && order[0] % 2 === order[1] % 2;
  change({ order });
  if (order.length === 3 || (isDouble && !state.view.scoring.ranks_the_losers)) submit({ order });
}

function seats(onclick, noteOf) {
  return state.view.scene.places.map(({ name }, seat) => {
    const element = button(`seat team${seat % 2}`, make("b", "", name), () => onclick(seat));
    element.append(make("small", "", noteOf(seat) || "\u00a0"));
    element.classList.toggle("chosen", Boolean(noteOf(seat)));
    return element;
  });
}

function guandan({ places, questions }) {
  const reach = seats(place, (seat) => places[draft.order.indexOf(seat)]);
  return { reach, text: questions[Math.min(draft.order.length, 2)] };
}

// Where the rules have more bands than there are keys, the last key steps through the rest.
function bandKeys(bands) {
  const key = ([points, label], onclick) => button(points === draft.points ? "band chosen" : "band", label, onclick);
  const rest = bands.slice(BAND_KEYS - 1);
  const at = () => rest.findIndex(([points]) => points === draft.points);
  const step = () => change({ points: rest[(at() + 1) % rest.length][0] });
  const plain = bands.slice(0, BAND_KEYS - 1).map((band) => key(band, () => change({ points: band[0] })));
  if (!rest.length) return plain;
  const [points, label] = rest[Math.max(at(), 0)];
  return [...plain, key([points, rest.length > 1 ? `${label} ▸` : label], step)];
}

function shengji({ banker, bands, hooks_from }) {
  const { words, scene } = state.view;
  const banks = draft.banker ?? banker;
  if (banks === null) return { reach: seats((seat) => change({ banker: seat }), () => ""), text: words.who_banks };
  const who = button("band banker", `${words.banker} ${scene.places[banks].name}`, () =>
    change({ banker: ((draft.banker ?? state.view.scoring.banker) + 1) % 4 }),
  );
  const send = (hooked) => () => submit({ seat: draft.banker ?? state.view.scoring.banker, points: draft.points, hooked });
  const done = [
    hooks_from[banks] && button("other hooked", words.hooked, send(true), draft.points >= hooks_from[banks]),
    button("play done", words.done, send(false), draft.points !== undefined),
  ];
  return { reach: [...bandKeys(bands), who], text: words.points, done };
}

export function proposalScreen() {
  const { scoring, words } = state.view;
  const { lines, mine } = scoring.proposal;
  const yes = button("play agree", words.agree, () => ask("agree"), !mine);
  return {
    layout: "page",
    main: [make("div", "panel", make("h1", "", lines[0]), ...lines.slice(1).map((line) => make("p", "", line)))],
    message: { text: mine ? words.awaiting : words.is_it_right, tone: "wait" },
    actions: [button("pass refuse", mine ? words.cancel : words.wrong, () => ask("refuse")), yes],
  };
}

export function scoringScreen() {
  const { scoring, words } = state.view;
  if (draft.stamp !== scoring.stamp) draft = { order: [], stamp: scoring.stamp };
  const { reach, text, done = [] } = (scoring.bands ? shengji : guandan)(scoring);
  return {
    layout: "scoring",
    main: [table()],
    message: { text, advice: scoring.note },
    reach,
    actions: [undoButton(), ...done],
  };
}

export function undoButton() {
  const { scoring, words } = state.view;
  return button("undo", words.undo, () => ask("undo"), scoring.can_undo);
}
