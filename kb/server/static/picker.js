// A combobox that completes addresses, tags or tests. Anything can also be typed in full.

import { button, fill, h, newId } from "./dom.js";

// `suggest(words)` gives [{value, text}]. `take(value)` gets what was chosen or typed.
function combobox(input, suggest, take) {
  const list = h("ul", { id: newId(), role: "listbox", "aria-label": "Suggestions", tabindex: -1, hidden: true });
  let options = [];
  let active = -1;

  function show(found, at = -1) {
    [options, active] = [found, at];
    fill(list, options.map(({ value, text }, index) =>
      h("li", { id: `${list.id}-${index}`, role: "option", "aria-selected": String(index === at), onclick: () => choose(value) },
        h("b", {}, value), " ", h("span", {}, text))));
    list.hidden = !options.length;
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
    list.children[at]?.scrollIntoView({ block: "nearest" });
  }

  let asked = 0;
  async function open() {
    const mine = ++asked;
    const found = await suggest(input.value.trim());
    if (mine === asked) show(found);
  }

  function close() {
    asked++;
    show([]);
  }

  function choose(value) {
    close();
    take(value);
  }

  input.addEventListener("keydown", (event) => {
    const count = options.length;
    if (event.key === "Escape") close();
    else if (event.key === "Enter") choose(options[active]?.value ?? input.value.trim());
    else if (event.key === "ArrowDown") count ? show(options, (active + 1) % count) : open();
    else if (event.key === "ArrowUp" && count) show(options, (active > 0 ? active : count) - 1);
    else return;
    event.preventDefault();
  });
  for (const name of ["focus", "click", "input"]) input.addEventListener(name, open);
  input.addEventListener("blur", () => choose(input.value.trim()));
  list.addEventListener("mousedown", (event) => event.preventDefault());
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false", autocomplete: "off" });
  input.setAttribute("aria-controls", list.id);
  return list;
}

export function pickOne(input, value, suggest, set) {
  input.value = value ?? "";
  input.addEventListener("input", () => set(input.value.trim()));
  const list = combobox(input, suggest, (chosen) => set((input.value = chosen)));
  return h("div", { class: "kbe-picker" }, input, list);
}

export function pickMany(input, values = [], suggest, set) {
  const chips = h("span", { class: "kbe-chips" });

  function draw() {
    fill(chips, values.map((value) => {
      const remove = () => { change(values.filter((other) => other !== value)); input.focus(); };
      return h("span", { class: "kbe-chip" }, value, button("×", remove, { "aria-label": `Remove ${value}` }));
    }));
  }

  // Words that await Enter already count, so that neither a save nor a reload drops them.
  function report() {
    const typed = input.value.trim();
    set(typed && !values.includes(typed) ? [...values, typed] : values);
  }

  function change(now) {
    values = now;
    report();
    draw();
  }

  const unchosen = async (words) => (await suggest(words)).filter(({ value }) => !values.includes(value));
  const list = combobox(input, unchosen, (chosen) => {
    input.value = "";
    if (chosen && !values.includes(chosen)) change([...values, chosen]);
    else report();
  });
  input.addEventListener("input", report);
  draw();
  return h("div", { class: "kbe-picker" }, chips, input, list);
}
