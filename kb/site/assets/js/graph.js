// Zooms a graph by resizing it inside a scrolling box, so that touch and arrow keys pan it unaided.

import { element, on, whenShown } from "./site.js";

const TOOLS = [["−", "Zoom out", 0.75], ["+", "Zoom in", 1.35], ["Fit", "Fit the whole graph", 0]];

function zoom(view, factor) {
  const svg = view.querySelector("svg");
  const before = svg.getBoundingClientRect().width;
  const [middle, centre] = [view.scrollTop + view.clientHeight / 2, view.scrollLeft + view.clientWidth / 2];
  const width = Math.min(Math.max(before * factor, 150), svg.viewBox.baseVal.width * 4);
  view.style.maxHeight = factor ? view.style.maxHeight || `${Math.max(view.offsetHeight, innerHeight * 0.7)}px` : "";
  view.classList.toggle("kb-graph-zoomed", factor > 0);
  svg.style.width = factor ? `${width}px` : "";
  view.scrollLeft = (centre * width) / before - view.clientWidth / 2;
  view.scrollTop = (middle * width) / before - view.clientHeight / 2;
}

whenShown(() => {
  for (const view of document.querySelectorAll(".kb-graph-view:first-child")) {
    const buttons = TOOLS.map(([text, name, factor]) =>
      element("button", { type: "button", class: "kb-button", "aria-label": name, "data-zoom": factor }, text),
    );
    view.before(element("div", { class: "kb-graph-tools" }, ...buttons));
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
on("dragstart", ".kb-graph-zoomed", (view, event) => event.preventDefault());
on("pointermove", ".kb-graph-zoomed", (view, event) => {
  if (event.pointerType !== "mouse" || event.buttons !== 1) return;
  view.scrollBy(-event.movementX, -event.movementY);
  dragged += Math.hypot(event.movementX, event.movementY);
});
on("click", ".kb-graph-zoomed", (view, event) => {
  if (dragged > 4 && event.detail) event.preventDefault();
});
