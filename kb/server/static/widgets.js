// One control for each kind of field that holds a value.

import { labelled } from "./dialog.js";
import { h } from "./dom.js";
import { pickMany, pickOne } from "./picker.js";

export function widget(field, value, set, suggest) {
  const control = CONTROLS[field.widget](field, value, set);
  const element = labelled(field.label, control, field.hint);
  element.classList.add(`kbe-${field.widget}`);
  if (field.widget === "flag") element.prepend(control);
  const pick = { pick: pickOne, picks: pickMany }[field.widget];
  if (pick) element.firstChild.after(pick(control, value, (words) => suggest(field.choices, words), set));
  return element;
}

// The caret stays where it was, as the author may be about to type there.
export function replace(old, now) {
  const focused = old.contains(document.activeElement) && document.activeElement;
  old.replaceWith(now);
  if (!focused) return;
  const control = now.querySelector("input, textarea, select");
  const [start, end] = [focused.selectionStart, focused.selectionEnd].map((at) => (at === focused.value.length ? control.value.length : at));
  control.focus({ preventScroll: true });
  control.setSelectionRange?.(start, end);
}

function text(field, value = "", set, isLong = false) {
  // An <input> would drop the line breaks.
  const tall = isLong || field.widget === "prose" || value.includes("\n");
  const control = h(tall ? "textarea" : "input", {
    type: !tall && "text",
    placeholder: field.example && `e.g. ${field.example}`,
    spellcheck: String(field.widget !== "code"),
    autocapitalize: field.widget === "code" && "off",
    oninput: () => set(control.value),
  });
  control.value = value;
  return control;
}

// A list, one item to a line. An item that was not edited keeps its own line breaks.
function lines(field, values = [], set) {
  const flat = (value) => value.trim().replace(/\s*\n\s*/g, " ");
  const written = new Map(values.map((value) => [flat(value), value]));
  const change = (typed) => set(typed.split("\n").map(flat).filter(Boolean).map((line) => written.get(line) ?? line));
  return text({ ...field, widget: "code" }, values.map(flat).join("\n"), change, true);
}

function choice(field, value = "", set) {
  const known = field.choices.find((each) => each === value.toLowerCase()) ?? value;
  const values = new Set([...(field.example ? [] : [""]), ...field.choices, known || field.example]);
  const control = h("select", { onchange: () => set(control.value) }, [...values].map((each) => h("option", {}, each)));
  control.value = known || field.example;
  return control;
}

function flag(field, value = "", set) {
  const checked = /^(true|yes|on|y|t|1)$/i.test(value);
  return h("input", { type: "checkbox", checked, onchange: (event) => set(event.target.checked ? "true" : "") });
}

function picker(field) {
  const placeholder = field.example ? `e.g. ${field.example}` : field.choices.length ? "Type or choose…" : "";
  return h("input", { type: "text", placeholder, spellcheck: "false", autocapitalize: "off" });
}

const CONTROLS = { line: text, prose: text, code: text, lines, choice, flag, pick: picker, picks: picker };
