// A player's phone: my table and rank, by name.

import { heading } from "./clock.js";
import { field, grid, make } from "./dom.js";
import { lookAt } from "./link.js";
import { drawInRegions } from "./regions.js";
import { state } from "./state.js";
import { keep, kept } from "./storage.js";

const TYPING_MS = 250;

let typing = 0;

function search() {
  const input = Object.assign(make("input", ""), { id: "name", type: "search", maxLength: 40 });
  input.value = kept("name");
  input.oninput = () => {
    keep("name", input.value);
    clearTimeout(typing);
    typing = setTimeout(() => lookAt({ name: input.value }), TYPING_MS);
  };
  return field(state.view.words.find, input);
}

function found([who, where, ...lines]) {
  return make("div", "panel", make("p", "", who), where && make("h1", "", where), ...lines.map((line) => make("p", "", line)));
}

function screen() {
  const { view } = state;
  const shown = view.grid ? grid(view.grid) : make("div", "scrolls found", ...view.found.map(found));
  return { layout: "page", main: [search(), shown], message: view.warning ? { text: view.warning, tone: "warn" } : { advice: view.progress } };
}

lookAt({ name: kept("name") });
drawInRegions(() => heading(""), screen);
