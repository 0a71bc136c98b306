// The phones at a table that has only its slip. Deals are scored as at a table on its own.

import { heading } from "./clock.js";
import { button, make } from "./dom.js";
import { closePage, openPage, topPage } from "./history.js";
import { act, useToken } from "./link.js";
import { formScreen, openFormScreen } from "./menus.js";
import { drawInRegions } from "./regions.js";
import { state } from "./state.js";
import { keep, kept } from "./storage.js";
import { scoreboard } from "./table.js";

const slip = location.hash.slice(1);

// It tells this phone from the others at the table.
if (!kept("phone")) keep("phone", crypto.getRandomValues(new Uint32Array(2)).join(""));

const token = (side) => `${slip}.${side}.${kept("phone")}`;

function sit(side) {
  keep("slip", slip);
  keep("side", side);
  useToken(token(side));
  act({ do: "side" });
  if (topPage()) closePage();
}

function sidesScreen() {
  const { sides, words, moved } = state.view;
  if (!sides) return null;
  const choose = ([side, name], team) => button(`side team${team}`, name, () => sit(side));
  return {
    layout: "page",
    main: [make("div", "sides", ...sides.map(choose))],
    message: moved ? { text: moved, tone: "warn" } : { text: words.which_side },
    actions: [topPage() && button("cancel", words.back, closePage)],
  };
}

function screen() {
  const { notice, form } = state.view;
  if (notice) return { layout: "page", main: [make("div", "panel", make("h1", "", notice))] };
  return form ? formScreen(form, scoreboard()) : sidesScreen();
}

function header() {
  const change = () => topPage()?.name !== "sides" && openPage({ name: "sides" });
  return [...heading(), state.view.form && button("more", state.view.words.change_side, change)];
}

useToken(token(kept("slip") === slip ? kept("side") : ""));
drawInRegions(header, screen, { form: (page) => state.view.form && openFormScreen(page, scoreboard()), sides: sidesScreen });
