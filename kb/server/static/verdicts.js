// The progress and the verdicts of the run that this tab started. They follow the tab from page to page,
// until a change to the project outdates them.

import { button, fill, h, trusted } from "./dom.js";
import { call, follow, server, state } from "./server.js";

export const verdicts = h("div", { id: "kb-verdicts", role: "status" });

export async function verify(address) {
  const { run } = await call("verify", { address });
  sessionStorage.setItem("kb-run", run);
  server.dispatchEvent(new Event("started"));
}

const bar = h("progress", { "aria-label": "Checks run" });
const stop = button("Stop", () => call("stop", {}), { look: "kbe-quiet" });
const close = button("Close", () => { sessionStorage.removeItem("kb-run"); show(); }, { look: "kbe-quiet" });
const title = h("strong");
const running = h("section", { class: "kbe-panel" }, h("header", {}, title, stop), bar);

function show() {
  const { run } = state;
  if (!run || run.outdated || run.id !== sessionStorage.getItem("kb-run")) return fill(verdicts);
  if (run.html) {
    const header = h("header", {}, h("strong", {}, run.summary), close);
    const panel = { class: "kbe-panel", tabindex: 0, "aria-label": "Verdicts" };
    return fill(verdicts, h("section", panel, header, trusted(run.html)));
  }
  title.textContent = run.total ? `Verifying: ${run.done} of ${run.total} checks` : "Verifying…";
  if (run.total) Object.assign(bar, { max: run.total, value: run.done });
  else bar.removeAttribute("value");
  if (!running.isConnected) fill(verdicts, running);
}

server.addEventListener("started", show);
follow(["run"], show);
