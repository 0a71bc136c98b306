// The hall's big screen. It turns its own pages.

import { heading } from "./clock.js";
import { byId, fill, grid, make } from "./dom.js";
import { state } from "./state.js";

const ROWS = 10;
// Long names are wrapped, and then the type is made smaller by these steps. None is ever cut.
const SIZES = [100, 90, 80, 70, 60, 50, 40];
const PAGE_MS = 8000;

let turned = 0;

function pagesOf({ title, grid: [names, ...rows] }) {
  const count = Math.ceil(rows.length / ROWS) || 1;
  return Array.from({ length: count }, (_, at) => ({
    title: count > 1 ? `${title} · ${at + 1}/${count}` : title,
    rows: [names, ...rows.slice(at * ROWS, (at + 1) * ROWS)],
  }));
}

function fit(box) {
  for (const size of SIZES) {
    box.style.fontSize = `${size}%`;
    if (box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth) return;
  }
}

state.draw = () => {
  if (!state.view) return;
  const { sections, warning, code, url, words } = state.view;
  const pages = sections.flatMap(pagesOf);
  const page = pages[turned % pages.length];
  const image = Object.assign(make("img", ""), { src: code, alt: "" });
  const fault = make("p", "warning", state.offline ? words.offline : warning);
  const aside = make("aside", "", make("h2", "", page?.title), fault, image, make("p", "", words.scan), make("small", "", url));
  fill(byId("header"), heading());
  fill(byId("main"), [page ? grid(page.rows) : make("div", ""), aside]);
  fit(byId("main").firstChild);
};

addEventListener("resize", () => state.draw());

setInterval(() => {
  turned += 1;
  state.draw();
}, PAGE_MS);
