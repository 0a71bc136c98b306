// The hall's four pages have one entrance, and the address says which is meant.

import { ignoreDoubleTaps, make } from "./dom.js";
import { follow, lookAt } from "./link.js";

const PAGES = { "/": "player", "/t": "slip", "/screen": "screen", "/desk": "desk" };
const page = PAGES[location.pathname];

document.documentElement.dataset.page = page;
document.head.append(Object.assign(make("link", ""), { rel: "stylesheet", href: "/hall.css" }));
// Scanning the next round's slip changes only what follows the #.
addEventListener("hashchange", () => location.reload());
lookAt({ page });
ignoreDoubleTaps();
import(`./${page}.js`).then(follow);
