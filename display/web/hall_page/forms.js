// The organiser's forms, the entry list's upload, and printing.

import { button, fill, grid, make } from "./dom.js";
import { fieldsForm, hasDraft, typedValues } from "./fields.js";
import { changePages, closePage, pageCount, topPage } from "./history.js";
import { act, post } from "./link.js";
import { state, tell } from "./state.js";
import { dropDrafts } from "./storage.js";
import { look } from "./tabs.js";

const LARGEST_LIST = 10_000_000;

const dialog = make("dialog", "");
const fault = make("p", "warning");
const printouts = make("div", "printouts");
const chooser = Object.assign(make("input", ""), { id: "list", type: "file", hidden: true });

// The open page that the dialog shows.
let shown;

// Escape goes back as the browser's Back does, and so keeps what was typed.
dialog.onclose = () => shown && !dialog.open && closePage();

document.body.append(dialog, printouts, chooser);
// The browser's own Print then gives the page again.
addEventListener("afterprint", () => printouts.replaceChildren());

const scopeOf = ({ event, name, about }) => `field ${event} ${name} ${about} `;

function show(page) {
  const { form, name, about, event } = page.answer;
  const scope = scopeOf(page.answer);
  const run = (action) => send({ do: "form", name, about, event, stamp: form.stamp, action, values: typedValues() });
  const fields = fieldsForm(form.fields, scope, () => run(form.actions[0].name));
  const control = (each) => button(`${each.submits ? "play" : ""} do-${each.name}`, each.label, () => run(each.name));
  const cancel = button("cancel", state.view.words.cancel, () => {
    dropDrafts(scope);
    changePages(pageCount());
    tell("");
  });
  const content = make("div", "scrolls", ...form.lines.map((line) => make("p", "", line)), fields, form.grid.length > 0 && grid(form.grid));
  dialog.replaceChildren(make("h1", "", form.title), content, fault, make("div", "buttons", ...form.actions.map(control), cancel));
  // The other buttons would drop what has been filled in.
  fields.oninput = () => dialog.querySelectorAll("button:not(.play, .cancel)").forEach((each) => (each.disabled = true));
  if (hasDraft(form.fields, scope)) fields.oninput();
  if (!dialog.open) dialog.showModal();
}

function printout({ title, grid: rows, code, note }) {
  const image = code && Object.assign(make("img", ""), { src: code, alt: "" });
  const sheet = grid(rows);
  // A printer repeats it on each page.
  sheet.firstChild.createTHead().append(sheet.querySelector("tr"));
  return make("section", code ? "slip" : "", make("h1", "", title), sheet, image, note && make("p", "", note));
}

async function take(answer) {
  if (!answer) return;
  if (answer.form) changePages(Number(Boolean(answer.stale)), { name: "form", answer });
  else changePages(pageCount());
  tell(answer.stale || "", "warn", true);
  if (answer.file) Object.assign(make("a", ""), answer.file).click();
  if (!answer.printouts) return;
  fill(printouts, answer.printouts.map(printout));
  await Promise.all([...printouts.querySelectorAll("img")].map((each) => each.decode()));
  print();
}

export async function send(ask) {
  const answer = await act(ask);
  const isDone = answer && !answer.form && ask.do === "form";
  if (isDone) dropDrafts(scopeOf(ask));
  if (isDone && ask.name === "draw") look({ tab: "round", round: "" });
  if (isDone && ask.name === "new") look({ event: "", tab: "", round: "" });
  await take(answer);
}

export const upload = () => chooser.click();

chooser.onchange = async () => {
  const [file] = chooser.files;
  if (file) await take(file.size > LARGEST_LIST ? tell(state.view.words.too_large) : await post(`/list?event=${state.view.event}`, file));
  // A row's fault must stay in view while the list is being mended.
  if (state.told) tell(state.told.text, "warn", true);
  chooser.value = "";
};

// Shows the form that is open, with any fault, and says whether there is one.
export function drawForm() {
  if (shown !== topPage()) {
    shown = topPage();
    if (shown) show(shown);
    else dialog.close();
  }
  fault.textContent = state.told?.text || (state.offline ? state.view.words.offline : "");
  return dialog.open;
}
