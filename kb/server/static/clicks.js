// A double click acts once. Its second half is dropped wherever it lands, as the first may have put
// another button under the pointer, or moved the focus to where the typing should go.

const ACTS = ".kbe-button, .kbe [role=option], .kbe [role=tab]";

// The first half may have been on the page before this one.
let acted = true;

function dropSecond(event) {
  if (event.type === "mousedown" && event.detail === 1) acted = Boolean(event.target.closest?.(ACTS));
  if (event.detail < 2 || !acted) return;
  event.preventDefault();
  event.stopPropagation();
}

for (const name of ["mousedown", "click"]) window.addEventListener(name, dropSecond, { capture: true });
