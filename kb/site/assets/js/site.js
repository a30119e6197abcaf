// What the other scripts share. Text only ever enters a page as a text node.

export const root = new URL("../../../", import.meta.url);

const fetched = new Map();
document.addEventListener("kb:refresh", () => fetched.clear());

/** The file at a URL from the site's root, fetched once and passed through `parse`. */
export function load(url, parse = JSON.parse) {
  if (!fetched.has(url)) {
    const loading = fetch(new URL(url, root)).then(async (response) => {
      if (!response.ok) throw new Error(`${url}: ${response.status}`);
      return parse(await response.text());
    });
    loading.catch(() => fetched.delete(url));
    fetched.set(url, loading);
  }
  return fetched.get(url);
}

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Listens on the document, so that it still works after the page's content is replaced. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

/** Runs now, and whenever the page's content has been replaced. */
export function whenShown(start) {
  start();
  document.addEventListener("kb:refresh", start);
}

export function setQuery(values) {
  const url = new URL(location);
  for (const [name, value] of Object.entries(values)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history.replaceState(history.state, "", url);
}

/** An address's place on its record's page, as `urls.place_of` has it. */
export function placeOf(address) {
  const [record, name = ""] = address.split("/");
  const taken = name.startsWith("__") || name === "kb-page" || name === "kb-actions";
  return { page: `${encodeURIComponent(record)}/`, anchor: taken ? `${name}~` : name };
}
