// Entering a hand, by taps and by photos.

import { JOKERS, SIGNS, button, byId, card, codeOf, make } from "./dom.js";
import { act } from "./link.js";
import { readPhotos } from "./photos.js";
import { open, state, tell } from "./state.js";

const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const COPIES = 2;

let draft = [];
let note = "";
// The seat's cards that had been played when the draft was last brought up to date.
let gone = [];
let dealt = "";

const copiesOf = (code) => draft.filter((each) => each === code).length;

function without(codes, taken) {
  const left = [...codes];
  for (const code of taken) if (left.includes(code)) left.splice(left.indexOf(code), 1);
  return left;
}

function key(face) {
  const [element, code] = [card(face, "button"), codeOf(face)];
  element.classList.toggle("chosen", copiesOf(code) > 0);
  if (copiesOf(code)) element.append(make("sup", "", copiesOf(code)));
  element.onclick = () => {
    draft = copiesOf(code) < COPIES ? [...draft, code] : draft.filter((each) => each !== code);
    tell("");
  };
  return element;
}

// Fourteen keys to a suit keep each suit on rows of its own.
function pack() {
  const jokers = Object.keys(JOKERS).map((rank) => key({ rank, suit: "" }));
  const suit = (sign, at) => [...RANKS.map((rank) => key({ rank, suit: sign })), jokers[at] || make("span", "")];
  return Object.keys(SIGNS).flatMap(suit);
}

// Two photos of one fan overlap. Then the hand is too long, and one end of the later photo is known.
function withoutOverlap(found) {
  const excess = draft.length + found.length - state.view.own.count;
  // A false card adds to the excess, so shorter ends are tried too.
  const lengths = Array.from({ length: Math.max(excess, 0) }, (_, less) => excess - less);
  const ends = lengths.flatMap((length) => [found.slice(0, length), found.slice(-length)]);
  return without(found, ends.find((end) => !without(end, draft).length) || []);
}

function add(found) {
  for (const code of withoutOverlap(found)) if (copiesOf(code) < COPIES) draft.push(code);
  note = state.view.words.check;
}

async function save() {
  if (await act({ do: "enter", cards: draft })) open(null);
}

function editor() {
  const { own, words } = state.view;
  if (!own?.can.enter || own.deal !== dealt) return null;
  [draft, gone] = [without(draft, without(own.gone, gone)), own.gone];
  return {
    layout: "pack",
    main: pack(),
    message: { text: `${draft.length} / ${own.count}`, advice: note },
    actions: [
      button("cancel", words.cancel, () => open(null)),
      button("hint photo", words.photo, () => byId("photo").click()),
      button("play done", words.done, save),
    ],
  };
}

export function edit(cards, advice = state.view.words.tap) {
  [draft, note, gone, dealt] = [cards, advice, state.view.own.gone, state.view.own.deal];
  byId("photo").onchange = ({ target }) => {
    readPhotos([...target.files], add);
    target.value = "";
  };
  open(editor);
}
