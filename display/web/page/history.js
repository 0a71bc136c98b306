// The pages that are open over a screen. They are kept in the browser's history, so Back and a reload both work.

import { tell } from "./state.js";

// Each is plain data, with the `name` of what draws it.
let pages = history.state?.pages ?? [];
// The browser is on its way back to the pages that are left.
let travelling = false;

export const topPage = () => pages[pages.length - 1];
export const pageCount = () => pages.length;

function record() {
  const recorded = history.state?.pages?.length ?? 0;
  if (travelling) return;
  travelling = recorded > pages.length;
  if (travelling) return history.go(pages.length - recorded);
  history.replaceState({ pages: pages.slice(0, recorded) }, "");
  for (let count = recorded + 1; count <= pages.length; count += 1) history.pushState({ pages: pages.slice(0, count) }, "");
}

// Closes so many pages, and opens these in their place. It draws nothing.
export function changePages(closed, ...opened) {
  pages = [...pages.slice(0, Math.max(pages.length - closed, 0)), ...opened];
  record();
}

export function openPage(page) {
  changePages(0, page);
  tell("");
}

export function closePage() {
  changePages(1);
  tell("");
}

addEventListener("popstate", (event) => {
  if (travelling) {
    travelling = false;
    return record();
  }
  pages = event.state?.pages ?? [];
  tell("");
});
