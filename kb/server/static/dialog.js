// A modal question. Its first choice is the one that Enter takes.

import { button, fill, h, located, newId } from "./dom.js";

// `choices` maps each button's label to what it does. One that throws leaves the dialog open, with the reason.
export function ask(title, content, choices = {}) {
  const heading = h("h2", { id: newId() }, title);
  const refusal = h("div", { role: "alert" });
  const buttons = Object.keys(choices).map((label, at) =>
    h("button", { class: `kbe-button ${at ? "" : "kbe-primary"}`, value: label }, label));

  async function onsubmit(event) {
    event.preventDefault();
    if (buttons.some((each) => each.disabled)) return;
    for (const each of buttons) each.disabled = true;
    try {
      await choices[event.submitter.value]();
      dialog.close();
    } catch (error) {
      fill(refusal, explained(error));
    }
    for (const each of buttons) each.disabled = false;
  }

  const leave = button(buttons.length ? "Cancel" : "Close", () => dialog.close(), { look: "kbe-quiet" });
  const dialog = h("dialog",
    { class: "kbe kbe-dialog md-typeset", "aria-labelledby": heading.id, onclose: () => dialog.remove() },
    h("form", { onsubmit }, heading, content, refusal, h("footer", {}, buttons, leave)));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function explained(error) {
  const problems = (error.problems ?? []).map((p) => h("li", {}, h("code", {}, located(p)), ` ${p.message}`));
  return h("div", { class: "kbe-problem kbe-refusal" }, error.message, problems.length > 0 && h("ul", {}, problems));
}

export function labelled(label, control, hint) {
  control.id ||= newId();
  const help = hint && h("p", { class: "kbe-hint", id: newId() }, hint);
  if (help) control.setAttribute("aria-describedby", help.id);
  return h("div", { class: "kbe-field" }, h("label", { for: control.id }, label), control, help);
}
