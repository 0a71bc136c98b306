// Before the cards: taking a seat, adding a name, and starting a match.

import { button, byId, field, make, select } from "./dom.js";
import { act, useToken } from "./link.js";
import { open, state, tell } from "./state.js";
import { keep } from "./storage.js";
import { table } from "./table.js";

const LONGEST_NAME = 24;

const back = () => button("cancel", state.view.words.back, () => open(null));

function nameInput(id, value = "") {
  return Object.assign(make("input", ""), { id, defaultValue: value, maxLength: LONGEST_NAME, autocomplete: "off" });
}

async function sit(seat) {
  const answer = await act({ do: "sit", seat });
  if (!answer) return;
  keep("token", answer.token);
  useToken(answer.token);
}

export function seatsScreen() {
  const { words, code, free_seats, scene, may_name } = state.view;
  if (code) return { layout: "page", main: [make("p", "code", code)], message: { text: words.confirm } };
  const name = may_name && button("name", words.add, () => open(namePage));
  if (!free_seats.length) {
    const message = { ...scene.prompt, advice: words.spectating };
    return { layout: "page", main: [table()], message, actions: [name] };
  }
  const seat = (label, number) =>
    button(`seat team${number % 2}`, make("b", "", label), () => sit(number), free_seats.includes(number));
  return {
    layout: "scoring",
    main: [table()],
    message: { text: words.take_seat },
    reach: state.view.seat_names.map(seat),
    actions: [name],
  };
}

async function addName() {
  const answer = await act({ do: "name", name: byId("name").value });
  if (!answer) return;
  byId("name").value = "";
  tell(answer.said, "wait");
}

export function namePage() {
  const { words } = state.view;
  return {
    layout: "page",
    main: [make("div", "form", field(words.name, nameInput("name")))],
    actions: [back(), button("play add", words.add, addName)],
  };
}

function limit(id, label, value, max) {
  return field(label, Object.assign(make("input", ""), { id, type: "number", min: 1, max, defaultValue: value ?? "" }));
}

async function start() {
  const players = [0, 1, 2, 3].map((seat) => byId(`player${seat}`).value);
  const [rules, deals, minutes] = ["rules", "deals", "minutes"].map((id) => Math.abs(parseInt(byId(id).value)));
  if (await act({ do: "start", players, rules, deals, minutes })) open(null);
}

function startPage(form) {
  const { words, scoring } = state.view;
  if (!scoring?.can_start) return null;
  const player = (name, seat) => {
    const input = nameInput(`player${seat}`, name);
    input.setAttribute("list", "roster");
    return field(form.seats[seat], input);
  };
  const roster = make("datalist", "", ...form.roster.map((name) => new Option(name)));
  const fields = [
    field(words.game, select("rules", form.rules, form.chosen_rules)),
    limit("deals", ...form.deals),
    limit("minutes", ...form.minutes),
    ...form.players.map(player),
    Object.assign(roster, { id: "roster" }),
  ];
  return {
    layout: "page",
    main: [make("div", "form", ...fields)],
    message: { text: words.new_match, advice: words.names },
    actions: [back(), button("play start", words.start, start)],
  };
}

export async function openStart() {
  const form = await act({ do: "form" });
  if (form) open(() => startPage(form));
}
