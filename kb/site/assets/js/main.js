import "./anchors.js";
import "./deductions.js";
import "./graph.js";
import "./menu.js";
import "./preview.js";
import "./rows.js";
import "./scrollers.js";
import "./search.js";
import "./table.js";
import "./whatif.js";

// With `navigation.instant`, Material replaces the page without loading its scripts again.
let shown = document.querySelector(".md-content");
window.document$?.subscribe(() => {
  if (shown.isConnected) return;
  shown = document.querySelector(".md-content");
  document.dispatchEvent(new Event("kb:refresh"));
});
