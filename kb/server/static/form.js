// Draws the form that kb/server/form.py describes, and keeps `data` in step with it.

import { labelled } from "./dialog.js";
import { button, fill, h, newId } from "./dom.js";
import { isBlank, isGroup, pathTo, stepsOf } from "./paths.js";
import { replace, widget } from "./widgets.js";

const FEW = 3; // A group with more entries than this starts with them folded.
const STARTS = { symbols: { type: "real" }, support: { by: "inference" } };

export class Form {
  // `complete(groups, words)` asks the server. `changed()` is called after each edit,
  // `named()` when the typing of a name is over, and `moved()` when another relation is turned to.
  constructor(fields, data, { complete, changed, named, moved }) {
    Object.assign(this, { fields, data, complete, changed, named, moved });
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
      // A picker reports once more as it is replaced.
      if (this.places.get(entry)[field.key] !== element) return;
      if (JSON.stringify(value) === JSON.stringify(entry[field.key] ?? (Array.isArray(value) ? [] : ""))) return;
      entry[field.key] = value;
      this.changed();
    };
    const element = widget(field, entry[field.key], set, (groups, words) => this.suggest(groups, words));
    return element;
  }

  group(field, parent) {
    const entries = (parent[field.key] ??= []);
    const heading = h(parent === this.data ? "h2" : "h3", { id: newId() }, field.label);
    const cards = h("div", {}, entries.map((entry) => this.card(field, entries, entry, entries.length <= FEW)));
    const add = () => {
      const entry = { ...STARTS[field.key], ...(field.names && { name: this.freeName(field.names), naming: { was: "" } }) };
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
    const describe = () => {
      card.ariaLabel = `${field.noun} ${entry.name ?? ""}`.trim();
      if (field.names) card.dataset.name = entry.name;
      fill(summary, h("b", {}, entry.name ?? field.noun), " ", h("span", {}, gist(entry)));
    };
    this.places.set(entry, { card, describe });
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
    for (const name of ["focusin", "input"]) card.addEventListener(name, (event) => this.turnTo(field, entry, event));
    unfold();
    return card;
  }

  // kb/server/names.py says what `naming` holds.
  name(field, entry) {
    const input = h("input", { type: "text", value: entry.name, spellcheck: "false", autocapitalize: "off" });
    input.oninput = () => {
      entry.naming = { was: entry.name, used: entry.name, ...entry.naming };
      entry.name = input.value.trim();
      this.changed();
    };
    input.onblur = () => entry.naming?.used && entry.naming.used !== entry.name && this.named();
    const element = labelled(field.key === "sections" ? "Heading" : "Name", input);
    element.classList.add("kbe-name");
    return (this.places.get(entry).name = element);
  }

  // Puts the new names in the fields that used the old, unless a name is still being typed. Whether it did.
  follow(rewrites) {
    const renamed = this.entries().map(([, entry]) => entry).filter(({ name, naming }) => naming?.used && naming.used !== name);
    if (!renamed.length || renamed.some((entry) => this.places.get(entry)?.name?.contains(document.activeElement))) return false;
    const found = rewrites.map(([path, value]) => [stepsOf(path, this.fields, this.data), value]);
    for (const [steps, value] of found) {
      const { entry, key, field } = steps.at(-1);
      const place = this.places.get(entry);
      entry[key] = value;
      if (place?.[key] && key === "name") place.name.querySelector("input").value = value;
      else if (place?.[key]) replace(place[key], (place[key] = this.value(field, entry)));
      place?.describe?.();
    }
    for (const entry of renamed) entry.naming.used = entry.name;
    return true;
  }

  turnTo(field, entry, { type, target }) {
    const key = { checks: "holds", assumptions: "condition" }[field.key];
    const isTyping = type === "input" || target.matches("input[type=text], textarea");
    if (!key || !isTyping || this.current?.entry === entry) return;
    if (key === "condition" && !this.places.get(entry).condition.contains(target)) return;
    this.current = { entry, key };
    this.moved();
  }

  // The relation that was last turned to: its path, and its field.
  get relation() {
    const { entry, key } = this.current ?? {};
    const path = entry && pathTo(entry, this.fields, this.data);
    return path && { place: { at: [...path, key] }, home: this.places.get(entry)[key] };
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
    const taken = new Set(this.entries().flatMap(([, entry]) => [entry.name, entry.naming?.was, ...(entry.formerly ?? [])]));
    let number = 1;
    while (taken.has(prefix + number)) number++;
    return prefix + number;
  }

  // The draft's own entries first, then the rest of the project's.
  async suggest(groups, words) {
    const denial = groups.join() === "properties" && words.match(/^(not(\s+|$)|¬\s*)/i);
    if (denial) {
      const found = await this.suggest(groups, words.slice(denial[0].length));
      return found.map(({ value, text }) => ({ value: `not ${value}`, text }));
    }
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
    const entry = { name, naming: { was: "" }, ...STARTS.symbols };
    this.data.symbols.push(entry);
    this.places.get(this.data).symbols.children[1].append(this.card(field, this.data.symbols, entry, true));
    this.changed();
  }

  // The elements on the way to a path, outermost first, as far as they are drawn.
  along(path) {
    const elements = stepsOf(path ?? [], this.fields, this.data)
      .flatMap(({ entry, key }) => [this.places.get(entry)?.card, this.places.get(entry)?.[key]]);
    return elements.slice(1).filter(Boolean);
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
      else element.insertBefore(note, element.querySelector(":scope > .kbe-trial"));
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
