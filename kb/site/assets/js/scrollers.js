// A formula that is too wide scrolls by itself. Only then is it a stop for Tab, so that the arrow keys can move it.

import { whenShown } from "./site.js";

const FORMULAS = ":is(.kb-prose, div.kb-quiet, .kb-display, .kb-line):has(math):not([tabindex])";

function markWide(page) {
  const wide = [...page.querySelectorAll(FORMULAS)].filter(
    (box) => box.checkVisibility() && box.scrollWidth > box.clientWidth && getComputedStyle(box).overflowX === "auto",
  );
  for (const box of wide) box.tabIndex = 0;
}

// The page's size changes when a fold opens, rows are added, a font arrives or the window turns.
const watcher = new ResizeObserver(([{ target }]) => markWide(target));

whenShown(() => {
  watcher.disconnect();
  const page = document.getElementById("kb-page");
  if (page) watcher.observe(page);
});
