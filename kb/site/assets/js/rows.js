// Filters the rows of a record's overview, by words and by status.

import { on, query, setQuery, whenAddressed } from "./site.js";

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (row) => folded([...row.querySelectorAll(".kb-fold-title, .kb-text")].map((each) => each.textContent).join(" "));
const shownRows = () => [...document.querySelectorAll(".kb-folds > .kb-fold:not(.kb-left-out)")];

function filter() {
  const form = document.querySelector(".kb-row-filter");
  if (!form) return;
  const [words, status] = [folded(query("q")).split(/\s+/).filter(Boolean), query("status")];
  // A status that nothing has must give no rows, not all of them.
  if (![...form.status.options].some((option) => option.value === status)) form.status.add(new Option(status));
  form.status.value = status;
  if (form.q.value !== query("q")) form.q.value = query("q");
  let total = 0;
  for (const group of document.querySelectorAll(".kb-folds")) {
    const rows = [...group.querySelectorAll(":scope > .kb-fold")];
    const matches = (row) => (!status || row.dataset.status.split(",").includes(status)) && words.every((word) => wordsOf(row).includes(word));
    const count = rows.filter((row) => !row.classList.toggle("kb-left-out", !matches(row))).length;
    group.classList.toggle("kb-left-out", !count);
    group.querySelector(".kb-count").textContent = count < rows.length ? `${count} of ${rows.length}` : count;
    total += rows.length;
  }
  form.querySelector("output").value = status || words.length ? `${shownRows().length} of ${total} statements` : "";
  nameTheButton();
}

const areOpen = () => shownRows().length > 0 && shownRows().every((row) => row.open);

function nameTheButton() {
  const button = document.querySelector("[data-unfold]");
  if (button) button.textContent = areOpen() ? "Close all" : "Open all";
}

whenAddressed(filter);
on("input", ".kb-row-filter", (form) => {
  setQuery({ q: form.q.value, status: form.status.value });
  filter();
});
on("submit", ".kb-row-filter", (form, event) => event.preventDefault());
on("click", "[data-unfold]", () => {
  const opening = !areOpen();
  for (const row of shownRows()) row.open = opening;
});

// Opening all of them toggles each.
let naming = 0;
document.addEventListener("toggle", () => {
  cancelAnimationFrame(naming);
  naming = requestAnimationFrame(nameTheButton);
}, true);
