// Chooses the screen of a phone at one table.

import { button, ignoreDoubleTaps, make } from "./dom.js";
import { editorScreen } from "./editor.js";
import { handScreen } from "./hand.js";
import { closePage } from "./history.js";
import { follow, useToken } from "./link.js";
import { seatsScreen } from "./lobby.js";
import { formScreen, openForm, openFormScreen } from "./menus.js";
import { drawInRegions } from "./regions.js";
import { state } from "./state.js";
import { kept } from "./storage.js";
import { header, scoreboard, table } from "./table.js";

// A plain address, which every browser can save or share by a long press.
function pictureScreen({ address }) {
  const { words, forms_version } = state.view;
  const src = `${address}&v=${forms_version}`;
  const image = Object.assign(make("img", ""), { src, alt: words.picture });
  const save = Object.assign(make("a", "button play", words.save), { href: src, download: "result.png" });
  return { layout: "page", main: [image], message: { text: words.hold }, actions: [button("cancel", words.back, closePage), save] };
}

function downloadScreen({ address }) {
  const { words } = state.view;
  const save = Object.assign(make("a", "button play", words.save), { href: address, download: "deal.html" });
  return { layout: "page", main: [make("div", "panel", make("p", "", words.page))], actions: [button("cancel", words.back, closePage), save] };
}

function screen() {
  const { seat, own, form, scene } = state.view;
  if (seat === undefined) return seatsScreen();
  if (form) return formScreen(form, scoreboard());
  return own ? handScreen() : { layout: "page", main: [table()], message: scene.prompt };
}

const pages = { form: (page) => openFormScreen(page, scoreboard()), editor: editorScreen, picture: pictureScreen, download: downloadScreen };

drawInRegions(() => [...header(), button("more", state.view.words.more, () => openForm("menu"))], screen, pages);
useToken(kept("token"));
ignoreDoubleTaps();
follow();
