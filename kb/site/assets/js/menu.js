// Lets the keyboard work Material's frame: the skip link, and the menu that narrow screens have.

import { element, on, whenShown } from "./site.js";

const drawer = document.getElementById("__drawer");
const label = document.querySelector(".md-header__button[for=__drawer]");
const opener = element("button", { type: "button", class: "md-header__button md-icon kb-menu", "aria-label": "Menu" });
const closer = element("button", { type: "button", class: "kb-menu-close", "aria-label": "Close the menu" }, "×");
const BEHIND = ".md-skip, .md-banner, .md-header, .md-content, .md-sidebar--secondary, .md-top, .md-footer";
const menu = () => document.querySelector(".md-sidebar--primary");

function setOpen(open) {
  if (drawer.checked !== open) drawer.click();
}

function follow() {
  opener.setAttribute("aria-expanded", drawer.checked);
  for (const part of document.querySelectorAll(BEHIND)) part.inert = drawer.checked;
}

const stops = () => [...menu().querySelectorAll("a, button, [tabindex='0']")].filter((stop) => stop.checkVisibility());

function onKey(event) {
  if (event.key === "Escape" && drawer.checked) {
    setOpen(false);
  } else if (event.key === "Tab" && drawer.checked && !event.target.closest("dialog")) {
    const ends = [stops().at(-1), closer];
    if (event.shiftKey) ends.reverse();
    if (event.target !== ends[0]) return;
    event.preventDefault();
    ends[1].focus();
  } else if (event.key === " " && event.target.matches("label.md-nav__link")) {
    event.preventDefault();
    event.target.click();
  }
}

/** Some pages have no skip link, or no `#kb-page` for it: the editor, the 404 page and exported pages. */
function mendSkipLink() {
  const content = document.getElementById("kb-page") ?? document.querySelector(".md-content");
  const holder = document.querySelector("[data-md-component=skip]");
  if (!content || !holder) return;
  content.id ||= "-content";
  if (!holder.querySelector("a")) holder.append(element("a", { class: "md-skip" }, "Skip to content"));
  holder.querySelector("a").href = `#${content.id}`;
}

whenShown(mendSkipLink);

if (drawer && label && menu()) {
  opener.append(...label.childNodes);
  label.replaceWith(opener);
  whenShown(() => {
    if (!closer.isConnected) menu().prepend(closer);
    follow();
  });
  opener.addEventListener("click", () => setOpen(true));
  closer.addEventListener("click", () => setOpen(false));
  drawer.addEventListener("change", () => {
    follow();
    (drawer.checked ? closer : opener).focus({ preventScroll: true });
    if (drawer.checked) menu().querySelector("a.md-nav__link--active")?.scrollIntoView({ block: "center" });
  });
  // The page must be live again before the browser moves the focus to a link's target.
  on("click", ".md-sidebar--primary a", () => setOpen(false));
  document.addEventListener("keydown", onKey);
  matchMedia("(min-width: 76.25em)").addEventListener("change", () => setOpen(false));
}
