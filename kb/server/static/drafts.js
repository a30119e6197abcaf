// Unsaved work, kept in the browser. A tab's own copy wins, so two tabs never trade drafts;
// the shared copy is what a closed tab leaves behind.

import { state } from "./server.js";

export class Shelf {
  constructor(name) {
    this.key = `kb:${state.project}:${name}`;
    this.mine = sessionStorage.getItem(this.key) ?? localStorage.getItem(this.key);
  }

  get value() {
    return JSON.parse(this.mine);
  }

  // Whether it was kept: storage can be full.
  keep(value) {
    this.mine = JSON.stringify(value);
    try {
      sessionStorage.setItem(this.key, this.mine);
      localStorage.setItem(this.key, this.mine);
      return true;
    } catch {
      return false;
    }
  }

  clear() {
    sessionStorage.removeItem(this.key);
    if (localStorage.getItem(this.key) === this.mine) localStorage.removeItem(this.key);
    this.mine = null;
  }
}
