// Draws a phone's screen into five regions that keep their places.

import { byId, fill, make } from "./dom.js";
import { state } from "./state.js";

export function drawInRegions(header, screen) {
  state.draw = () => {
    if (!state.view) return;
    // The other end may have gone for good, and then no hand must stay on the phone.
    const offline = { layout: "page", message: { text: state.view.words.offline, tone: "warn" } };
    const { layout, main = [], message = {}, reach = [], actions = [] } = state.offline ? offline : screen();
    const { text = "", advice = "", tone = "plain" } = (!state.offline && state.told) || message;
    document.body.dataset.layout = layout;
    fill(byId("header"), header());
    fill(byId("main"), main);
    byId("message").className = `${tone} ${text.length + advice.length > 60 ? "long" : ""}`;
    fill(byId("message"), [make("b", "", text), make("small", "", advice)]);
    fill(byId("reach"), reach);
    fill(byId("actions"), actions);
  };
}
