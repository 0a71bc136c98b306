// A form's fields, on any page. What is typed into them is kept as a draft.

import { field, make } from "./dom.js";
import { draftOf, keepDraft } from "./storage.js";

// As many as fill half a phone's width, in either language.
const NARROW_BYTES = 12;
const LONGEST_TEXT = 60;

function control({ name, kind, options }) {
  if (kind === "choice") {
    const element = make("select", "", ...options.map((label, at) => new Option(label, at)));
    element.classList.toggle("wide", options.some((label) => new Blob([label]).size > NARROW_BYTES));
    return element;
  }
  const element = Object.assign(make("input", kind), { autocomplete: "off" });
  if (options?.length) element.setAttribute("list", `options-${name}`);
  return Object.assign(element, kind === "flag" ? { type: "checkbox" } : { maxLength: LONGEST_TEXT });
}

const valueOf = (element) => (element.type === "checkbox" ? (element.checked ? "on" : "") : element.value);

// A draft returns only to a field that still asks the same question.
const keyOf = (scope, { name, label, kind, options }) => scope + JSON.stringify([name, label, kind === "choice" && options]);

function labelled(scope, each) {
  const [element, key] = [control(each), keyOf(scope, each)];
  const value = draftOf(key) ?? each.value;
  Object.assign(element, { id: `field-${each.name}`, name: each.name }, each.kind === "flag" ? { checked: Boolean(value) } : { value });
  element.oninput = () => keepDraft(key, valueOf(element));
  const label = field(each.label, element);
  if (each.kind === "text" && each.options.length) {
    label.append(Object.assign(make("datalist", "", ...each.options.map((text) => new Option(text))), { id: `options-${each.name}` }));
  }
  return label;
}

// `scope` begins the keys of the drafts. Enter in a field calls `submit`, unless it ends a Chinese word.
export function fieldsForm(fields, scope, submit) {
  const form = make("form", "fields", ...fields.map((each) => labelled(scope, each)));
  form.dataset.scope = scope;
  form.onsubmit = (event) => event.preventDefault();
  form.addEventListener("keydown", (event) => {
    // Safari ends the composition before it reports the key, which it gives this code.
    const isComposing = event.isComposing || event.keyCode === 229;
    if (event.key === "Enter" && !isComposing && event.target.matches("input")) submit();
  });
  return form;
}

export const hasDraft = (fields, scope) => fields.some((each) => draftOf(keyOf(scope, each)) !== undefined);
export const typedValues = () => Object.fromEntries([...document.querySelectorAll(".fields [name]")].map((each) => [each.name, valueOf(each)]));
