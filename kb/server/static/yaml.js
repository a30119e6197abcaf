// The YAML tab: a textarea over a copy of its lines, which carries their numbers and their errors.

import { h } from "./dom.js";

export class Yaml {
  constructor(text, { changed, moved }) {
    this.rows = h("div", { class: "kbe-rows", "aria-hidden": "true" });
    this.area = h("textarea", { "aria-label": "YAML source", spellcheck: "false", autocapitalize: "off" });
    this.area.value = text;
    this.area.oninput = () => { this.draw(); changed(this.area.value); };
    this.area.onkeydown = (event) => this.keepIndent(event);
    for (const name of ["click", "keyup"]) this.area.addEventListener(name, () => this.noteLine(moved));
    this.element = h("div", { class: "kbe-yaml" }, this.rows, this.area);
    this.draw();
  }

  draw() {
    const lines = this.area.value.split("\n");
    const rows = [...this.rows.children];
    for (const extra of rows.slice(lines.length)) extra.remove();
    lines.forEach((line, at) => {
      const row = rows[at] ?? this.rows.appendChild(h("div"));
      if (row.textContent !== line) row.textContent = line;
    });
  }

  // The end of the caret's line, which lies in whatever that line begins.
  get caret() {
    const line = this.area.value.slice(0, this.area.selectionStart).split("\n").length;
    return [line, this.rows.children[line - 1].textContent.length + 1];
  }

  noteLine(moved) {
    const [line] = this.caret;
    if (line !== this.line) moved();
    this.line = line;
  }

  keepIndent(event) {
    if (event.key !== "Enter" || event.isComposing || event.ctrlKey || event.metaKey) return;
    const before = this.area.value.slice(0, this.area.selectionStart);
    const indent = before.slice(before.lastIndexOf("\n") + 1).match(/^ */)[0];
    // Unlike setting the value, this keeps the browser's undo.
    if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  }

  show(problems) {
    this.problems = problems;
    for (const row of this.rows.querySelectorAll("[data-problem]")) {
      row.removeAttribute("data-problem");
      row.removeAttribute("class");
    }
    for (const problem of problems.filter(({ path, line }) => path && line).reverse()) {
      const row = this.rows.children[problem.line - 1] ?? this.rows.lastChild;
      row.dataset.problem = problem.message;
      row.classList.add(`kbe-${problem.severity}`);
    }
  }

  reveal({ line = 1, column = 1 }) {
    const above = this.area.value.split("\n").slice(0, line - 1);
    const at = above.reduce((sum, text) => sum + text.length + 1, column - 1);
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(at, at);
    this.rows.children[line - 1]?.scrollIntoView({ block: "center" });
    return true;
  }
}
