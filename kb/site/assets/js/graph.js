// Zooms a graph by resizing it inside a scrolling box, so that touch and arrow keys pan it unaided.

import { element, on, whenShown } from "./site.js";

const TOOLS = [["−", "Zoom out", 0.75], ["+", "Zoom in", 1.35], ["Fit", "Fit the whole graph", 0]];

function zoom(view, factor) {
  const svg = view.querySelector("svg");
  const before = svg.getBoundingClientRect().width;
  const [middle, centre] = [view.scrollTop + view.clientHeight / 2, view.scrollLeft + view.clientWidth / 2];
  const { width: natural, height } = svg.viewBox.baseVal;
  const box = getComputedStyle(view);
  const edge = 2 * parseFloat(box.paddingTop) + 3;
  const fitted = Math.min(natural, view.offsetWidth - edge, ((parseFloat(box.maxHeight) - edge) * natural) / height);
  const width = factor ? Math.min(Math.max(before * factor, Math.min(fitted, 150)), natural * 4) : fitted;
  svg.style.setProperty("--zoomed", `${width}px`);
  view.scrollLeft = (centre * width) / before - view.clientWidth / 2;
  view.scrollTop = (middle * width) / before - view.clientHeight / 2;
}

/** One that is larger than its box starts at what the page is about. */
function centre(view) {
  const [box, ...subjects] = [view, ...view.querySelectorAll(".kb-node-centre")].map((each) => each.getBoundingClientRect());
  const subject = subjects.sort((a, b) => a.top - b.top)[0] ?? box;
  view.scrollBy((subject.left + subject.right - box.left - box.right) / 2, (subject.top + subject.bottom - box.top - box.bottom) / 2);
}

whenShown(() => {
  for (const view of document.querySelectorAll(".kb-graph-view:first-child")) {
    const buttons = TOOLS.map(([text, name, factor]) =>
      element("button", { type: "button", class: "kb-button", "aria-label": name, "data-zoom": factor }, text),
    );
    view.before(element("div", { class: "kb-graph-tools" }, ...buttons));
    centre(view);
  }
});

on("click", "[data-zoom]", (button) => {
  zoom(button.closest(".kb-graph").querySelector(".kb-graph-view"), Number(button.dataset.zoom));
});

// A pinch on a trackpad also arrives as Ctrl and the wheel.
document.addEventListener(
  "wheel",
  (event) => {
    const view = event.ctrlKey && event.target.closest(".kb-graph-view");
    if (!view) return;
    event.preventDefault();
    zoom(view, event.deltaY < 0 ? 1.1 : 0.9);
  },
  { passive: false },
);

let dragged = 0;
on("pointerdown", ".kb-graph-view", () => (dragged = 0));
on("dragstart", ".kb-graph-view", (view, event) => event.preventDefault());
on("pointermove", ".kb-graph-view", (view, event) => {
  if (event.pointerType !== "mouse" || event.buttons !== 1) return;
  const [left, top] = [view.scrollLeft, view.scrollTop];
  view.scrollBy(-event.movementX, -event.movementY);
  dragged += Math.hypot(view.scrollLeft - left, view.scrollTop - top);
});
on("click", ".kb-graph-view", (view, event) => {
  if (dragged > 4 && event.detail) event.preventDefault();
});
