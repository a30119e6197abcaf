// The search box: `/` or Ctrl-K opens it, the arrows choose, and Enter goes.

import { find } from "./queries.js";
import { element, root } from "./site.js";

const PAUSE = 120;
const input = element("input", {
  type: "text",
  role: "combobox",
  placeholder: "Words, a symbol such as mu, or an address",
  autocomplete: "off",
  "aria-label": "Search",
  "aria-controls": "kb-found",
  "aria-expanded": false,
});
const list = element("div", { id: "kb-found", role: "listbox", "aria-label": "Results", hidden: "" });
const status = element("p", { role: "status", class: "kb-quiet" });
const dialog = element("dialog", { class: "kb-search", "aria-label": "Search" }, input, list, status);
let chosen = 0;
let answered = Promise.resolve();

/** Pagefind escapes only `<` and `>`, and wraps each match in `mark`. */
function excerptOf(html) {
  const texts = html.split(/<\/?mark>/).map((text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">"));
  return element("p", {}, ...texts.map((text, place) => (place % 2 ? element("mark", {}, text) : text)));
}

function option({ url, address, title, excerpt }, place) {
  return element(
    "a",
    { id: `kb-found-${place}`, role: "option", href: new URL(url, root) },
    element("strong", {}, title),
    element("span", { class: "kb-name" }, address === title ? "" : address),
    excerptOf(excerpt),
  );
}

function choose(place) {
  const options = [...list.children];
  chosen = options.length ? (place + options.length) % options.length : 0;
  options.forEach((each, other) => each.setAttribute("aria-selected", other === chosen));
  input.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  options[chosen]?.scrollIntoView({ block: "nearest" });
}

function show(entries, words) {
  list.replaceChildren(...entries.map(option));
  list.hidden = !entries.length;
  input.setAttribute("aria-expanded", entries.length > 0);
  status.textContent = words;
  choose(0);
}

async function search(query, ready) {
  const superseded = () => query !== input.value.trim();
  if (!query) return show([], "");
  status.textContent = "Searching…";
  await new Promise((resume) => setTimeout(resume, PAUSE));
  if (superseded()) return;
  for await (const entries of find(query)) {
    if (superseded()) return;
    show(entries, entries.length ? "↑ ↓ to choose, Enter to open, Esc to close" : "Nothing found.");
    ready();
  }
}

function open() {
  if (!dialog.open) dialog.showModal();
  input.select();
}

input.addEventListener("input", () => {
  answered = new Promise((ready) => {
    search(input.value.trim(), ready)
      .catch(() => show([], "The search index could not be loaded."))
      .finally(ready);
  });
});

input.addEventListener("keydown", async (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    choose(chosen + step);
  } else if (event.key === "Enter") {
    await answered;
    list.children[chosen]?.click();
  }
});

dialog.addEventListener("click", (event) => {
  if (event.target === dialog || event.target.closest("a")) dialog.close();
});

function onKey(event) {
  // The box can keep the focus for a moment after it has closed.
  const typing = event.target === input ? dialog.open : event.target.closest("input, textarea, select, [contenteditable]");
  const command = event.ctrlKey || event.metaKey;
  if (command ? event.key === "k" : event.key === "/" && !typing) {
    event.preventDefault();
    open();
  }
}

// A site that has Material's own search keeps it.
if (!document.querySelector(".md-search")) {
  const hint = element("kbd", { "aria-hidden": true }, "/");
  const button = element("button", { type: "button", class: "kb-search-button" }, "Search", hint);
  button.addEventListener("click", open);
  document.querySelector(".md-header__inner")?.append(button);
  document.body.append(dialog);
  document.addEventListener("keydown", onKey);
}
