// Follows a moved page, and opens what is folded when a link or a button asks for it.

import { on, whenShown } from "./site.js";

const moved = document.querySelector("a[data-moved]");
if (moved) location.replace(moved.pathname + location.search + (moved.hash || location.hash));

function reveal() {
  const target = document.querySelector("#kb-page :target");
  const fold = target?.closest("details");
  if (fold && !fold.open) {
    fold.open = true;
    target.scrollIntoView();
  }
}

whenShown(reveal);
addEventListener("load", reveal);
addEventListener("hashchange", reveal);

on("click", "[data-unfold]", (button) => {
  const opening = button.textContent === "Open all";
  for (const fold of button.parentElement.querySelectorAll(".kb-fold")) fold.open = opening;
  button.textContent = opening ? "Close all" : "Open all";
});
