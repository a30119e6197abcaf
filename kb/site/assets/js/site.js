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

const starting = [];

/** The same, and also when Back or Forward brings another query. */
export function whenAddressed(start) {
  whenShown(() => starting.push(start()));
  addEventListener("popstate", start);
}

/** Until the page shows what its query asks for. */
export const settled = () => Promise.allSettled(starting);

export const query = (name) => new URLSearchParams(location.search).get(name) ?? "";

export function setQuery(values) {
  const url = new URL(location);
  for (const [name, value] of Object.entries(values)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history.replaceState(history.state, "", url);
}

/** Each `details`, with a key that outlasts edits elsewhere on the page. */
export function folds(page) {
  const counts = new Map();
  return [...page.querySelectorAll("#kb-page details")].map((fold) => {
    const home = fold.closest("[id]").id;
    counts.set(home, (counts.get(home) ?? 0) + 1);
    return [`${home} ${counts.get(home)}`, fold];
  });
}

/** An address's place on its record's page, as `urls.place_of` has it. */
export function placeOf(address) {
  const [record, name = ""] = address.split("/");
  const taken = name.startsWith("__") || name === "kb-page" || name === "kb-actions";
  return { page: `${encodeURIComponent(record)}/`, anchor: taken ? `${name}~` : name };
}
