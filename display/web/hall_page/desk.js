// The organiser's page. The hall says which buttons, rows and forms there are.

import { heading } from "./clock.js";
import { button, byId, fill, make, row } from "./dom.js";
import { drawForm, send, upload } from "./forms.js";
import { useToken } from "./link.js";
import { state } from "./state.js";
import { keep, kept } from "./storage.js";
import { look } from "./tabs.js";

// The secret leaves the address, which may be on the projector next.
if (location.hash) keep("secret", location.hash.slice(1));
history.replaceState(history.state, "", location.pathname);

function control({ label, ask, look: wanted, href, main, upload: isUpload }) {
  if (wanted) {
    const element = button("", label, () => look(wanted));
    element.dataset.look = Object.values(wanted).join(" ").trim();
    return element;
  }
  if (href) return Object.assign(make("a", "button", label), { href, target: "_blank" });
  const element = button(main ? "play" : "", label, isUpload ? upload : () => send(ask));
  // It also tells `fill` that a button which looks the same now does something else.
  element.dataset.ask = isUpload ? "upload" : [ask.do, ask.name, ...ask.about].join(" ");
  element.dataset.for = `${ask?.event} ${ask?.action}`;
  return element;
}

function tabs(name, options, chosen, more) {
  const tab = ([key, label]) => {
    const element = button(key === chosen ? "chosen" : "", label, () => look({ [name]: key, ...more }));
    element.dataset[name] = key;
    return element;
  };
  return options.map(tab);
}

const line = (cells, controls) => row([...cells, controls && make("div", "buttons", ...controls.map(control))]);

const parts = Object.fromEntries(["tabs", "note", "buttons", "rounds"].map((name) => [name, make("div", name)]));
const table = make("table", "");

state.draw = () => {
  if (!state.view) return;
  const { words, warning, note, always = [], buttons = [], rounds = [], rows = [], ...view } = state.view;
  const [names, ...body] = view.grid || [];
  const isFormOpen = drawForm();
  const fault = (state.offline && words.offline) || (!isFormOpen && state.told?.text);
  fill(byId("header"), heading());
  fill(parts.tabs, [...tabs("tab", view.tabs || [], view.tab, { round: "" }), ...always.map(control)]);
  fill(parts.buttons, buttons.map(control));
  fill(parts.rounds, rounds.length > 1 ? tabs("round", rounds, view.round) : []);
  fill(parts.note, [...[warning, fault].map((text) => text && make("p", "warning", text)), !fault && note && make("p", "", note)]);
  fill(table, names ? [row([...names, ""], "th"), ...body.map((cells, at) => line(cells, rows[at]))] : []);
};

byId("main").append(parts.tabs, parts.buttons, parts.rounds, parts.note, make("div", "scrolls", table));
look();
useToken(kept("secret"));
