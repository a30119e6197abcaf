// Draws the form that kb/server/form.py describes, and keeps `data` in step with it.

import { labelled } from "./dialog.js";
import { button, fill, h, newId } from "./dom.js";
import { widget } from "./widgets.js";

const FEW = 3; // A group with more entries than this starts with them folded.
const STARTS = { symbols: { type: "real" }, support: { by: "inference" } };

const isGroup = (field) => field.fields.length > 0;
const isBlank = (value) =>
  typeof value === "object" ? Object.values(value).every(isBlank) : !value;

export class Form {
  // `complete(groups, words)` asks the server. `changed()` is called after each edit.
  constructor(fields, data, { complete, changed }) {
    Object.assign(this, { fields, data, complete, changed });
    this.element = h("div", { class: "kbe-form" });
    this.unfolded = new WeakMap();
    this.draw();
  }

  draw() {
    // For each entry that is drawn, its card and its fields' elements by key.
    this.places = new WeakMap([[this.data, { card: this.element }]]);
    fill(this.element, this.fieldsOf(this.fields, this.data));
  }

  fieldsOf(fields, entry) {
    const place = this.places.get(entry);
    const drawn = (field) => (place[field.key] = isGroup(field) ? this.group(field, entry) : this.value(field, entry));
    const plain = fields.filter((field) => !field.more || !isBlank(entry[field.key]));
    const rest = fields.filter((field) => !plain.includes(field));
    const summary = h("summary", {}, "More: ", rest.map((field) => field.label.toLowerCase()).join(", "));
    return [...plain.map(drawn), rest.length > 0 && h("details", { class: "kbe-more" }, summary, rest.map(drawn))];
  }

  value(field, entry) {
    const set = (value) => {
      if (value === (entry[field.key] ?? "")) return;
      entry[field.key] = value;
      this.changed();
    };
    return widget(field, entry[field.key], set, (groups, words) => this.suggest(groups, words));
  }

  group(field, parent) {
    const entries = (parent[field.key] ??= []);
    const heading = h(parent === this.data ? "h2" : "h3", { id: newId() }, field.label);
    const cards = h("div", {}, entries.map((entry) => this.card(field, entries, entry, entries.length <= FEW)));
    const add = () => {
      const entry = { ...STARTS[field.key], ...(field.names && { name: this.freeName(field.names) }) };
      entries.push(entry);
      cards.append(this.card(field, entries, entry, true));
      cards.lastChild.querySelector(".kbe-field:not(.kbe-name) :is(input, textarea, select)").focus();
      this.changed();
    };
    return h("div", { class: "kbe-group", role: "group", "aria-labelledby": heading.id },
      h("header", {}, heading, h("p", { class: "kbe-hint" }, field.hint)), cards, button(`Add ${field.noun}`, add));
  }

  card(field, entries, entry, open) {
    const summary = h("summary");
    const body = h("div", { class: "kbe-body" });
    const card = h("details", { class: "kbe-card", open: this.unfolded.get(entry) ?? open }, summary, body);
    this.places.set(entry, { card });
    const describe = () => {
      card.ariaLabel = `${field.noun} ${entry.name ?? ""}`.trim();
      if (field.names) card.dataset.name = entry.name;
      fill(summary, h("b", {}, entry.name ?? field.noun), " ", h("span", {}, gist(entry)));
    };
    // A long record has thousands of fields, so a card is filled when it is first opened.
    const unfold = () => {
      this.unfolded.set(entry, card.open);
      describe();
      if (!card.open || body.firstChild) return;
      const remove = button("Remove", () => this.remove(field, entries, entry),
        { look: "kbe-quiet kbe-remove", "aria-label": `Remove this ${field.noun}` });
      fill(body, remove, field.names && this.name(field, entry), this.fieldsOf(field.fields, entry));
      if (card.isConnected && this.problems) this.show(this.problems);
    };
    card.addEventListener("toggle", unfold);
    card.addEventListener("input", describe);
    unfold();
    return card;
  }

  name(field, entry) {
    let before = entry.name;
    const input = h("input", { type: "text", value: entry.name, spellcheck: "false", autocapitalize: "off" });
    input.oninput = () => { entry.name = input.value.trim(); this.changed(); };
    input.onchange = () => {
      const names = this.entries().map(([, other]) => other.name);
      if (!entry.name || names.indexOf(entry.name) !== names.lastIndexOf(entry.name)) return;
      if (!names.includes(before)) this.follow(field.key, before, entry.name, this.fields, this.data);
      before = entry.name;
    };
    const element = labelled(field.key === "sections" ? "Heading" : "Name", input);
    element.classList.add("kbe-name");
    return (this.places.get(entry).name = element);
  }

  // Points this record's pickers at an entry's new name.
  follow(group, old, now, fields, entry) {
    for (const field of fields) {
      const value = entry[field.key] ?? [];
      if (isGroup(field)) {
        for (const inner of value) this.follow(group, old, now, field.fields, inner);
      } else if (field.choices.includes(group) && [value].flat().includes(old)) {
        entry[field.key] = Array.isArray(value) ? value.map((each) => (each === old ? now : each)) : now;
        const place = this.places.get(entry);
        place?.[field.key]?.replaceWith((place[field.key] = this.value(field, entry)));
        this.changed();
      }
    }
  }

  remove(field, entries, entry) {
    const { card } = this.places.get(entry);
    const undo = button("Undo", () => {
      gap.replaceWith(card);
      entries.splice([...card.parentNode.querySelectorAll(":scope > .kbe-card")].indexOf(card), 0, entry);
      card.firstChild.focus();
      this.changed();
    }, { look: "kbe-quiet" });
    const gap = h("p", { class: "kbe-hint" }, `Removed ${card.ariaLabel}. `, undo);
    entries.splice(entries.indexOf(entry), 1);
    card.replaceWith(gap);
    undo.focus();
    this.changed();
  }

  entries() {
    return this.fields.filter(isGroup).flatMap(({ key }) => (this.data[key] ?? []).map((entry) => [key, entry]));
  }

  freeName(prefix) {
    const taken = new Set(this.entries().map(([, entry]) => entry.name));
    let number = 1;
    while (taken.has(prefix + number)) number++;
    return prefix + number;
  }

  // The draft's own entries first, then the rest of the project's.
  async suggest(groups, words) {
    const matches = (text) => text.toLowerCase().includes(words.toLowerCase());
    const own = groups
      .flatMap((group) => this.data[group] ?? [])
      .filter((entry) => entry.name && matches(`${entry.name} ${gist(entry)}`))
      .sort((one, other) => matches(other.name) - matches(one.name))
      .map((entry) => ({ value: entry.name, text: gist(entry) }));
    return [...own, ...(await this.complete(groups, words))];
  }

  declare(name) {
    const field = this.fields.find(({ key }) => key === "symbols");
    if (this.data.symbols.some((symbol) => symbol.name === name)) return;
    const entry = { name, ...STARTS.symbols };
    this.data.symbols.push(entry);
    this.places.get(this.data).symbols.children[1].append(this.card(field, this.data.symbols, entry, true));
    this.changed();
  }

  // The elements on the way to a path, outermost first, as far as they are drawn.
  along(path = []) {
    const found = [];
    let entry = this.data;
    for (let at = 0; entry && at < path.length; at += 2) {
      const [key, which] = path.slice(at);
      found.push(this.places.get(entry)?.[key]);
      const entries = Array.isArray(entry[key]) ? entry[key] : [];
      // Blank entries of a list are not written, so they do not count.
      entry = typeof which === "number" ? entries.filter((each) => !isBlank(each))[which]
        : entries.findLast((each) => which !== undefined && each.name === which);
      found.push(this.places.get(entry)?.card);
    }
    return found.filter(Boolean);
  }

  show(problems) {
    this.problems = problems;
    for (const old of this.element.querySelectorAll(".kbe-problem")) old.remove();
    for (const old of this.element.querySelectorAll("[aria-invalid]")) {
      old.removeAttribute("aria-invalid");
      old.removeAttribute("aria-errormessage");
    }
    for (const problem of problems) {
      const element = this.along(problem.path).at(-1);
      if (!element) continue;
      const control = element.matches(".kbe-field") && element.querySelector("input, textarea, select");
      const declare = () => { this.declare(problem.undeclared); control?.focus?.(); };
      const note = h("div", { class: `kbe-problem kbe-${problem.severity}`, id: newId(), role: "alert" }, problem.message, " ",
        problem.undeclared && button(`Declare ${problem.undeclared}`, declare));
      if (control && problem.severity === "error") {
        control.setAttribute("aria-invalid", "true");
        control.setAttribute("aria-errormessage", note.id);
      }
      if (element.matches(".kbe-card")) element.firstChild.after(note);
      else element.append(note);
    }
  }

  async reveal({ path }) {
    for (let card; (card = this.along(path).find((element) => element.matches(".kbe-card:not([open])"))); ) {
      card.open = true;
      await new Promise((done) => card.addEventListener("toggle", done, { once: true }));
    }
    const element = this.along(path).at(-1);
    element?.closest(".kbe-more")?.setAttribute("open", "");
    element?.scrollIntoView({ block: "center" });
    element?.querySelector("input, textarea, select")?.focus({ preventScroll: true });
    return Boolean(element);
  }
}

function gist(entry) {
  const words = entry.title || entry.text || entry.holds || entry.run || entry.lean || entry.target || entry.type
    || entry.value || entry.statement || entry.from;
  return String(words ?? entry.by ?? "");
}
