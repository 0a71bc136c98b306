// What everybody may see: the levels, the four places, and a result.

import { fan, make, tile } from "./dom.js";
import { state } from "./state.js";

function figure(classes, label, value) {
  return make("div", `figure ${classes}`, make("small", "", label), make("b", "", value));
}

export function header() {
  const { badges, gauge, scores, title } = state.view.scene.header;
  return [
    ...badges.map((badge) => figure(badge.red ? "badge red" : "badge", badge.label, badge.value)),
    gauge && figure("gauge", gauge.label, `${gauge.value}`),
    ...scores.map((score, team) => figure(`side team${team}`, score.names.join("\n"), score.level)),
    !scores.length && make("h1", "", title),
  ];
}

function place(seat) {
  const { name, title, count, cards, laid, caption, on_turn, past } = state.view.scene.places[seat];
  const status = [title, count].filter(Boolean).join(" · ");
  const who = make("div", `who team${seat % 2}`, make("b", "", name), make("small", "", status));
  const backs = Array.from({ length: laid }, () => make("span", "card back"));
  const shown = laid ? make("div", "fan", ...backs) : cards.length ? fan(cards) : null;
  const row = make("div", "place", who, shown, !laid && make("span", "caption", caption));
  row.classList.toggle("turn", on_turn);
  row.classList.toggle("past", past);
  return row;
}

function panel({ title, tiles, lines, cards }) {
  return make(
    "div", "panel", make("h1", "", title),
    make("div", "tiles", ...tiles.map(({ label, value, team }) => tile(label, value, team))),
    ...lines.map((line) => make("p", "", line)),
    ...cards.flatMap(([label, faces]) => [make("p", "", label), fan(faces)]),
  );
}

// The levels in large figures, where no cards are followed.
export function scoreboard() {
  if (!state.view.score_only) return null;
  const { scores, subtitle } = state.view.scene.header;
  const team = (score, number) =>
    make(
      "div", `score team${number}`, ...score.names.map((name) => make("span", "", name)),
      make("b", "", score.level), make("small", "", score.note),
    );
  return make("div", "scoreboard", ...scores.map(team), make("p", "", subtitle));
}

// The seats come in the order of play, ending with one's own.
export function table() {
  const { scene, seat, score_only } = state.view;
  if (scene.panel) return panel(scene.panel);
  if (score_only) return scoreboard();
  const seats = scene.places.map((_, at) => ((seat ?? 0) + 1 + at) % 4);
  return make("div", "places", ...seats.map(place));
}
