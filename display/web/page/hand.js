// A seat's own cards, with 出牌, 不出, 提示 and 理牌.

import { button, card, codeOf, make } from "./dom.js";
import { edit } from "./editor.js";
import { act } from "./link.js";
import { state } from "./state.js";
import { table } from "./table.js";

// Only cards that the player has tapped. A hint marks cards, and never chooses them.
let chosen = new Set();
let chosenIn = "";

export const held = () => state.view.own.groups.flat().map(codeOf);

function send(what) {
  const cards = what === "play" ? held().filter((_, at) => chosen.has(at)) : [];
  chosen = new Set();
  state.draw();
  return act({ do: what, cards, stamp: state.view.own.stamp });
}

function settle() {
  const kept = held().filter((_, at) => !chosen.has(at));
  if (kept.length < state.view.own.count) edit(kept, state.view.words.came);
  else act({ do: "enter", cards: kept });
}

function cards({ groups, hint }) {
  const grouped = groups.flatMap((group, number) => group.map((face) => [face, number]));
  const key = ([face, group], at) => {
    const element = card(face, "button");
    element.classList.add(group % 2 ? "odd" : "even");
    element.classList.toggle("chosen", chosen.has(at));
    element.classList.toggle("hinted", Boolean(hint?.marked.includes(at)));
    element.onclick = () => {
      if (!chosen.delete(at)) chosen.add(at);
      state.draw();
    };
    return element;
  };
  return grouped.map(key);
}

export function handScreen() {
  const { own, words, scene } = state.view;
  const position = JSON.stringify([own.stamp, own.groups]);
  if (position !== chosenIn) [chosen, chosenIn] = [new Set(), position];
  const isEmpty = !own.groups.length;
  const enter = button("enter", words.enter, () => edit(held()), own.can.enter);
  const prompt = { ...scene.prompt, advice: own.note || scene.prompt.advice };
  const screen = { main: [table()], layout: "hand", reach: isEmpty ? [enter] : cards(own) };
  if (own.question) {
    const actions = [button("play settle", words.done, settle)];
    return { ...screen, message: { text: own.question, tone: "wait" }, actions };
  }
  const actions = [
    button("sort", words.sort, () => act({ do: "sort" }), !isEmpty),
    button("hint", words.hint, () => act({ do: "hint" }), own.can.hint),
    button("pass", words.pass, () => send("pass"), own.can.pass),
    button("play", words.play, () => send("play"), own.can.play),
  ];
  return { ...screen, message: own.hint ? { ...own.hint, tone: "wait" } : prompt, actions };
}
