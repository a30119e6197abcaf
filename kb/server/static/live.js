// On every served page: refreshes it in place, shows what is broken, and works its buttons.

import { folds } from "/assets/kb/js/site.js";
import { act } from "./actions.js";
import "./clicks.js";
import { button, counted, fill, h, located } from "./dom.js";
import { shelved } from "./drafts.js";
import { follow, state } from "./server.js";
import { verdicts } from "./verdicts.js";

const editing = document.getElementById("kb-editor")?.dataset.record;
let shown = state.version;

async function refresh() {
  const version = state.version;
  if (editing || version === shown) return;
  const html = await fetch(location.href).then((response) => response.text(), () => null);
  if (html === null || version !== state.version) return;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const [before, after] = [document, fresh].map((page) => page.getElementById("kb-page"));
  if (!before || !after || themeOf(fresh) !== theme) return location.reload();

  const opened = new Map(folds(before).map(([key, fold]) => [key, fold.open]));
  for (const [key, fold] of folds(after)) fold.open = opened.get(key) ?? fold.open;
  const { scrollX, scrollY } = window;
  const focused = before.contains(document.activeElement) && document.activeElement.id;
  before.replaceWith(after);
  for (const navigation of [".md-tabs__list", ".md-nav--primary", ".md-sidebar--secondary .md-nav"]) {
    const [old, now] = [document, fresh].map((page) => page.querySelector(navigation));
    if (old && now && old.textContent !== now.textContent) old.replaceWith(now);
  }
  document.title = fresh.title;
  document.dispatchEvent(new Event("kb:refresh"));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  window.scrollTo({ left: scrollX, top: scrollY, behavior: "instant" });
  shown = version;
}

// What lies outside #kb-page changes only with the site's settings, styles or scripts.
const themeOf = (page) => JSON.parse(page.querySelector("meta[name=kb-state]")?.content ?? "{}").theme;
const theme = state.theme;

const overlay = h("div", { id: "kb-errors", role: "alert" });

function showErrors() {
  // The editor shows its own record's errors, and should not be covered by other records'.
  const errors = state.errors.filter((error) => !editing || !error.record);
  if (!errors.length) return fill(overlay);
  const unlisted = editing ? 0 : state.error_count - state.errors.length;
  const items = errors.map((error) =>
    h("li", {},
      error.file && h("code", {}, located(error)), ` ${error.message} `,
      error.record && h("a", { href: `/_kb/edit/${encodeURIComponent(error.record)}/` }, "Fix it")));
  fill(overlay, h("section", { class: "kbe-panel kbe-bad", tabindex: 0, "aria-label": "Errors" },
    h("header", {},
      h("strong", {}, counted(errors.length + unlisted, "error")),
      button("Hide", () => fill(overlay), { look: "kbe-quiet" })),
    h("ul", {}, items),
    unlisted > 0 && h("p", {}, `And ${unlisted} more; kb lint lists them all.`),
    h("p", { class: "kbe-hint" }, "Pages show the last good version of a file that cannot be read.")));
}

const offline = h("div", { role: "status" });

function showConnection() {
  const words = "kb serve has stopped. This page carries on when it is back.";
  fill(offline, !state.online && !editing && h("p", { class: "kbe-panel" }, words));
}

// A draft that a closed tab left would otherwise go unnoticed.
function showDraft() {
  const link = document.querySelector("a[data-kb-edit]");
  if (link) link.textContent = shelved(`draft:${link.dataset.kbEdit}`).length ? "Edit (unsaved draft)" : "Edit";
}

document.body.append(h("div", { class: "kbe kbe-corner md-typeset" }, overlay, verdicts, offline));
document.addEventListener("click", (event) => {
  const pressed = event.target.closest("button[data-kb-action]");
  if (pressed) act(pressed.dataset.kbAction, pressed.dataset.target);
});
document.addEventListener("kb:refresh", showDraft);
for (const name of ["storage", "pageshow"]) window.addEventListener(name, showDraft);
follow(["version", "online"], refresh);
follow(["errors", "error_count"], showErrors);
follow(["online"], showConnection);
