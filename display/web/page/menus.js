// Draws the table's menus and forms on a phone, and sends the taps. The server says what they offer.

import { button, fan, grid, make, tile } from "./dom.js";
import { fieldsForm, typedValues } from "./fields.js";
import { STEP_ORDER, badgesOf, chart, replayTable } from "./figures.js";
import { changePages, closePage, openPage, topPage } from "./history.js";
import { act } from "./link.js";
import { state, tell } from "./state.js";
import { draftOf, dropDrafts, keepDraft } from "./storage.js";

// So many choices fit the bar at the bottom. Labels up to so long stand four in a row.
const IN_THE_BAR = 3;
const SHORT_LABEL = 7;
const SHORT_BYTES = 9;

// Tells which address was last fetched, and for which state of the table.
let fetched = "";

// A tap is on its way. The page is marked, so that a slow answer dims the keys.
const isAsking = () => document.body.hasAttribute("aria-busy");
const setAsking = (is) => (is ? document.body.setAttribute("aria-busy", true) : document.body.removeAttribute("aria-busy"));
const shownForm = () => (topPage() ? topPage().form : state.view.form);
const freshness = (form) => `${form.at} ${state.view.forms_version} ${state.connections}`;

function say({ refused, said }) {
  tell(refused || said || "", refused ? "warn" : "wait");
}

// Puts the server's next form in place of `from`. `opener` names the tap that led to a new page.
function turn(from, { form }, opener) {
  const closed = from.depth - (form?.depth ?? 0);
  if (!form) return changePages(closed);
  fetched = freshness(form);
  if (closed > 0) changePages(closed);
  const page = { name: "form", form, opener: closed < 0 ? opener : topPage()?.opener };
  changePages(closed < 0 ? 0 : 1, page);
  // Back leaves a page half done. The same tap then opens it as it was.
  if (page.opener && !form.lasting) keepDraft(page.opener, form.at);
}

async function resumed(opener) {
  const at = draftOf(opener);
  const answer = at && (await act({ do: "form", at }));
  return answer?.form && !answer.refused ? answer : null;
}

async function choose(action) {
  const [form, page] = [shownForm(), topPage()];
  if (isAsking() || !form) return;
  setAsking(true);
  const opener = `opened ${form.at} ${action}`;
  const ask = { do: "form", at: form.at, stamp: form.stamp, action, values: typedValues() };
  const answer = (await resumed(opener)) || (await act(ask));
  setAsking(false);
  if (!answer || page !== topPage()) return;
  if (answer.screen) return openPage({ name: answer.screen, address: answer.address });
  const isOnward = (answer.form?.depth ?? 0) > form.depth;
  if (!answer.refused && !isOnward) dropDrafts(`field ${form.at}`);
  if (!answer.form) dropDrafts("opened ");
  else if (answer.form.depth < form.depth) dropDrafts(page.opener);
  turn(form, answer, opener);
  say(answer);
}

async function refresh(page) {
  fetched = freshness(page.form);
  const answer = await act({ do: "form", at: page.form.at });
  if (!answer || page !== topPage()) return;
  turn(page.form, answer);
  if (answer.refused) say(answer);
  else state.draw();
}

// Opens one of the pages that a phone can always ask for, such as "menu".
export async function openForm(name) {
  if (topPage()?.form?.key === name) return;
  const answer = await act({ do: name });
  if (!answer?.form) return;
  fetched = freshness(answer.form);
  openPage({ name: "form", form: answer.form });
}

function choice({ name, label, value }, classes = "") {
  const element = button(classes, make("b", "", label), () => choose(name));
  if (value) element.append(make("small", "", value));
  element.dataset.action = name;
  return element;
}

function classOf(form, { value }) {
  if (form.key === "place") return value ? "seat chosen" : "seat";
  return ["new_match", "rules", "number"].includes(form.key) ? "again" : "";
}

function details(form) {
  return [
    form.tiles.length > 0 && make("div", "tiles", ...form.tiles.map((each) => tile(...each))),
    form.chart && chart(form.chart),
    ...form.lines.map((line) => make("p", "", line)),
    ...form.cards.flatMap(([label, faces]) => [make("p", "", label), fan(faces)]),
    form.grid.length > 0 && grid(form.grid),
  ];
}

function bar(form, actions) {
  const back = form.actions.find((each) => each.name === form.back);
  const plainBack = form.depth > 0 && button("cancel", state.view.words.back, closePage);
  const isMain = (each) => each.submits || ["yes", "agree", "start", "new", "done"].includes(each.name);
  return [back ? choice(back, "cancel") : plainBack, ...actions.map((each) => choice(each, isMain(each) ? "play" : "other"))];
}

function replayScreen(form) {
  const { title, remark } = form.replay;
  const step = (name) => choice(form.actions.find((each) => each.name === name), name === "next" ? "play step" : "other step");
  const others = form.actions.filter((each) => !STEP_ORDER.includes(each.name));
  return {
    layout: "form replay",
    header: [...badgesOf(form.replay), ...others.map((each) => choice(each, "other"))],
    main: [replayTable(form.replay)],
    message: { text: title, advice: remark },
    actions: STEP_ORDER.map(step),
  };
}

// `backdrop` is shown where the form has only a few lines of its own, such as the levels behind a result.
export function formScreen(form, backdrop) {
  if (form.replay) return replayScreen(form);
  const offered = form.actions.filter((each) => each.name !== form.back);
  const answers = offered.filter((each) => !each.minor && !each.submits);
  const allInBar = offered.length + Boolean(form.depth) <= IN_THE_BAR && !answers.some((each) => each.value);
  const keys = allInBar ? [] : answers;
  const isShort = keys.length > 4 && keys.every(({ label, value }) => !value && label.length <= SHORT_LABEL && new Blob([label]).size <= SHORT_BYTES);
  const isList = keys.some((each) => each.value.length > 24 || each.value.includes("\n"));
  const submit = () => choose(shownForm().actions.find((each) => each.submits).name);
  const fields = form.fields.length > 0 && fieldsForm(form.fields, `field ${form.at}`, submit);
  const isOverTable = backdrop && ["place", "points", "banker"].includes(form.key);
  const about = make("div", "details", ...details(form));
  return {
    layout: `form ${isShort ? "keys" : isList ? "list" : "pairs"}`,
    main: [isOverTable ? make("div", "over", backdrop, about) : make("div", "panel", about, fields)],
    message: { text: form.title },
    reach: keys.map((each) => choice(each, classOf(form, each))),
    actions: bar(form, offered.filter((each) => !keys.includes(each))),
  };
}

export function openFormScreen(page, backdrop) {
  if (fetched !== freshness(page.form) && !isAsking()) refresh(page);
  return formScreen(page.form, backdrop);
}
