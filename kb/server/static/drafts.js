// Unsaved work, kept in the browser. Each page writes under a key of its own, so no tab overwrites another's,
// and a closed tab leaves its copy behind. sessionStorage tells a reloaded tab which work was its own.

import { state } from "./server.js";

export const storageKey = (name) => `kb:${state.project}:${name}`;

export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

// Whether it was stored: storage can be full.
export function store(storage, key, text) {
  try {
    storage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

// What all tabs have kept under a name, newest first. Earlier versions of kb used the bare name as the key.
export function shelved(name) {
  return Object.entries(localStorage)
    .filter(([key]) => key.split("#")[0] === storageKey(name))
    .map(([key, text]) => ({ key, text, value: parsed(text) }))
    .filter(({ value }) => value)
    .sort((one, other) => (other.value.at ?? 0) - (one.value.at ?? 0));
}

export class Shelf {
  // It starts with this tab's own work, or else with the newest of another's.
  constructor(name) {
    this.name = name;
    this.take(sessionStorage.getItem(storageKey(name)) ?? shelved(name)[0]?.text ?? null);
    // The page that took this one's copy could not know that it is still open.
    window.addEventListener("storage", ({ key, newValue }) => {
      if (key === this.key && newValue === null && this.mine) this.write();
    });
  }

  get value() {
    return parsed(this.mine);
  }

  get others() {
    const all = shelved(this.name).filter(({ key, text }) => key !== this.key && text !== this.mine);
    return [...new Map(all.map((each) => [each.text, each])).values()];
  }

  // Carries on from another copy. What this page had before stays on the shelf.
  take(text) {
    this.key = `${storageKey(this.name)}#${crypto.randomUUID()}`;
    this.mine = text;
    if (text && this.write()) this.dropCopies();
  }

  keep(value) {
    this.mine = JSON.stringify({ ...value, at: Date.now() });
    return this.write();
  }

  clear() {
    sessionStorage.removeItem(storageKey(this.name));
    localStorage.removeItem(this.key);
    this.dropCopies();
    this.mine = null;
  }

  write() {
    // An outdated copy would win over the newer one at a reload.
    if (!store(sessionStorage, storageKey(this.name), this.mine)) sessionStorage.removeItem(storageKey(this.name));
    return store(localStorage, this.key, this.mine);
  }

  dropCopies() {
    for (const { key, text } of shelved(this.name)) {
      if (key !== this.key && text === this.mine) localStorage.removeItem(key);
    }
  }
}
