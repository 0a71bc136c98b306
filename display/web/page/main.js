// Chooses the screen of a phone at one table.

import { button, ignoreDoubleTaps, make } from "./dom.js";
import { edit } from "./editor.js";
import { handScreen, held } from "./hand.js";
import { act, follow, useToken } from "./link.js";
import { namePage, openStart, seatsScreen } from "./lobby.js";
import { openPast, openPicture, openSheet, openStandings } from "./records.js";
import { drawInRegions } from "./regions.js";
import { proposalScreen, scoringScreen, undoButton } from "./scoring.js";
import { open, state } from "./state.js";
import { kept } from "./storage.js";
import { header, table } from "./table.js";

function menuPage() {
  const { words, own, may_name, seat, has_scores } = state.view;
  const leave = async () => (await act({ do: "leave" })) && open(null);
  const entries = [
    button("sheet", words.sheet, () => openSheet(), has_scores),
    button("standings", words.standings, () => openStandings()),
    button("past", words.past, openPast),
    button("enter", words.enter, () => edit(held()), Boolean(own?.can.enter)),
    button("name", words.add, () => open(namePage), may_name),
    button("leave", words.leave, leave, seat !== undefined),
  ];
  const actions = [button("cancel", words.back, () => open(null))];
  return { layout: "page", main: [make("div", "menu", ...entries)], actions };
}

function betweenScreen() {
  const { words, scene, scoring, has_scores } = state.view;
  const actions = scoring.can_start && [
    has_scores && undoButton(),
    has_scores && button("hint picture", words.picture, () => openPicture()),
    button("play new", words.new_match, openStart),
  ];
  return { layout: "page", main: [table()], message: scene.prompt, actions: actions || [] };
}

function screen() {
  const { seat, own, scoring, score_only } = state.view;
  if (scoring?.proposal) return proposalScreen();
  const page = state.page?.();
  if (page) return page;
  state.page = null;
  if (seat === undefined) return seatsScreen();
  if (own) return handScreen();
  return score_only ? scoringScreen() : betweenScreen();
}

drawInRegions(() => [...header(), button("more", state.view.words.more, () => open(menuPage))], screen);
useToken(kept("token"));
ignoreDoubleTaps();
follow();
