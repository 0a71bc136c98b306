// Entering a hand, by taps and by photos.

import { JOKERS, SIGNS, button, byId, card, codeOf, make } from "./dom.js";
import { changePages, closePage, openPage, pageCount, topPage } from "./history.js";
import { act } from "./link.js";
import { isReading, readPhotos } from "./photos.js";
import { state, tell } from "./state.js";
import { draftOf, dropDrafts, keepDraft } from "./storage.js";

const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const COPIES = 2;
const MOST_PHOTOS = 8;

export const held = () => state.view.own.groups.flat().map(codeOf);

function without(codes, taken) {
  const left = [...codes];
  for (const code of taken) if (left.includes(code)) left.splice(left.indexOf(code), 1);
  return left;
}

// The cards so far, without any that have been played since, and what each photo showed.
function draft() {
  const [{ own, words }, kept] = [state.view, draftOf("hand")];
  if (kept?.deal !== own.deal) return { cards: held(), photos: [], note: words.tap };
  return { ...kept, cards: without(kept.cards, without(own.gone, kept.gone)) };
}

function change(changes) {
  const { deal, gone } = state.view.own;
  keepDraft("hand", { ...draft(), deal, gone, ...changes });
}

const copiesOf = (code, cards) => cards.filter((each) => each === code).length;

function tap(code) {
  const { cards } = draft();
  change({ cards: copiesOf(code, cards) < COPIES ? [...cards, code] : cards.filter((each) => each !== code) });
  tell("");
}

function key(face, cards) {
  const [element, code] = [card(face, "button"), codeOf(face)];
  const copies = copiesOf(code, cards);
  element.classList.toggle("chosen", copies > 0);
  if (copies) element.append(make("sup", "", copies));
  element.onclick = () => tap(code);
  return element;
}

// Fourteen keys to a suit keep each suit on rows of its own.
function pack(cards) {
  const jokers = Object.keys(JOKERS).map((rank) => key({ rank, suit: "" }, cards));
  const suit = (sign, at) => [...RANKS.map((rank) => key({ rank, suit: sign }, cards)), jokers[at] || make("span", "")];
  return Object.keys(SIGNS).flatMap(suit);
}

// The table works out which cards this photo shares with the earlier ones.
async function add(found) {
  if (!state.view.own) return true;
  const before = draft();
  const photos = [...before.photos, found].slice(-MOST_PHOTOS);
  const answer = await act({ do: "photos", photos, cards: before.cards });
  if (!answer || !state.view.own) return false;
  const now = draft().cards;
  const cards = [...without(answer.cards, without(before.cards, now)), ...without(now, before.cards)];
  change({ cards, photos, note: state.view.words.check });
  return true;
}

function cancel() {
  dropDrafts("hand");
  closePage();
}

async function save() {
  if (!(await act({ do: "enter", cards: draft().cards }))) return;
  // The menu that led here is closed too.
  if (topPage()?.name === "editor") changePages(pageCount());
  dropDrafts("hand");
  tell("");
}

export function editorScreen() {
  const { own, words } = state.view;
  if (!own?.can.enter) return null;
  const { cards, note } = draft();
  return {
    layout: "pack",
    main: pack(cards),
    message: { text: `${cards.length} / ${own.count}`, advice: note },
    actions: [
      button("cancel", words.cancel, cancel),
      button("hint photo", words.photo, () => byId("photo").click()),
      button("play done", words.done, save, !isReading()),
    ],
  };
}

// With no `cards`, it goes on from a draft that was left, or from the hand as it is.
export function edit(cards, note) {
  if (cards) change({ cards, photos: [], note });
  openPage({ name: "editor" });
}

byId("photo").onchange = ({ target }) => {
  readPhotos([...target.files], add);
  target.value = "";
};
