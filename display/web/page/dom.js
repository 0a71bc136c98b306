// Elements. Every text reaches the page as a text node, so a name can never become markup.

export const SIGNS = { S: "♠", H: "♥", C: "♣", D: "♦" };
export const JOKERS = { BJ: "大王", LJ: "小王" };
// A number, a score or a word that is not worth breaking.
const SHORT = /^(.{0,3}|[ -~]{0,7}|[\d-]+|.*\xa0.*)$/;
const NEAR_PIXELS = 30;
// A second tap in one place within this time is part of the first. In the pack it is a twin.
const DOUBLE_MS = { pack: 0, step: 0, held: 350, again: 300, other: 700 };
// 提示 and a setting's key are meant to be tapped again.
const KINDS = { pack: "main .card", step: ".step", held: ".card", again: ".again", other: "*" };

export const byId = (id) => document.getElementById(id);
export const codeOf = (face) => face.suit + face.rank.replace("10", "T");

export function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

export function button(name, label, onclick, enabled = true) {
  return Object.assign(make("button", name, label), { onclick, disabled: !enabled });
}

export const field = (label, input) => make("label", "", make("small", "", label), input);

export const tile = (label, value, team) => make("div", `figure team${team}`, make("small", "", label), make("b", "", value));

// Any further lines of a cell's text are set smaller.
function cell(tag, content) {
  if (typeof content !== "string") return make(tag, "", content);
  const [first, ...below] = content.split("\n");
  return make(tag, SHORT.test(content) ? "short" : "", first, ...below.map((line) => make("small", "", line)));
}

export const row = (cells, tag = "td") => make("tr", "", ...cells.map((each) => cell(tag, each)));
export const grid = ([heading, ...rows]) =>
  make("div", "scrolls", make("table", "", row(heading, "th"), ...rows.map((cells) => row(cells))));

export function card(face, tag = "span") {
  const red = face.suit === "H" || face.suit === "D" || face.rank === "BJ";
  const parts = face.suit ? [face.rank, SIGNS[face.suit] + "\uFE0E"] : [...JOKERS[face.rank]];
  const element = make(tag, "card", ...parts.map((part) => make("span", "", part)));
  element.classList.toggle("red", red);
  element.classList.toggle("marked", Boolean(face.marked));
  element.dataset.card = codeOf(face);
  return element;
}

export const fan = (faces) => make("div", "fan", ...faces.map((face) => card(face)));

// What looks the same is left in place, so that a finger on it, or text typed in it, is not lost.
// So a handler must read the state when it runs, and not when it was made.
export function fill(region, children) {
  const fresh = children.filter(Boolean);
  const old = [...region.children];
  if (old.length !== fresh.length) return region.replaceChildren(...fresh);
  old.forEach((each, at) => {
    if (each.isEqualNode(fresh[at])) return;
    const isSameBox = each.matches(".panel") && each.className === fresh[at].className;
    if (isSameBox) fill(each, [...fresh[at].children]);
    else each.replaceWith(fresh[at]);
  });
}

export function ignoreDoubleTaps() {
  let last = { at: -Infinity };
  const check = (event) => {
    const tapped = event.target.closest("button");
    if (!tapped) return;
    const { timeStamp: at, clientX: x, clientY: y } = event;
    const near = Math.hypot(x - last.x, y - last.y) < NEAR_PIXELS;
    const kind = Object.keys(KINDS).find((each) => tapped.matches(KINDS[each]));
    const index = [...tapped.parentNode.children].indexOf(tapped);
    // Neighbouring cards of a hand lie close, and are tapped quickly one after another.
    const isNeighbour = kind === "held" && last.kind === "held" && index !== last.index;
    if (near && !isNeighbour && at - last.at < DOUBLE_MS[last.kind]) event.stopPropagation();
    else last = { at, x, y, kind, index };
  };
  document.addEventListener("click", check, true);
}
