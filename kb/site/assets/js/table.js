// Filters and sorts every statement, fetching only the columns that it needs and the rows that it shows.

import { load, on, query, setQuery, whenAddressed } from "./site.js";

const SHARD = 10;
const FIRST_CODE = 48;
const STEP = 30;
let unfiltered = [];
let latest = 0;

const shown = () => Math.max(STEP, Number(query("rows")) || 0);

async function column(name) {
  const { values, rows } = await load(`data/columns/${name}.json`);
  return { values, ranks: Array.from(rows, (code) => code.codePointAt(0) - FIRST_CODE) };
}

/** What an item of the work list counts. */
async function restingOn(address) {
  const counted = await load(`data/resting/${encodeURIComponent(address.split("/")[0])}.json`);
  return Object.hasOwn(counted, address) ? [...counted[address]] : [];
}

async function matching(total, { sort, resting, ...filters }) {
  let rows = resting ? await restingOn(resting) : Array.from({ length: total }, (_, row) => row);
  for (const [name, word] of Object.entries(filters).filter(([, word]) => word)) {
    const { values, ranks } = await column(name);
    rows = rows.filter((row) => values[ranks[row]].includes(word));
  }
  if (sort === "-address") {
    rows.reverse();
  } else if (sort) {
    const { ranks } = await column(sort.replace("-", ""));
    const sign = sort.startsWith("-") ? -1 : 1;
    rows.sort((a, b) => sign * (ranks[a] - ranks[b]));
  }
  return rows;
}

async function rowHtml(row) {
  return (await load(`data/rows/${Math.floor(row / SHARD)}.json`))[row % SHARD];
}

async function update(form) {
  const turn = ++latest;
  const choices = Object.fromEntries(new FormData(form));
  const filtered = Object.values(choices).some(Boolean);
  const total = Number(form.dataset.total);
  const rows = filtered ? await matching(total, choices) : [];
  const html = await Promise.all(rows.slice(0, shown()).map(rowHtml));
  if (turn !== latest) return;
  const body = document.querySelector(".kb-claims tbody");
  if (filtered) body.innerHTML = html.join("");
  else body.replaceChildren(...unfiltered);
  form.parentElement.classList.toggle("kb-filtered", filtered);
  form.querySelector("output").value = filtered ? `${rows.length} of ${total} statements` : "";
  document.querySelector("[data-more]").hidden = rows.length <= shown();
}

function refresh(form) {
  return update(form).catch(() => (form.querySelector("output").value = "The table's data could not be loaded."));
}

whenAddressed(() => {
  const form = document.querySelector(".kb-filters");
  if (!form) return;
  if (!form.closest(".kb-filtered")) unfiltered = [...document.querySelector(".kb-claims tbody").children];
  for (const select of form.querySelectorAll("select")) {
    const word = query(select.name);
    // A filter that nothing matches must give no rows, not all of them.
    const offered = [...select.options].some((option) => option.value === word);
    if (!offered && select.name !== "sort") select.add(new Option(word, word));
    select.value = word;
  }
  form.resting.parentElement.hidden = !form.resting.value;
  return refresh(form);
});

on("change", ".kb-filters", (form) => {
  setQuery({ ...Object.fromEntries(new FormData(form)), rows: "" });
  refresh(form);
});

on("click", "[data-more]", () => {
  setQuery({ rows: shown() + STEP });
  refresh(document.querySelector(".kb-filters"));
});
