// Back and reload return to the same place: the same folds, the same part of each graph, the same scroll.
// What is filtered or dropped is in the URL.

import { folds, settled } from "./site.js";

const key = () => `kb-place ${location.href}`;
const views = () => [...document.querySelectorAll(".kb-graph-view")];
const wayHere = performance.getEntriesByType("navigation")[0]?.type;
const place = ["reload", "back_forward"].includes(wayHere) ? stored() : null;
export const isReturning = place !== null;

// A browser may refuse storage, and the page is none the worse.
function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(key()));
  } catch {
    return null;
  }
}

function store() {
  const open = folds(document).filter(([, fold]) => fold.open).map(([name]) => name);
  const graphs = views().map((view) => [view.firstElementChild.style.cssText, view.scrollLeft, view.scrollTop]);
  try {
    sessionStorage.setItem(key(), JSON.stringify({ open, graphs, top: scrollY }));
  } catch {}
}

async function restore({ open, graphs, top }) {
  const opened = new Set(open);
  const unfold = () => folds(document).forEach(([name, fold]) => (fold.open = opened.has(name)));
  unfold();
  let moved = false;
  for (const type of ["wheel", "keydown", "pointerdown"]) addEventListener(type, () => (moved = true), { once: true, passive: true });
  await new Promise((loaded) => addEventListener("load", loaded));
  // Rows and fonts arrive after the browser has made its own attempt.
  await Promise.all([settled(), document.fonts.ready]);
  if (moved) return;
  // The theme has meanwhile opened the fold that the URL names.
  unfold();
  views().slice(0, graphs.length).forEach((view, number) => {
    [view.firstElementChild.style.cssText, view.scrollLeft, view.scrollTop] = graphs[number];
  });
  scrollTo({ top, behavior: "instant" });
}

addEventListener("pagehide", store);
if (place) restore(place);
