// The organiser's forms, the entry list's upload, and printing.

import { button, field, fill, grid, make, select } from "./dom.js";
import { act, lookAt, post } from "./link.js";
import { state, tell } from "./state.js";

const LARGEST_LIST = 10_000_000;
// As many as fill half a phone's width, in either language.
const NARROW_BYTES = 12;

const dialog = make("dialog", "");
const fault = make("p", "warning");
const papers = make("div", "papers");
const chooser = Object.assign(make("input", ""), { id: "list", type: "file", hidden: true });

let shownFields = [];

dialog.onclose = () => tell("");

document.body.append(dialog, papers, chooser);
// The browser's own Print then gives the page again.
addEventListener("afterprint", () => papers.replaceChildren());

function input({ name, kind, value, options }) {
  if (kind === "choice") {
    const element = Object.assign(select(`field-${name}`, options), { name });
    element.classList.toggle("wide", options.some((label) => new Blob([label]).size > NARROW_BYTES));
    return Object.assign(element, { value });
  }
  const own = kind === "flag" ? { type: "checkbox", checked: Boolean(value) } : { value, maxLength: 60 };
  return Object.assign(make("input", kind), { id: `field-${name}`, name, autocomplete: "off", ...own });
}

// Gives what has been changed in the open form to the fields of a newer one that still ask the same.
function withTyped(fields) {
  const typed = new FormData(dialog.querySelector("form"));
  const question = ({ name, label, options }) => JSON.stringify([name, label, options]);
  return fields.map((each) => {
    const before = shownFields.find((old) => question(old) === question(each));
    const value = typed.get(each.name) ?? "";
    return before && value !== before.value ? { ...each, value } : each;
  });
}

function show({ form: { title, stamp, lines, grid: rows, fields, actions }, name, about, event, stale }) {
  const filled = stale ? withTyped(fields) : fields;
  shownFields = fields;
  const form = make("form", "fields", ...filled.map((each) => field(each.label, input(each))));
  const run = (action) => send({ do: "form", name, about, event, stamp, action, values: Object.fromEntries(new FormData(form)) });
  const control = (each) => button(`${each.submits ? "play" : ""} do-${each.name}`, each.label, () => run(each.name));
  const cancel = button("cancel", state.view.words.cancel, () => dialog.close());
  // The other buttons would drop what has been filled in.
  form.oninput = () => dialog.querySelectorAll("button:not(.play, .cancel)").forEach((each) => (each.disabled = true));
  form.onsubmit = (event) => event.preventDefault();
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing && event.target.matches("input")) run(actions[0].name);
  });
  const content = make("div", "scrolls", ...lines.map((line) => make("p", "", line)), form, rows.length > 0 && grid(rows));
  dialog.replaceChildren(make("h1", "", title), content, fault, make("div", "buttons", ...actions.map(control), cancel));
  if (!dialog.open) dialog.showModal();
}

function paper({ title, grid: rows, code, note }) {
  const image = code && Object.assign(make("img", ""), { src: code, alt: "" });
  const sheet = grid(rows);
  // A printer repeats it on each page.
  sheet.firstChild.createTHead().append(sheet.querySelector("tr"));
  return make("section", code ? "slip" : "", make("h1", "", title), sheet, image, note && make("p", "", note));
}

async function take(answer) {
  if (!answer) return;
  if (answer.form) show(answer);
  else dialog.close();
  tell(answer.stale || "", "warn", true);
  if (answer.file) Object.assign(make("a", ""), answer.file).click();
  if (!answer.papers) return;
  fill(papers, answer.papers.map(paper));
  await Promise.all([...papers.querySelectorAll("img")].map((each) => each.decode()));
  print();
}

export async function send(ask) {
  const answer = await act(ask);
  const isDone = answer && !answer.form && ask.do === "form";
  if (isDone && ask.name === "draw") lookAt({ tab: "round", round: "" });
  if (isDone && ask.name === "new") lookAt({ event: "", tab: "", round: "" });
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

// Shows any fault in the open form, and says whether there is one open.
export function drawForm() {
  fault.textContent = state.told?.text || (state.offline ? state.view.words.offline : "");
  return dialog.open;
}
