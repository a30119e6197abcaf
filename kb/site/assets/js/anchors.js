// Follows a moved page, and opens what is folded when a link asks for it.

import { isReturning } from "./place.js";
import { on } from "./site.js";

const moved = document.querySelector("a[data-moved]");
if (moved) location.replace(moved.pathname + location.search + (moved.hash || location.hash));

function reveal() {
  const target = document.querySelector("#kb-page :target");
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    if (fold.open) continue;
    fold.open = true;
    target.scrollIntoView();
  }
}

// A reader who comes back may have closed it since.
if (!isReturning) {
  reveal();
  addEventListener("load", reveal);
}
addEventListener("hashchange", reveal);
// A link to where the reader already is changes no hash.
on("click", "#kb-page a[href^='#']", (link) => link.hash === location.hash && reveal());
