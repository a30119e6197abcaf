// The file changed on disk under a draft: both versions, and three ways on that lose neither.

import { button, h } from "./dom.js";

const textOf = (lines) => lines.map(([line]) => line).join("");

// `resume(draft, aside)` carries on from a draft over the file as it is now, and keeps `aside` to hand.
export function conflictView({ disk, mine, merged, renamed }, resume) {
  const version = (title, lines) =>
    h("section", { "aria-label": title }, h("h3", {}, title),
      lines ? h("pre", { tabindex: 0 }, lines.map(([line, changed]) => (changed ? h("mark", {}, line) : line)))
        : h("p", {}, "The file has been deleted or renamed."));
  const [onDisk, yours] = [disk && { title: "The version from the disk", text: textOf(disk) }, { title: "Your draft", text: textOf(mine) }];
  return h("div", { class: "kbe-conflict" },
    h("h2", { tabindex: -1 }, "This file changed on disk while you were editing"),
    h("p", {}, "Nothing has been overwritten. What each version changed is highlighted."),
    h("div", { class: "kbe-versions" }, version("On disk", disk), version("Your draft", mine)),
    h("footer", {},
      disk && button("Combine both", () => resume({ text: merged, renamed }), { look: "kbe-primary" }),
      button("Continue with mine", () => resume({ text: yours.text, renamed }, onDisk)),
      disk && button("Continue with the disk's", () => resume({ text: onDisk.text }, yours))),
    h("p", { class: "kbe-hint" }, "None of these saves. A version that you pass over is set aside in this browser."));
}
