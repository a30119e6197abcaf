// The file changed on disk under a draft: both versions, and three ways on that lose neither.

import { button, fill, h } from "./dom.js";

const textOf = (lines) => lines.map(([line]) => line).join("");

// `resume(text, aside)` carries on from `text` over the file as it is now, and keeps `aside` to hand.
export function conflictView({ disk, mine, merged }, resume) {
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
      disk && button("Combine both", () => resume(merged), { look: "kbe-primary" }),
      button("Continue with mine", () => resume(yours.text, onDisk)),
      disk && button("Continue with the disk's", () => resume(onDisk.text, yours))),
    h("p", { class: "kbe-hint" }, "None of these saves. A version that you pass over is set aside in this browser."));
}

export function showAside(element, shelf) {
  const versions = shelf.value ?? [];
  const forget = (version) => {
    shelf.keep(versions.filter((other) => other !== version));
    showAside(element, shelf);
  };
  fill(element, versions.map((version) =>
    h("details", { class: "kbe-card kbe-aside" },
      h("summary", {}, h("b", {}, "Set aside"), " ", h("span", {}, version.title)),
      h("div", { class: "kbe-body" },
        h("pre", { tabindex: 0 }, version.text),
        button("Forget this version", () => forget(version), { look: "kbe-quiet" })))));
}
