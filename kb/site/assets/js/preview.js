// Shows what a link leads to, on hover or focus. It is cut from the page of the target's record.

import { element, load, on, placeOf } from "./site.js";

const DELAY = 220;
const [GAP, NARROWEST, LOWEST] = [8, 200, 50];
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

/** In the free strip of the window that shows most of it. A node's preview keeps off the whole graph. */
function placeBeside(link) {
  const view = link.closest(".kb-graph-view");
  const [own, avoided] = [link, view ?? link].map((each) => each.getBoundingClientRect());
  const [right, bottom] = [document.documentElement.clientWidth - GAP, innerHeight - GAP];
  const strips = [
    { left: GAP, right, top: Math.max(GAP, avoided.bottom + GAP), bottom },
    { left: GAP, right, top: GAP, bottom: Math.min(bottom, avoided.top - GAP) },
    ...(view ? [{ left: avoided.right + GAP, right, top: GAP, bottom }] : []),
  ].filter((strip) => strip.right - strip.left >= NARROWEST && strip.bottom - strip.top >= LOWEST);
  const shareIn = (strip) => {
    box.style.maxWidth = `${strip.right - strip.left}px`;
    box.style.maxHeight = `${Math.min(strip.bottom - strip.top, innerHeight * 0.45)}px`;
    return box.clientHeight / box.scrollHeight;
  };
  const shares = strips.map(shareIn);
  const strip = strips[shares.indexOf(Math.max(...shares))];
  if (!strip) return false;
  shareIn(strip);
  box.style.left = `${scrollX + Math.max(strip.left, Math.min(own.left, strip.right - box.offsetWidth))}px`;
  box.style.top = `${scrollY + Math.max(strip.top, Math.min(own.top, strip.bottom - box.offsetHeight))}px`;
  return true;
}

async function show(link) {
  const pieces = await piecesOf(link.dataset.ref).catch(() => []);
  if (link !== current || !pieces.length) return;
  box.replaceChildren(...pieces);
  box.hidden = false;
  box.hidden = !placeBeside(link);
  link.setAttribute("aria-describedby", box.id);
}

function hide() {
  clearTimeout(timer);
  current?.removeAttribute("aria-describedby");
  current = null;
  box.hidden = true;
}

function begin(link) {
  if (link === current) return;
  hide();
  current = link;
  timer = setTimeout(() => show(link), DELAY);
}

on("mouseover", "a[data-ref]", begin);
on("focusin", "a[data-ref]", begin);
on("mouseout", "a[data-ref]", (link, event) => link.contains(event.relatedTarget) || hide());
on("focusout", "a[data-ref]", hide);
on("click", "a[data-ref]", hide);
document.addEventListener("kb:refresh", hide);
document.addEventListener("keydown", (event) => event.key === "Escape" && hide());
