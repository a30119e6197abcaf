// What a page's buttons do. Each one that changes a record first shows what it would change.

import { ask, explained, labelled } from "./dialog.js";
import { h, trusted } from "./dom.js";
import { call, state } from "./server.js";
import { verify } from "./verdicts.js";

export async function act(action, target) {
  try {
    if (action === "new") create(target);
    else if (action === "verify") await verify(target);
    else await review(action, target);
  } catch (error) {
    ask(`Cannot ${action} ${target}`, explained(error));
  }
}

async function review(action, address) {
  const verb = action[0].toUpperCase() + action.slice(1);
  const { html, seen } = await call(action, { address });
  ask(`${verb} ${address}`, trusted(html), { [verb]: () => call(action, { address, seen }) });
}

function create(kind) {
  const title = h("input", { type: "text", required: true, autofocus: true });
  const options = state.kinds.map((each) => h("option", { selected: each === (kind || "THEORY") }, each));
  const kinds = h("select", {}, options);
  const content = [labelled("Title", title, "One line that says what it is about."), labelled("Kind", kinds)];
  ask("New record", content, {
    async Create() {
      const { id } = await call("new", { kind: kinds.value, title: title.value });
      location.assign(`/_kb/edit/${encodeURIComponent(id)}/`);
    },
  });
}
