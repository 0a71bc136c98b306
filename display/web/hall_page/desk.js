// The organiser's page. The hall says which buttons, rows and forms there are.

import { heading } from "./clock.js";
import { button, byId, fill, make, row } from "./dom.js";
import { drawForm, send, upload } from "./forms.js";
import { lookAt, useToken } from "./link.js";
import { state } from "./state.js";

// A number, a score or a word that is not worth breaking.
const SHORT = /^(.{0,3}|[ -~\xa0]{0,7})$/;

// The secret leaves the address, which may be on the projector next.
if (location.hash) localStorage.setItem("secret", location.hash.slice(1));
history.replaceState(null, "", location.pathname);

function control({ label, ask, href, main, upload: isUpload }) {
  if (href) return Object.assign(make("a", "button", label), { href, target: "_blank" });
  const element = button(main ? "play" : "", label, isUpload ? upload : () => send(ask));
  // It also tells `fill` that a button which looks the same now does something else.
  element.dataset.ask = isUpload ? "upload" : [ask.do, ask.name, ...ask.about].join(" ");
  return element;
}

function tabs(name, options, chosen, more) {
  const tab = ([key, label]) => {
    const element = button(key === chosen ? "chosen" : "", label, () => lookAt({ [name]: key, ...more }));
    element.dataset[name] = key;
    return element;
  };
  return options.map(tab);
}

function line(cells, controls) {
  const element = row([...cells, controls && make("div", "buttons", ...controls.map(control))]);
  cells.forEach((text, at) => element.cells[at].classList.toggle("short", SHORT.test(text)));
  return element;
}

const parts = Object.fromEntries(["tabs", "note", "buttons", "rounds"].map((name) => [name, make("div", name)]));
const table = make("table", "");

state.draw = () => {
  if (!state.view) return;
  const { words, warning, note, always = [], buttons = [], rounds = [], rows = [], ...view } = state.view;
  const [names, ...body] = view.grid || [];
  const fault = (state.offline && words.offline) || (!drawForm() && state.told?.text) || warning;
  fill(byId("header"), heading());
  fill(parts.tabs, [...tabs("tab", view.tabs || [], view.tab, { round: "" }), ...always.map(control)]);
  fill(parts.buttons, buttons.map(control));
  fill(parts.rounds, rounds.length > 1 ? tabs("round", rounds, view.round) : []);
  fill(parts.note, [fault ? make("p", "warning", fault) : note && make("p", "", note)]);
  fill(table, names ? [row([...names, ""], "th"), ...body.map((cells, at) => line(cells, rows[at]))] : []);
};

byId("main").append(parts.tabs, parts.buttons, parts.rounds, parts.note, make("div", "scrolls", table));
useToken(localStorage.getItem("secret") || "");
