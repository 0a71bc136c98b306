// The hall's big screen. It turns its own pages.

import { heading } from "./clock.js";
import { byId, fill, grid, make } from "./dom.js";
import { state } from "./state.js";

const ROWS = 12;
const PAGE_MS = 8000;

let turned = 0;

function pagesOf({ title, grid: [names, ...rows] }) {
  const count = Math.ceil(rows.length / ROWS);
  return Array.from({ length: count }, (_, at) => ({
    title: count > 1 ? `${title} · ${at + 1}/${count}` : title,
    rows: [names, ...rows.slice(at * ROWS, (at + 1) * ROWS)],
  }));
}

state.draw = () => {
  if (!state.view) return;
  const { sections, code, url, words } = state.view;
  const pages = sections.flatMap(pagesOf);
  const page = pages[turned % pages.length];
  const image = Object.assign(make("img", ""), { src: code, alt: "" });
  const offline = state.offline && make("p", "warning", words.offline);
  const aside = make("aside", "", make("h2", "", page?.title), offline, image, make("p", "", words.scan), make("small", "", url));
  fill(byId("header"), heading());
  fill(byId("main"), [page ? grid(page.rows) : make("div", ""), aside]);
};

setInterval(() => {
  turned += 1;
  state.draw();
}, PAGE_MS);
