"use strict";
// Every text reaches the page as a text node, so a name can never become markup.

const SIGNS = { S: "♠", H: "♥", C: "♣", D: "♦" };
const JOKERS = { BJ: "大王", LJ: "小王" };
const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const byId = (id) => document.getElementById(id);

let view = null;
let chosen = new Set();
// The hand being entered, as card codes; null while not editing.
let draft = null;
let draftNote = "";
let polling = new AbortController();
let alertTimer = 0;

function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  element.append(...children.filter((child) => child !== "" && child != null && child !== false));
  return element;
}

function button(label, classes, onclick, enabled = true) {
  return Object.assign(make("button", classes, label), { onclick, disabled: !enabled });
}

const codeOf = (face) => face.suit + face.rank.replace("10", "T");

function card(face, tag = "span") {
  const red = face.suit === "H" || face.suit === "D" || face.rank === "BJ";
  const parts = face.suit ? [face.rank, SIGNS[face.suit] + "\uFE0E"] : [...JOKERS[face.rank]];
  const classes = `card ${red ? "red" : ""} ${face.marked ? "marked" : ""}`;
  const element = make(tag, classes, ...parts.map((part) => make("span", "", part)));
  element.dataset.card = codeOf(face);
  return element;
}

const fan = (faces) => make("div", "cards", ...faces.map((face) => card(face)));

function warn(text, seconds = 5) {
  clearTimeout(alertTimer);
  Object.assign(byId("alert"), { textContent: text, hidden: !text });
  if (seconds) alertTimer = setTimeout(() => warn("", 0), seconds * 1000);
}

function call(path, options = {}) {
  const headers = { Authorization: `Bearer ${localStorage.getItem("token") || ""}` };
  return fetch(path, { ...options, headers });
}

async function post(path, body) {
  try {
    const response = await call(path, { method: "POST", body });
    if (!response.ok) return warn(response.status === 413 ? view.words.too_large : view.words.busy);
    if (response.headers.get("Content-Type") === "image/png") return await response.blob();
    const answer = await response.json();
    return answer.error ? warn(view.words[answer.error] || answer.error) : answer;
  } catch {
    return warn(view.words.offline);
  }
}

const act = (body) => post("/act", JSON.stringify(body));

function drawHeader({ badges, gauge, scores, title }) {
  const box = (classes, label, value, red) =>
    make("div", classes, make("small", "", label), make("b", red ? "red" : "", value));
  byId("header").replaceChildren(
    ...badges.map((badge) => box("badge", badge.label, badge.value, badge.red)),
    ...(gauge ? [box("", gauge.label, `${gauge.value}/${gauge.goal}`)] : []),
    ...scores.map((score, team) => box(`team${team}`, `${score.name} ${score.note}`, score.level)),
    ...(scores.length ? [] : [box("", "", title)]),
  );
}

function drawPlace(place, seat) {
  const across = (seat - (view.seat ?? 0) + 4) % 4;
  const classes = `place across${across} ${place.on_turn ? "turn" : ""} ${place.past ? "past" : ""}`;
  const plate = make("p", `team${seat % 2}`, make("span", "", `${place.name} ${place.title}`), place.count);
  return make("div", classes, plate, fan(place.cards), make("p", "caption", place.caption));
}

function drawPanel({ title, tiles, lines, cards }) {
  const tile = (each) => make("div", `team${each.team}`, each.label, make("b", "", each.value));
  return make(
    "div", "panel", make("h1", "", title), make("div", "tiles", ...tiles.map(tile)),
    ...lines.map((line) => make("p", "", line)),
    ...cards.flatMap(([label, faces]) => [make("p", "", label), fan(faces)]),
  );
}

const drawPrompt = ({ text, advice, tone }) => make("p", `prompt ${tone}`, text, make("small", "", advice));

function drawSeats() {
  const sit = async (seat) => {
    const answer = await act({ do: "sit", seat });
    if (!answer) return;
    localStorage.setItem("token", answer.token);
    polling.abort();
  };
  if (view.code) return [make("p", "prompt", view.words.confirm), make("p", "code", view.code)];
  if (!view.free_seats.length) return [make("p", "prompt", make("small", "", view.words.spectating))];
  const seats = view.free_seats.map(([seat, name]) => button(name, "play", () => sit(seat)));
  return [make("p", "prompt", view.words.take_seat), make("div", "buttons", ...seats)];
}

function drawHand({ groups, can, hint, note }) {
  const faces = groups.flat();
  let index = 0;
  const held = (face) => {
    const at = index++;
    const element = card(face, "button");
    element.classList.toggle("chosen", chosen.has(at));
    element.onclick = () => {
      if (!chosen.delete(at)) chosen.add(at);
      draw();
    };
    return element;
  };
  const play = () => act({ do: "play", cards: [...chosen].map((at) => codeOf(faces[at])) });
  const edit = () => {
    [draft, draftNote] = [faces.map(codeOf), ""];
    draw();
  };
  const words = view.words;
  return [
    hint && drawPrompt({ ...hint, tone: "wait" }),
    note && make("p", "prompt", make("small", "", note)),
    make("div", "hand", ...groups.map((group) => make("div", "cards", ...group.map(held)))),
    make(
      "div", "buttons",
      button(words.play, "play", play, can.play),
      button(words.pass, "pass", () => act({ do: "pass" }), can.pass),
      button(words.hint, "hint", () => act({ do: "hint" }), can.hint),
      button(words.sort, "", () => act({ do: "sort" }), faces.length > 0),
    ),
    can.enter && button(words.enter, "enter", edit),
  ];
}

function drawEditor() {
  const plain = Object.keys(SIGNS).map((suit) => RANKS.map((rank) => ({ rank, suit })));
  const jokers = Object.keys(JOKERS).map((rank) => ({ rank, suit: "" }));
  const key = (face) => {
    const copies = draft.filter((code) => code === codeOf(face)).length;
    const element = card(face, "button");
    element.classList.toggle("held", copies > 0);
    if (copies) element.append(make("sup", "", `×${copies}`));
    element.onclick = () => {
      draft = copies < 2 ? [...draft, codeOf(face)] : draft.filter((code) => code !== codeOf(face));
      draw();
    };
    return element;
  };
  // Fourteen keys to a suit keep each suit on two rows of its own.
  const keys = plain.flatMap((suit, at) => [...suit.map(key), jokers[at] ? key(jokers[at]) : make("span", "")]);
  const close = () => {
    draft = null;
    draw();
  };
  const save = async () => (await act({ do: "enter", cards: draft })) && close();
  const words = view.words;
  return [
    drawPrompt({ text: `${draft.length} / ${view.own.count}`, advice: draftNote || words.tap, tone: "" }),
    make("div", "pack", ...keys),
    make(
      "div", "buttons",
      button(words.done, "play", save),
      button(words.photo, "hint", () => byId("photo").click()),
      button(words.cancel, "", close),
    ),
  ];
}

function draw() {
  const { scene, own, words } = view;
  if (!own?.can.enter) draft = null;
  document.documentElement.lang = view.language;
  drawHeader(scene.header);
  const places = make("div", "places", ...scene.places.map(drawPlace));
  byId("table").replaceChildren(...(draft ? [] : [scene.panel ? drawPanel(scene.panel) : places, drawPrompt(scene.prompt)]));
  const mine = view.seat == null ? drawSeats() : !own ? [] : draft ? drawEditor() : drawHand(own);
  byId("own").replaceChildren(...mine.filter(Boolean));
  byId("extras").hidden = !(view.may_name || view.has_picture);
  byId("naming").hidden = !view.may_name;
  byId("name").placeholder = words.name;
  byId("add").textContent = words.add;
  Object.assign(byId("picture"), { hidden: !view.has_picture, textContent: words.picture });
}

function take(fresh) {
  const changed = (part) => JSON.stringify(part(fresh)) !== JSON.stringify(view && part(view));
  if (changed((each) => each.own?.groups) || (fresh.own?.hint && changed((each) => each.own?.hint))) {
    chosen = new Set(fresh.own?.hint?.chosen);
  }
  view = fresh;
  draw();
}

async function poll() {
  for (let lost = false; ; ) {
    polling = new AbortController();
    // A connection that died while the screen was locked never answers.
    const limit = setTimeout(() => polling.abort(), 30000);
    try {
      const response = await call(`/view?has=${lost ? "" : view?.version}`, { signal: polling.signal });
      const fresh = await response.json();
      if (lost) warn("", 0);
      lost = false;
      if (fresh.scene) take(fresh);
      else await new Promise((wake) => setTimeout(wake, 300));
    } catch (error) {
      lost = true;
      if (error.name !== "AbortError") {
        if (view) warn(view.words.offline, 0);
        await new Promise((wake) => setTimeout(wake, 1000));
      }
    }
    clearTimeout(limit);
  }
}

byId("photo").onchange = async ({ target }) => {
  const photo = target.files[0];
  if (!photo) return;
  warn(view.words.reading, 0);
  const answer = photo.size > view.largest_photo ? warn(view.words.too_large) : await post("/photo", photo);
  target.value = "";
  if (!answer) return;
  warn("", 0);
  [draft, draftNote] = [answer.cards, view.words.check];
  draw();
};

byId("naming").onsubmit = async (event) => {
  event.preventDefault();
  const answer = await act({ do: "name", name: byId("name").value });
  if (!answer) return;
  byId("name").value = "";
  byId("saved").replaceChildren(make("p", "prompt", make("small", "", answer.said)));
};

byId("picture").onclick = async () => {
  const picture = await act({ do: "picture" });
  if (!picture) return;
  const address = URL.createObjectURL(picture);
  const image = Object.assign(make("img", ""), { src: address, alt: view.words.picture });
  byId("saved").replaceChildren(Object.assign(make("a", "", image), { href: address, download: "result.png" }));
};

document.addEventListener("visibilitychange", () => document.hidden || polling.abort());
poll();
