// Draws a phone's screen into five regions that keep their places.

import { byId, fill, make } from "./dom.js";
import { changePages, topPage } from "./history.js";
import { state } from "./state.js";

// The other end may have gone for good, and then no hand must stay on the phone.
function unreachable() {
  const { words, off } = state.view;
  const message = off ? { text: words.off, tone: "wait" } : { text: words.offline, advice: words.maybe_off, tone: "warn" };
  return { layout: "page", message };
}

// `pages` has what draws each kind of open page. That gives null once its page no longer applies.
export function drawInRegions(header, screen, pages = {}) {
  const current = () => {
    for (let page = topPage(); page; page = topPage()) {
      const drawn = pages[page.name]?.(page);
      if (drawn) return drawn;
      changePages(1);
    }
    return screen();
  };
  state.draw = () => {
    if (!state.view) return;
    const isCutOff = state.offline || state.view.off;
    const { layout, header: own, main = [], message = {}, reach = [], actions = [] } = isCutOff ? unreachable() : current();
    const { text = "", advice = "", tone = "plain" } = (!isCutOff && state.told) || message;
    document.body.dataset.layout = layout;
    fill(byId("header"), own ?? header());
    fill(byId("main"), main);
    byId("message").className = `${tone} ${text.length + advice.length > 60 ? "long" : ""}`;
    fill(byId("message"), [make("b", "", text), make("small", "", advice)]);
    fill(byId("reach"), reach);
    fill(byId("actions"), actions);
  };
}
