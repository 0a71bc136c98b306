// The pictures that a form can hold: a moment of a finished deal, and a chart.

import { fan, make } from "./dom.js";

// From left to right, with the most used under the right thumb.
export const STEP_ORDER = ["trick_before", "before", "trick", "next"];

export const badgesOf = ({ badges }) =>
  badges.map(({ label, value, red }) => make("div", `figure badge ${red ? "red" : ""}`, make("small", "", label), make("b", "", value)));

function replaySeat({ area, hand, unknown }, seat) {
  const who = make("div", `who team${seat % 2}`, make("b", "", area.name), area.title && make("small", "", area.title));
  const played = make("div", "played", who, area.cards.length > 0 && fan(area.cards), make("span", "caption", area.caption));
  const held = fan(hand);
  held.append(...Array.from({ length: unknown }, () => make("span", "card back")));
  held.classList.add("held");
  const row = make("div", "place", played, held);
  row.classList.toggle("winning", area.winning);
  return row;
}

export function replayTable({ seats, kitty }) {
  const buried = kitty && make("div", "buried", make("small", "", kitty[0]), fan(kitty[1]));
  return make("div", "replay", ...seats.map(replaySeat), buried);
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function chart({ lines, scale }) {
  const [left, right, bottom, height] = [40, 314, 130, 120];
  const y = (value) => bottom - (height * value) / (scale.length - 1);
  const every = Math.ceil(scale.length / 7);
  const marks = scale.flatMap((label, at) =>
    at % every ? [] : [shape("path", { d: `M${left} ${y(at)}H${right}` }), shape("text", { x: left - 6, y: y(at) + 4 }, label)],
  );
  // Set a little apart, so that equal levels do not hide one line.
  const point = (value, at, count, team) => `${left + ((right - left) * at) / Math.max(count - 1, 1)},${y(value) + 2 * team}`;
  const curves = lines.map((values, team) =>
    shape("polyline", { class: `team${team}`, points: values.map((value, at) => point(value, at, values.length, team)).join(" ") }),
  );
  return shape("svg", { class: "chart", viewBox: "0 0 320 140" }, ...marks, ...curves);
}
