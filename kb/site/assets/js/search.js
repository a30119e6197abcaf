// The search box: `/` or Ctrl-K opens it, the arrows choose, and Enter goes.

import { find } from "./queries.js";
import { element, root } from "./site.js";

const PAUSE = 120;
const FIRST = 10;
const FURTHER = 40;
const SEARCHING = "Searching…";
const input = element("input", {
  type: "text",
  role: "combobox",
  placeholder: "A name, an address, words, or mu for μ",
  autocomplete: "off",
  "aria-label": "Search",
  "aria-controls": "kb-found",
  "aria-expanded": false,
});
const list = element("div", { id: "kb-found", role: "listbox", "aria-label": "Results", hidden: "" });
const status = element("p", { role: "status", class: "kb-quiet" });
const more = element("button", { type: "button", hidden: "" }, "Show more");
const close = element("button", { type: "button" }, "Close");
const foot = element("div", { class: "kb-search-foot" }, status, more, close);
const dialog = element("dialog", { class: "kb-search", "aria-label": "Search" }, input, list, foot);
const NOTHING = { hits: [], whole: true };
let answer = NOTHING;
let chosen = 0;
let asked = 0;
let answered = Promise.resolve();

function option({ url, address, title, excerpt }, place) {
  return element(
    "a",
    { id: `kb-found-${place}`, role: "option", tabindex: -1, href: new URL(url, root) },
    element("strong", {}, title || address),
    element("span", { class: "kb-name" }, title ? address : ""),
    element("p", {}, ...excerpt.map((text, n) => (n % 2 ? element("mark", {}, text) : text))),
  );
}

function choose(place) {
  const options = [...list.children];
  chosen = options.length ? (place + options.length) % options.length : 0;
  options.forEach((each, other) => each.setAttribute("aria-selected", other === chosen));
  input.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  options[chosen]?.scrollIntoView({ block: "nearest" });
}

function tally(shown, total) {
  if (!total) return "Nothing found.";
  return `${shown < total ? `${shown} of ` : ""}${total.toLocaleString("en")} ${total === 1 ? "hit" : "hits"}`;
}

function show(rows, words) {
  list.replaceChildren(...rows.map(option));
  list.hidden = !rows.length;
  more.hidden = rows.length >= answer.hits.length;
  input.setAttribute("aria-expanded", rows.length > 0);
  status.textContent = words;
  choose(0);
}

/** Shows the first hits of an answer, unless another query has been typed by the time they have come. */
async function present(found, count, turn) {
  const rows = await Promise.all(found.hits.slice(0, count).map((hit) => hit()));
  if (turn !== asked) return;
  answer = found;
  show(rows, found.whole ? tally(rows.length, found.hits.length) : SEARCHING);
}

function clear(words) {
  answer = NOTHING;
  show([], words);
}

const fail = (turn) => turn === asked && clear("The search index could not be loaded.");

async function search(query, turn, ready) {
  if (!query) return clear("");
  status.textContent = SEARCHING;
  more.hidden = true;
  await new Promise((resume) => setTimeout(resume, PAUSE));
  if (turn !== asked) return;
  for await (const found of find(query)) {
    if (turn !== asked) return;
    await present(found, FIRST, turn);
    ready();
  }
}

async function showMore() {
  const [shown, turn] = [list.children.length, asked];
  input.focus();
  await present(answer, shown + FURTHER, turn).catch(() => fail(turn));
  if (turn === asked) choose(shown);
}

function open() {
  if (!dialog.open) dialog.showModal();
  input.select();
}

input.addEventListener("input", () => {
  const turn = ++asked;
  answered = new Promise((ready) => {
    search(input.value.trim(), turn, ready)
      .catch(() => fail(turn))
      .finally(ready);
  });
});

input.addEventListener("keydown", async (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    if (chosen + step === list.children.length && !more.hidden) showMore();
    else choose(chosen + step);
  } else if (event.key === "Enter") {
    await answered;
    list.children[chosen]?.click();
  }
});

more.addEventListener("click", showMore);

dialog.addEventListener("click", (event) => {
  if ([dialog, close].includes(event.target) || event.target.closest("a")) dialog.close();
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
