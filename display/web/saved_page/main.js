// Steps through a saved deal. The page that holds this script holds the deal too.

import { button, byId, fill, make } from "../page/dom.js";
import { STEP_ORDER, badgesOf, replayTable } from "../page/figures.js";

const { frames, steps, labels } = JSON.parse(byId("deal").textContent);
const ARROWS = { ArrowRight: "next", ArrowLeft: "before", ArrowDown: "trick", ArrowUp: "trick_before" };
let shown = 0;

function draw() {
  const frame = frames[shown];
  fill(byId("header"), [...badgesOf(frame), make("h1", "saved", document.title)]);
  fill(byId("main"), [replayTable(frame)]);
  fill(byId("message"), [make("b", "", frame.title), make("small", "", frame.remark)]);
}

function step(key) {
  shown = steps[shown][key];
  draw();
}

for (const key of STEP_ORDER) {
  const element = button(key === "next" ? "play" : "other", labels[key], () => step(key));
  element.dataset.action = key;
  byId("actions").append(element);
}
addEventListener("keydown", (event) => event.key in ARROWS && step(ARROWS[event.key]));
draw();
