// The edit page: one draft, seen as a form or as YAML, previewed as it changes.
// A draft is {base, text, form, note, renamed}, as kb/server/drafts.py describes.

import { Aside } from "./aside.js";
import { conflictView } from "./conflict.js";
import { ask, explained, labelled } from "./dialog.js";
import { button, counted, fill, h, located, trusted } from "./dom.js";
import { parsed, Shelf } from "./drafts.js";
import { Form } from "./form.js";
import { call, follow, state } from "./server.js";
import { Trial } from "./trial.js";
import { verify } from "./verdicts.js";
import { Yaml } from "./yaml.js";

const PAUSE = 250; // Milliseconds without typing before a preview.

const root = document.getElementById("kb-editor");
const part = (name) => root.querySelector(`[data-part=${name}]`);
const id = root.dataset.record;
const page = `/${encodeURIComponent(id)}/`;
const shelf = new Shelf(`draft:${id}`);

let fields, draft, view, timer;
let edits = 0; // An answer about an earlier draft is dropped.
let kept = true;
let saved = false;

// The history note joins the file only when it is saved.
const send = (route, more) => call(route, { id, ...draft, note: "", ...more });
const say = (words) => part("status").textContent !== words && fill(part("status"), words);
const complain = (error) => fill(part("notice"), explained(error));

// Only one call about the draft is under way at a time, in the order asked.
let queue = Promise.resolve();
const inTurn = (work) => (queue = queue.then(work).catch(complain));

const aside = new Aside(part("aside"), id, shelf, (other) => inTurn(() => open(other)));
const locate = () => (draft.form ? view.relation : { place: { caret: view.caret }, home: part("trial") });
const trial = new Trial(send, locate, PAUSE);

// With `other`, it carries on from that draft on the shelf, and leaves the present one there.
async function open(other) {
  const before = edits;
  const file = await call("open", { id });
  const restored = other ? parsed(other) : shelf.value;
  if (!restored && file.base === null) throw new Error(`there is no record ${id}`);
  const opened = restored ?? { base: file.base, text: null, form: null };
  const { text, form } = opened.form ? opened : await call("convert", { id, ...opened });
  // What was typed meanwhile belongs to the draft that is on the screen.
  if (before !== edits) return;
  if (other && !kept) throw new Error("this browser's storage is full, so the present draft would be lost");
  if (other) shelf.take(other);
  aside.showDrafts();
  fields = file.fields;
  draft = restored ? { ...restored, text } : { ...opened, text, form: view instanceof Yaml ? null : form };
  fill(part("path"), file.path);
  fill(part("notice"), restored && h("p", { class: "kbe-note" }, "Your unsaved draft has been restored."));
  draw();
  await preview();
}

async function switchTo(tab, { quietly = false } = {}) {
  const before = edits;
  const { text, form, renamed } = await send("convert");
  if (before !== edits) return switchTo(tab, { quietly });
  if (tab === "form" && !form && !quietly) throw new Error("the form cannot show this YAML until its errors are mended");
  Object.assign(draft, { text, renamed, form: tab === "form" ? form : null });
  if (shelf.value) kept = shelf.keep(draft);
  draw();
}

function draw() {
  const complete = (groups, words) =>
    call("complete", { groups, words, within: id }).then(({ options }) => options, () => []);
  const moved = () => trial.renew();
  view = draft.form
    ? new Form(fields, draft.form, { complete, changed, moved, named: () => inTurn(preview) })
    : new Yaml(draft.text, { changed: (text) => { draft.text = text; changed(); }, moved });
  trial.element.remove();
  trial.renew();
  fill(part("view"), view.element);
  for (const tab of tabs) {
    const chosen = (tab.dataset.tab === "form") === Boolean(draft.form);
    Object.assign(tab, { ariaSelected: String(chosen), tabIndex: chosen ? 0 : -1 });
    if (chosen) part("view").setAttribute("aria-labelledby", tab.id);
  }
  showConflict(null);
}

function changed() {
  edits++;
  kept = shelf.keep(draft);
  trial.renew();
  clearTimeout(timer);
  // A long record's previews are slow, so one that a later edit has overtaken is skipped.
  const mine = edits;
  timer = setTimeout(() => inTurn(() => mine === edits && preview()), PAUSE);
}

async function preview() {
  if (saved || !draft) return;
  if (!state.online) return say("kb serve has stopped. Your draft is kept in this browser; start it again to save.");
  const before = edits;
  let answer;
  try {
    answer = await send("preview");
  } catch (error) {
    if (!error.conflict) return void say(error.message);
    return shelf.value ? showConflict(error.conflict) : open();
  }
  if (before !== edits) return answer;
  if (answer.rewrites && view.follow?.(answer.rewrites)) {
    view.problems = null;
    changed();
  }
  show(answer);
  return answer;
}

function show({ problems, preview, review, changed }) {
  showConflict(null);
  // Drawing the same problems again would take their buttons from under the pointer.
  if (JSON.stringify(problems) !== JSON.stringify(view.problems)) showProblems(problems);
  if (preview) fill(part("preview"), trusted(preview));
  part("outdated").hidden = Boolean(preview);
  if (review) fill(part("review"), trusted(review));
  trackFocus();
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const keeping = kept ? "Draft kept in this browser." : "This browser's storage is full, so the draft is not kept.";
  say([errors ? `${counted(errors, "error")} to mend. ` : "", changed || draft.note ? keeping : "No changes."].join(""));
  if (!changed && !draft.note) shelf.clear();
  aside.showDrafts();
}

function showProblems(problems) {
  view.show(problems);
  const place = (problem) => problem.path && (draft.form || problem.line)
    ? button(draft.form ? "Show" : `Line ${problem.line}`, () => reveal(problem), { look: "kbe-quiet" })
    : problem.file && h("code", {}, located(problem));
  fill(part("problems"), problems.map((problem) =>
    h("li", { class: `kbe-problem kbe-${problem.severity}` }, place(problem), " ", problem.message)));
}

// Keeps the entry that is being edited in sight in the preview.
function trackFocus() {
  const name = document.activeElement.closest(".kbe-card[data-name]")?.dataset.name;
  const entry = name && part("preview").querySelector(`[data-name="${CSS.escape(name)}"]`);
  if (entry) part("preview").parentNode.scrollTop = entry.offsetTop - 8;
  else if (document.activeElement.matches(".kbe-form > .kbe-field > *")) part("preview").parentNode.scrollTop = 0;
}

async function reveal(problem) {
  if (await view.reveal(problem)) return;
  await inTurn(() => switchTo("yaml").then(preview));
  view.reveal(problem);
}

function showConflict(versions) {
  const fresh = versions && !part("conflict").firstChild;
  const resume = (chosen, passedOver) => inTurn(async () => {
    if (!part("conflict").firstChild) return;
    if (passedOver) aside.add(passedOver);
    const tab = draft.form ? "form" : "yaml";
    draft = { base: versions.base, form: null, note: draft.note, ...chosen };
    changed();
    await switchTo(tab, { quietly: true });
  });
  fill(part("conflict"), versions && conflictView(versions, resume));
  part("work").hidden = part("bar").hidden = Boolean(versions);
  for (const version of part("conflict").querySelectorAll("pre")) {
    version.scrollTop = (version.querySelector("mark")?.offsetTop ?? 0) - 60;
  }
  if (!fresh) return;
  document.querySelector(".kbe-dialog")?.close();
  part("conflict").querySelector("h2").focus();
}

async function review() {
  const before = edits;
  const answer = await preview();
  // The review must show all that will be saved.
  if (answer && before !== edits) return review();
  if (!answer || document.querySelector(".kbe-dialog")) return;
  if (answer.refused) return void reveal(answer.problems[0]);
  if (!answer.changed && !draft.note) return;
  const oninput = () => {
    draft.note = input.value;
    kept = shelf.keep(draft);
  };
  const input = h("input", { type: "text", value: draft.note, autofocus: true, oninput });
  const content = [trusted(answer.review), labelled("History note", input, "Optional. It joins the record's history, with today's date.")];
  const choices = { Save: () => save(false) };
  if (answer.checkable) choices["Save and verify"] = () => save(true);
  ask(`Save ${id}`, content, choices);
}

async function save(thenVerify) {
  saved = true;
  try {
    await send("save", { note: draft.note });
  } catch (error) {
    saved = false;
    if (error.conflict) return showConflict(error.conflict);
    throw error;
  }
  shelf.clear();
  try {
    if (thenVerify) await verify(id);
    location.assign(page);
  } catch (error) {
    ask("Saved, but not verified", explained(error)).addEventListener("close", () => location.assign(page));
  }
}

function discard() {
  if (!shelf.value) return location.assign(page);
  ask("Discard your draft?", h("p", {}, "The file stays as it is."), {
    Discard() {
      shelf.clear();
      location.assign(page);
    },
  });
}

const tabs = [...root.querySelectorAll("[role=tab]")];
for (const tab of tabs) {
  tab.onclick = () => inTurn(async () => {
    await switchTo(tab.dataset.tab);
    fill(part("notice"));
    await preview();
  });
  tab.onkeydown = (event) => {
    if (!["ArrowLeft", "ArrowRight"].includes(event.key)) return;
    const other = tabs.find((each) => each !== tab);
    other.focus();
    other.click();
  };
}
part("save").onclick = () => inTurn(review);
part("view").addEventListener("focusin", trackFocus);
part("discard").onclick = discard;
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
  event.preventDefault();
  part("save").focus();
  inTurn(review);
});
window.addEventListener("beforeunload", (event) => kept || saved || event.preventDefault());
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

follow(["version", "online"], () => {
  if (view) trial.renew();
  inTurn(view ? preview : open);
});
