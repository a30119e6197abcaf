// Above the form: other tabs' drafts of this record, and the versions that a conflict passed over.

import { button, fill, h } from "./dom.js";
import { parsed, storageKey, store } from "./drafts.js";

export class Aside {
  // `take(text)` carries on from one of the shelf's other drafts.
  constructor(element, id, shelf, take) {
    Object.assign(this, { element, shelf, take, key: storageKey(`aside:${id}`) });
    this.drafts = h("div");
    this.passedOver = h("div");
    fill(element, this.drafts, this.passedOver);
    window.addEventListener("storage", ({ key }) => (key === this.key ? this.showVersions() : this.showDrafts()));
    this.showDrafts();
    this.showVersions();
  }

  // Read afresh each time, since every tab adds to the one list.
  get versions() {
    return parsed(localStorage.getItem(this.key)) ?? [];
  }

  add(version) {
    if (!this.keep([...this.without(version), version])) {
      throw new Error("this browser's storage is full, so the other version cannot be set aside");
    }
  }

  without({ text }) {
    return this.versions.filter((other) => other.text !== text);
  }

  keep(versions) {
    const kept = store(localStorage, this.key, JSON.stringify(versions));
    this.showVersions();
    return kept;
  }

  showDrafts() {
    const { others } = this.shelf;
    // Drawing the same again would take a button from under the pointer.
    const texts = others.map(({ text }) => text).join();
    if (texts === this.shown) return;
    this.shown = texts;
    fill(this.drafts, others.map(({ text, value: { at } }) =>
      h("p", { class: "kbe-note" },
        `This record has another unsaved draft${at ? `, typed at ${new Date(at).toLocaleString()}` : ""}. `,
        button("Switch to it", () => this.take(text)))));
  }

  showVersions() {
    fill(this.passedOver, this.versions.map((version) =>
      h("details", { class: "kbe-card kbe-aside" },
        h("summary", {}, h("b", {}, "Set aside"), " ", h("span", {}, version.title)),
        h("div", { class: "kbe-body" },
          h("pre", { tabindex: 0 }, version.text),
          button("Forget this version", () => this.keep(this.without(version)), { look: "kbe-quiet" })))));
  }
}
