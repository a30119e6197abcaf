// Building elements. Strings always become text nodes, so users' text stays text.

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean));
  return element;
}

export function button(label, onclick, { look = "", ...attributes } = {}) {
  return h("button", { type: "button", class: `kbe-button ${look}`, onclick, ...attributes }, label);
}

// Only for HTML from the server's own templates, which escape what users wrote.
export function trusted(html) {
  return Object.assign(h("div"), { innerHTML: html });
}

let ids = 0;
export const newId = () => `kbe-${++ids}`;

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const located = (problem) => `${problem.file}:${problem.line}:${problem.column}`;
