// Marks what would fall. The answers are `kb impact`'s, and come with the page.

import { element, on, placeOf, root, setQuery, whenShown } from "./site.js";

const WORDS = { dropped: "✗ Dropped", lost: "✗ Falls", kept: "! Still stands" };
const MOST_LISTED = 8;

function fateOf(address, target, answer) {
  if (address === target) return "dropped";
  if (answer.lost.includes(address) || answer.conditions.includes(address)) return "lost";
  return Object.hasOwn(answer.kept, address) ? "kept" : "";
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
    const label = element("span", { class: "kb-fate" }, `${WORDS[fate]} ${price ?? ""}`);
    (place.querySelector(":scope > summary") ?? place).prepend(label);
  }
}

function link(address) {
  const { page, anchor } = placeOf(address);
  const here = address.startsWith(`${document.getElementById("kb-page").dataset.record}/`);
  const href = here ? `#${anchor}` : new URL(`${page}#${anchor}`, root);
  return element("a", { href, "data-ref": address }, here ? address.split("/")[1] : address);
}

function line(heading, addresses, unnamed = 0) {
  if (!addresses.length) return "";
  const links = addresses.slice(0, MOST_LISTED).flatMap((address) => [", ", link(address)]).slice(1);
  const more = unnamed + Math.max(0, addresses.length - MOST_LISTED);
  return element("p", {}, element("strong", {}, heading), " ", ...links, more ? ` and ${more} more.` : ".");
}

function summary(target, answer) {
  const lines = [
    line("Falls:", answer.lost, answer.more_lost),
    line("Keeps another route:", Object.keys(answer.kept), answer.more_kept),
    line("Promotion conditions affected:", answer.conditions),
  ];
  return [
    element("button", { type: "button", class: "kb-button", "data-without": "" }, "Restore"),
    element("p", {}, "Without ", link(target), lines.some(Boolean) ? ":" : ", nothing falls."),
    ...lines,
  ];
}

function suppose(target) {
  const panel = document.querySelector(".kb-whatif");
  if (!panel) return;
  const answers = JSON.parse(panel.dataset.answers);
  const answer = Object.hasOwn(answers, target) ? answers[target] : null;
  panel.querySelector("select").value = answer ? target : "";
  for (const label of document.querySelectorAll(".kb-fate")) label.remove();
  for (const place of document.querySelectorAll("#kb-page [data-address]")) {
    const fate = answer && fateOf(place.dataset.address, target, answer);
    delete place.dataset.fate;
    if (fate) mark(place, fate, answer.kept[place.dataset.address]);
  }
  for (const button of document.querySelectorAll("[data-without]")) {
    button.setAttribute("aria-pressed", button.dataset.without === target);
  }
  document.querySelector(".kb-verdict").replaceChildren(...(answer ? summary(target, answer) : []));
}

function choose(target) {
  setQuery({ without: target });
  suppose(target);
}

whenShown(() => suppose(new URLSearchParams(location.search).get("without") ?? ""));
on("change", ".kb-whatif select", (select) => choose(select.value));
on("click", "[data-without]", (button) => {
  choose(button.getAttribute("aria-pressed") === "true" ? "" : button.dataset.without);
});
