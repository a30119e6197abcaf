// What a page's buttons do. Each one that changes a record first shows what it would change.

import { ask, explained, labelled } from "./dialog.js";
import { fill, h, trusted } from "./dom.js";
import { Shelf } from "./drafts.js";
import { call, state } from "./server.js";
import { verify } from "./verdicts.js";

let waiting = false;

export async function act(action, target) {
  if (waiting) return;
  waiting = true;
  try {
    await ({ new: create, verify, apply }[action] ?? review)(target, action);
  } catch (error) {
    ask(`Cannot ${action} ${target}`, explained(error));
  }
  waiting = false;
}

async function review(address, action) {
  const verb = action[0].toUpperCase() + action.slice(1);
  const { html, seen } = await call(action, { address });
  ask(`${verb} ${address}`, trusted(html), { [verb]: () => call(action, { address, seen }) });
}

async function apply(address) {
  const { occurrences } = await call("occurrences", { address });
  if (occurrences.length < 2) return review(address, "apply");
  const boxes = occurrences.map(({ number }) => h("input", { type: "checkbox", value: number, checked: true, onchange: preview }));
  const rows = occurrences.map(({ key, before, quote, after }, at) =>
    h("label", {}, boxes[at], h("span", {}, h("code", {}, key), " ", before, h("mark", {}, quote), after)));
  const effect = h("div");
  let shown;
  let turns = 0;
  const dialog = ask(`Apply ${address}`, [
    h("fieldset", { class: "kbe-occurrences" }, h("legend", {}, `The quote stands in ${rows.length} places. Change these:`), rows),
    h("p", { class: "kbe-hint" }, "The correction stays open while its quote stands anywhere in its target."),
    effect,
  ], { Apply: () => call("apply", shown) });
  const agree = dialog.querySelector("[value=Apply]");

  async function preview() {
    const turn = ++turns;
    const only = boxes.filter((box) => box.checked).map((box) => Number(box.value));
    agree.disabled = true;
    const { html, seen, error } = await call("apply", { address, only }).catch((error) => ({ error }));
    if (turn !== turns) return;
    fill(effect, error ? explained(error) : trusted(html));
    shown = { address, only, seen };
    agree.disabled = Boolean(error);
  }
  await preview();
}

let unfiled;

function create(kind) {
  unfiled ??= new Shelf("new");
  const keep = () => (title.value ? unfiled.keep({ title: title.value, kind: kinds.value }) : unfiled.clear());
  const title = h("input", { type: "text", value: unfiled.value?.title, required: true, autofocus: true, oninput: keep });
  const chosen = kind || unfiled.value?.kind || "THEORY";
  const kinds = h("select", { onchange: keep }, state.kinds.map((each) => h("option", { selected: each === chosen }, each)));
  const content = [labelled("Title", title, "One line that says what it is about."), labelled("Kind", kinds)];
  ask("New record", content, {
    async Create() {
      const { id } = await call("new", { kind: kinds.value, title: title.value });
      unfiled.clear();
      location.assign(`/_kb/edit/${encodeURIComponent(id)}/`);
    },
  });
  title.select();
}
