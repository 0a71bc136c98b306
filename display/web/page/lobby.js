// Before the cards: watching, and taking a seat.

import { button, make } from "./dom.js";
import { act, useToken } from "./link.js";
import { openForm } from "./menus.js";
import { state } from "./state.js";
import { keep } from "./storage.js";
import { table } from "./table.js";

async function sit(seat) {
  const answer = await act({ do: "sit", seat });
  if (!answer) return;
  keep("token", answer.token);
  useToken(answer.token);
}

export function seatsScreen() {
  const { words, code, free_seats, scene, may_name } = state.view;
  if (code) return { layout: "page", main: [make("p", "code", code)], message: { text: words.confirm } };
  const name = may_name && button("name", words.add, () => openForm("name"));
  if (!free_seats.length) {
    const message = { ...scene.prompt, advice: words.spectating };
    return { layout: "page", main: [table()], message, actions: [name] };
  }
  const seat = (label, number) =>
    button(`seat team${number % 2}`, make("b", "", label), () => sit(number), free_seats.includes(number));
  return {
    layout: "form pairs",
    main: [table()],
    message: { text: words.take_seat },
    reach: state.view.seat_names.map(seat),
    actions: [name],
  };
}
