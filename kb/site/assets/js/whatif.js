// Marks what would fall. The answers are `kb impact`'s. A short one comes with the page.

import { element, load, on, placeOf, query, root, setQuery, whenAddressed } from "./site.js";

const WORDS = { dropped: "✗ Dropped", lost: "✗ Falls", kept: "! Still stands", discharging: "⊢ Its route discharges it" };
const SPARED = "⊢ Still stands: its route discharges the assumption";
let latest = 0;

/** Each affected address with its fate. */
function fatesOf(target, { lost, kept, discharging, conditions }) {
  const groups = { kept: Object.keys(kept), discharging, lost: [...lost, ...conditions], dropped: [target] };
  return new Map(Object.entries(groups).flatMap(([fate, addresses]) => addresses.map((address) => [address, fate])));
}

function mark(place, fate, price) {
  place.dataset.fate = fate;
  if (place.matches(".kb-node")) {
    const label = place.querySelector(".kb-node-status").cloneNode();
    label.setAttribute("class", "kb-fate");
    label.textContent = WORDS[fate];
    place.firstElementChild.append(label);
  } else if (place.matches("tr, th")) {
    (place.querySelector("th") ?? place).append(element("span", { class: "kb-fate" }, WORDS[fate]));
  } else {
    const words = fate === "discharging" ? SPARED : WORDS[fate];
    const label = element("span", { class: "kb-fate" }, price ? `${words}, ${price}` : words);
    (place.querySelector(":scope > summary") ?? place).prepend(label);
  }
}

const recordOf = (address) => address.split("/")[0];
const here = () => document.getElementById("kb-page").dataset.record;

function link(address, words = address) {
  const { page, anchor } = placeOf(address);
  const href = recordOf(address) === here() ? `#${anchor}` : new URL(`${page}#${anchor}`, root);
  return element("a", { href, "data-ref": address }, words);
}

/** A line for each record: that of `origin` first, then this page's. */
function part(heading, addresses, origin, prices = {}) {
  if (!addresses.length) return "";
  const records = new Map([[recordOf(origin), []], [here(), []]]);
  for (const address of addresses) {
    if (!records.has(recordOf(address))) records.set(recordOf(address), []);
    records.get(recordOf(address))[address === origin ? "unshift" : "push"](address);
  }
  const named = (address) => [", ", link(address, address.split("/")[1]), prices[address] ? ` (${prices[address]})` : ""];
  const lines = [...records]
    .filter(([, found]) => found.length)
    .map(([record, found]) => element("li", {}, element("span", { class: "kb-name" }, record), " ", ...found.flatMap(named).slice(1)));
  return element("section", {}, element("strong", {}, `${heading} (${addresses.length})`), element("ul", {}, ...lines));
}

function summary(target, answer, fates) {
  const origin = query("from");
  const groups = [
    ["Falls", answer.lost],
    ["Keeps another route", Object.keys(answer.kept), answer.kept],
    ["Stands, as its route discharges the assumption", answer.discharging],
    ["Promotion conditions affected", answer.conditions],
  ].sort((a, b) => b[1].includes(origin) - a[1].includes(origin));
  const fate = { lost: "falls", kept: "still stands", discharging: "still stands" }[fates.get(origin)];
  const lead = fate ? [", ", link(origin), ` ${fate}.`] : [answer.lost.length ? ":" : ", nothing falls."];
  return [
    element("button", { type: "button", class: "kb-button", "data-without": "" }, "Restore"),
    element("p", {}, "Without ", link(target), ...lead),
    ...groups.map(([heading, addresses, prices]) => part(heading, addresses, origin, prices)),
  ];
}

function noteUndrawn(discharging) {
  const graph = document.querySelector(".kb-graph");
  const drawn = new Set([...(graph?.querySelectorAll(".kb-node") ?? [])].map((node) => node.dataset.address));
  const names = discharging.filter((address) => !drawn.has(address)).flatMap((address) => [", ", link(address)]).slice(1);
  const words = "⊢ Not drawn, and still standing as their routes discharge the assumption: ";
  if (names.length) graph?.querySelector("figcaption").prepend(element("span", { class: "kb-fate", "data-fate": "discharging" }, words, ...names));
}

async function answerTo(target, panel) {
  const answers = JSON.parse(panel.dataset.answers);
  if (!Object.hasOwn(answers, target)) return null;
  return answers[target] ?? load(`data/impact/${target.split("/").map(encodeURIComponent).join("/")}.json`);
}

async function suppose() {
  const panel = document.querySelector(".kb-whatif");
  if (!panel) return;
  const [turn, target, verdict] = [++latest, query("without"), document.querySelector(".kb-verdict")];
  let fault = "";
  const answer = await answerTo(target, panel).catch(() => void (fault = "The answer could not be loaded."));
  if (turn !== latest) return;
  const fates = answer ? fatesOf(target, answer) : new Map();
  panel.querySelector("select").value = answer ? target : "";
  for (const label of document.querySelectorAll(".kb-fate")) label.remove();
  for (const place of document.querySelectorAll("#kb-page [data-address]")) {
    const { address } = place.dataset;
    delete place.dataset.fate;
    if (fates.has(address)) mark(place, fates.get(address), answer.kept[address]);
  }
  noteUndrawn(answer?.discharging ?? []);
  for (const button of document.querySelectorAll("[data-without]")) {
    button.setAttribute("aria-pressed", button.dataset.without === target);
  }
  verdict.replaceChildren(...(answer ? summary(target, answer, fates) : [fault].filter(Boolean)));
  verdict.scrollTop = 0;
}

function choose(target) {
  setQuery({ without: target, from: "" });
  suppose();
}

whenAddressed(suppose);
on("change", ".kb-whatif select", (select) => choose(select.value));
on("click", "[data-without]", (button) => {
  choose(button.getAttribute("aria-pressed") === "true" ? "" : button.dataset.without);
});
