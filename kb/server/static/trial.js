// The relation that is being typed: typeset at once, and then with its verdict.

import { fill, h, trusted } from "./dom.js";
import { call } from "./server.js";

export class Trial {
  // `send(route, more)` asks about the draft. `locate()` gives the `place` to ask about and the `home` to show it in.
  constructor(send, locate, pause) {
    Object.assign(this, { send, locate, pause });
    this.relation = h("div");
    this.verdict = h("div", { class: "kbe-verdict", role: "status" });
    this.element = h("div", { class: "kbe-trial", role: "group", "aria-label": "As kb reads it", tabindex: 0 }, this.relation, this.verdict);
    this.turn = 0;
    this.reading = Promise.resolve();
  }

  // The verdict is out of sight from this moment, and an answer to an earlier turn is dropped.
  renew() {
    const turn = ++this.turn;
    this.verdict.ariaBusy = "true";
    clearTimeout(this.timer);
    this.timer = setTimeout(() => (this.reading = this.reading.then(() => this.read(turn))), this.pause);
  }

  async read(turn) {
    if (turn !== this.turn) return;
    const { place, home } = this.locate() ?? {};
    const { html, ticket } = place ? await this.send("relation", place).catch(() => ({})) : {};
    if (turn !== this.turn) return;
    if (!html) return this.element.remove();
    fill(this.relation, trusted(html));
    if (this.element.parentNode !== home) home.append(this.element);
    this.verdict.classList.toggle("kbe-deciding", Boolean(ticket));
    if (ticket) this.decide(ticket, turn);
    else this.settle();
  }

  async decide(ticket, turn) {
    if (this.asked?.ticket !== ticket) this.asked = { ticket, answer: call("decide", { ticket }) };
    const asked = this.asked;
    const content = await asked.answer.then(({ html }) => trusted(html), (error) => {
      asked.ticket = null;
      return h("p", { class: "kbe-hint" }, `No verdict: ${error.message}.`);
    });
    if (turn === this.turn) this.settle(content);
  }

  settle(content) {
    fill(this.verdict, content).ariaBusy = "false";
  }
}
