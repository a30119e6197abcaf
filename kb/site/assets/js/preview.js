// Shows what a link leads to, on hover or focus. It is cut from the page of the target's record.

import { element, load, on, placeOf } from "./site.js";

const DELAY = 220;
const box = element("div", { id: "kb-preview", class: "kb-preview md-typeset", role: "tooltip", hidden: "" });
document.body.append(box);
let current = null;
let timer = 0;

async function piecesOf(address) {
  const { page, anchor } = placeOf(address);
  const record = await load(page, (html) => new DOMParser().parseFromString(html, "text/html"));
  const entry = anchor ? record.getElementById(anchor) : record.querySelector(".kb-head");
  const pieces = [...(entry?.querySelectorAll("[data-gist]") ?? [])].map((piece) => piece.cloneNode(true));
  // Their URLs are relative to the other page.
  for (const piece of pieces) {
    for (const link of piece.querySelectorAll("a")) link.removeAttribute("href");
    for (const image of piece.querySelectorAll("img")) image.replaceWith(image.alt);
  }
  return pieces;
}

async function show(link) {
  const pieces = await piecesOf(link.dataset.ref).catch(() => []);
  if (link !== current || !pieces.length) return;
  box.replaceChildren(...pieces);
  box.hidden = false;
  const { left, top, bottom } = link.getBoundingClientRect();
  const fitsBelow = bottom + box.offsetHeight + 12 < innerHeight || top < box.offsetHeight;
  const furthest = document.documentElement.clientWidth - box.offsetWidth - 8;
  box.style.left = `${scrollX + Math.max(8, Math.min(left, furthest))}px`;
  box.style.top = `${scrollY + (fitsBelow ? bottom + 6 : top - box.offsetHeight - 6)}px`;
  link.setAttribute("aria-describedby", box.id);
}

function hide() {
  clearTimeout(timer);
  current?.removeAttribute("aria-describedby");
  current = null;
  box.hidden = true;
}

function later(action) {
  clearTimeout(timer);
  timer = setTimeout(action, DELAY);
}

function begin(link) {
  if (link !== current) hide();
  current = link;
  later(() => show(link));
}

on("mouseover", "a[data-ref]", begin);
on("focusin", "a[data-ref]", begin);
on("mouseover", "#kb-preview", () => clearTimeout(timer));
on("mouseout", "a[data-ref], #kb-preview", () => later(hide));
on("focusout", "a[data-ref]", hide);
on("click", "a[data-ref]", hide);
document.addEventListener("kb:refresh", hide);
document.addEventListener("keydown", (event) => event.key === "Escape" && hide());
