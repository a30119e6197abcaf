// Turns one of Pagefind's results into a row: the entry that matches best, and an excerpt of it.

import { spans, words } from "./words.js";

const LENGTH = 28;
const LEAD = 5;

const best = (items, worth) => items.map((item) => [item, worth(item)]).reduce((a, b) => (b[1] > a[1] ? b : a))[0];

/** Different words count for more than the same word again. */
const worthOf = (matches) => new Set(matches.map(({ word }) => word)).size + matches.length / (matches.length + 1);

/** A document's entries, each with the matches in it. A match's place is counted from the text, so is negative in the heading. */
async function entriesOf(result) {
  const { anchors, content } = await result.data();
  const terms = content.split(/\.?\s+/);
  return anchors.map(({ id, location }, number) => {
    const [url, address, title, heading, text] = JSON.parse(decodeURIComponent(id));
    const [start, end] = [location + words(heading).length, anchors[number + 1]?.location ?? Infinity];
    const inside = result.words.filter((place) => place >= location && place < end);
    return { url, address, title, text, matches: inside.map((place) => ({ place: place - start, word: terms[place] })) };
  });
}

/** Pieces of text, of which every second one is a match. */
function excerptOf({ text: written, matches }) {
  const text = written.normalize("NFC");
  const all = spans(text);
  const marks = matches.filter(({ place }) => all[place]);
  const near = (from) => marks.filter(({ place }) => place >= from && place < from + LENGTH);
  const first = best([0, ...marks.map(({ place }) => Math.max(0, place - LEAD))], (from) => worthOf(near(from)));
  const cuts = [...new Set(near(first).map(({ place }) => all[place]))].flatMap(({ start, end }) => [start, end]);
  const after = all[first + LENGTH]?.start;
  const pieces = [first ? all[first].start : 0, ...cuts].map((cut, n) => text.slice(cut, cuts[n] ?? after));
  if (first) pieces[0] = `… ${pieces[0]}`;
  if (after) pieces[cuts.length] += "…";
  return pieces;
}

/** Whether the query ends with this address's name, letter for letter. `Phi` and `phi` may both be names. */
export const isSpelt = ({ address }, query) => address.split("/")[1] === query.split(/[\s/#]+/).at(-1);

const entryWorth = ({ matches }) => 2 * worthOf(matches) + worthOf(matches.filter(({ place }) => place < 0)) / 2;

export async function rowOf(result, query) {
  const entries = await entriesOf(result);
  const entry = entries.find((each) => isSpelt(each, query)) ?? best(entries, entryWorth);
  return { ...entry, excerpt: excerptOf(entry) };
}
