// A seat's own cards, with 出牌, 不出, 提示 and 理牌.

import { button, card, codeOf } from "./dom.js";
import { edit, held } from "./editor.js";
import { perform } from "./link.js";
import { state } from "./state.js";
import { draftOf, keepDraft } from "./storage.js";
import { table } from "./table.js";

// Each held card with the number of its copy, so that a choice outlasts sorting and the draw.
function copies() {
  const codes = held();
  return codes.map((code, at) => `${code} ${codes.slice(0, at).filter((each) => each === code).length}`);
}

// Only cards that the player has tapped, until any card leaves the hand. A hint never chooses cards.
const moment = () => `${state.view.own.deal} ${state.view.own.gone.length}`;
const chosen = () => new Set(draftOf("chosen")?.moment === moment() ? draftOf("chosen").cards : []);

function choose(cards) {
  keepDraft("chosen", { moment: moment(), cards: [...cards] });
  state.draw();
}

function heldCards(areChosen) {
  const [now, each] = [chosen(), copies()];
  return held().filter((_, at) => now.has(each[at]) === areChosen);
}

async function send(what) {
  const cards = what === "play" ? heldCards(true) : [];
  if (await perform({ do: what, cards, stamp: state.view.own.stamp })) choose([]);
}

function settle() {
  const kept = heldCards(false);
  choose([]);
  if (kept.length < state.view.own.count) edit(kept, state.view.words.came);
  else perform({ do: "enter", cards: kept });
}

function toggle(at) {
  const [now, copy] = [chosen(), copies()[at]];
  if (!now.delete(copy)) now.add(copy);
  choose(now);
}

function cards({ groups, hint }) {
  const grouped = groups.flatMap((group, number) => group.map((face, at) => [face, number, at === group.length - 1]));
  const [now, each] = [chosen(), copies()];
  const key = ([face, group, isLast], at) => {
    const element = card(face, "button");
    element.classList.add(group % 2 ? "odd" : "even");
    element.classList.toggle("last", isLast);
    element.classList.toggle("chosen", now.has(each[at]));
    element.classList.toggle("hinted", Boolean(hint?.marked.includes(at)));
    element.onclick = () => toggle(at);
    return element;
  };
  return grouped.map(key);
}

export function handScreen() {
  const { own, words, scene } = state.view;
  const isEmpty = !own.groups.length;
  const enter = button("enter", words.enter, () => edit(), own.can.enter);
  const prompt = { ...scene.prompt, advice: own.note || scene.prompt.advice };
  const screen = { main: [table()], layout: "hand", reach: isEmpty ? [enter] : cards(own) };
  if (own.question) {
    const actions = [button("play settle", words.done, settle)];
    return { ...screen, message: { text: own.question, tone: "wait" }, actions };
  }
  const actions = [
    own.is_short && own.can.enter ? button("other enter", words.enter, () => edit()) : button("sort", words.sort, () => perform({ do: "sort" }), !isEmpty),
    button("hint again", words.hint, () => perform({ do: "hint" }), own.can.hint),
    own.can.kitty ? button("other kitty", words.kitty, () => send("kitty")) : button("pass", words.pass, () => send("pass"), own.can.pass),
    button("play", words.play, () => send("play"), own.can.play),
  ];
  return { ...screen, message: own.hint ? { ...own.hint, tone: "wait" } : prompt, actions };
}
