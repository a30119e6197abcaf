// The search for objects, and a cell's derivation, which is cut from the page of its object.

import { element, load, on, placeOf, query, root, setQuery, whenAddressed } from "./site.js";
import { DENIAL, allowing, having, loadField, propertyOf, read, ruledOut, wordsOf } from "./traits.js";

const MOST_OFFERS = 30;
const link = (url, words, attributes = {}) => element("a", { href: new URL(url, root), ...attributes }, words);
const toObject = ({ address, title }) => link(`${encodeURI(address)}/`, title, { "data-ref": address });
const joined = (nodes, between) => nodes.flatMap((node, place) => (place ? [between, node] : [node]));

function toStatement(address) {
  const { page, anchor } = placeOf(address);
  return link(`${page}#${anchor}`, address, { "data-ref": address });
}

function example(field, literals, object) {
  const url = (literal) => encodeURI(`${object.address}/#${propertyOf(field, literal).address}`);
  const reasons = literals.map((literal) => link(url(literal), wordsOf(field, literal), { "data-trait": "" }));
  return element("li", {}, toObject(object), element("span", { class: "kb-quiet" }, "why ", ...joined(reasons, ", ")));
}

function answer(field, literals) {
  const found = having(field, literals);
  const because = found.length ? null : ruledOut(field, literals);
  if (because) {
    const listed = (lead, addresses) => (addresses.length ? [lead, ...joined(addresses.map(toStatement), ", ")] : []);
    const needs = [...new Set(because.flatMap((address) => field.needs[address] ?? []))];
    const doubted = because.filter((address) => field.doubted.includes(address));
    const grounds = [...listed(", by ", because), ...listed("; assuming ", needs), ...listed(". In doubt: ", doubted)];
    return [element("p", {}, element("strong", {}, "Impossible."), " Nothing has all of these", ...grounds, ".")];
  }
  const options = literals.map((each) => `--if '${each < 0 ? "not " : ""}${propertyOf(field, each).address}'`);
  const none = ["No object is known to have all of these. ", element("code", {}, `kb deduce ${options.join(" ")}`), " says whether one can."];
  const unsettled = allowing(field, literals).filter((object) => !found.includes(object)).map(toObject);
  return [
    element("p", {}, ...(found.length ? [element("strong", {}, `${found.length} ${found[1] ? "objects" : "object"}`)] : none)),
    element("ul", { class: "kb-lines" }, ...found.map((object) => example(field, literals, object))),
    ...(unsettled.length ? [element("p", { class: "kb-quiet" }, "Not settled for ", ...joined(unsettled, " · "))] : []),
  ];
}

/** The query with its last property completed in each way. */
function completions(field, typed) {
  const last = typed.split(",").at(-1).trimStart().replace(DENIAL, "");
  const titles = field.properties.map(({ title }) => title).filter((title) => title.toLowerCase().includes(last.toLowerCase()));
  return titles.slice(0, MOST_OFFERS).map((title) => typed.slice(0, typed.length - last.length) + title).filter((each) => each !== typed);
}

async function ask(form) {
  const status = form.querySelector("[role=status]");
  const field = await loadField().catch(() => status.replaceChildren("The table could not be loaded."));
  if (!field) return;
  const { literals, fault } = read(field, form.q.value);
  form.querySelector("datalist").replaceChildren(...completions(field, form.q.value).map((value) => element("option", { value })));
  status.replaceChildren(...(fault ? [element("p", {}, fault)] : literals.length ? answer(field, literals) : []));
}

on("input", ".kb-ask", (form) => {
  setQuery({ q: form.q.value });
  ask(form);
});
on("submit", ".kb-ask", (_, event) => event.preventDefault());
whenAddressed(() => {
  const form = document.querySelector(".kb-ask");
  if (!form) return;
  form.q.value = query("q");
  return form.q.value && ask(form);
});

async function showDerivation(cell) {
  const url = new URL(cell.pathname, cell.href);
  const page = await load(url.href, (html) => new DOMParser().parseFromString(html, "text/html"));
  const fold = page.getElementById(decodeURIComponent(cell.hash.slice(1)));
  const [name, trait, body] = [page.querySelector("#kb-page h1"), ...fold.querySelectorAll(".kb-fold-title, .kb-fold-body")].map((each) => each.cloneNode(true));
  for (const each of body.querySelectorAll("a")) each.href = new URL(each.getAttribute("href"), url);
  const close = element("button", { type: "button", class: "kb-button" }, "Close");
  const heading = element("h3", { id: "kb-derived" }, element("a", { href: cell.href }, ...name.childNodes), ": ", ...trait.childNodes);
  const dialog = element("dialog", { class: "kb-derived", "aria-labelledby": heading.id }, close, heading, body);
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.querySelector(".kb-derived")?.remove();
  document.getElementById("kb-page").append(dialog);
  dialog.showModal();
}

// In the capturing phase, so that Material's instant navigation does not follow the link first.
document.addEventListener("click", (event) => {
  const cell = event.target.closest?.(".kb-grid td a, a[data-trait]");
  if (!cell || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  showDerivation(cell).catch(() => location.assign(cell.href));
}, true);
