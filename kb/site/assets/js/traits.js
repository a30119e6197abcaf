// Reads a list such as "compact, not universal", and answers it from `data/traits.json`.
// A literal is a property's place, counted from 1, and negative for its absence.

import { load } from "./site.js";

export const loadField = () => load("data/traits.json");
export const DENIAL = /^\s*(not\s+|¬\s*)/i;
// Signs stay, since "~compact" is not "compact", nor "< c" the same as "= c".
const bare = (words) => words.toLowerCase().replace(/[\s$\\{}_]|(?<=[\p{L}\p{N}$}])-(?=[\p{L}\p{N}$])/gu, "") || words;

export const propertyOf = (field, literal) => field.properties[Math.abs(literal) - 1];
export const wordsOf = (field, literal) => `${literal < 0 ? "not " : ""}${propertyOf(field, literal).title}`;

function placesOf({ properties }, words) {
  for (const fold of [(text) => text, (text) => text.toLowerCase(), bare]) {
    const isMeant = ({ address, title, source }) => [address, address.split("/")[1], title, source].filter(Boolean).map(fold).includes(fold(words));
    const places = properties.flatMap((property, place) => (isMeant(property) ? [place + 1] : []));
    if (places.length) return places;
  }
  return [];
}

/** The literals, or a `fault` in words. */
export function read(field, query) {
  const literals = [];
  for (const pieces = query.split(","); pieces.length; ) {
    // A title may have commas of its own.
    let end = pieces.length;
    while (end > 1 && !placesOf(field, pieces.slice(0, end).join().replace(DENIAL, "").trim()).length) end--;
    const term = pieces.splice(0, end).join().trim();
    if (!term) continue;
    const [words, sign] = DENIAL.test(term) ? [term.replace(DENIAL, ""), -1] : [term, 1];
    const places = placesOf(field, words);
    if (!places.length) return { fault: `There is no property “${words}”.` };
    if (places[1]) return { fault: `“${words}” could be ${places.map((n) => propertyOf(field, n).address).join(" or ")}.` };
    literals.push(sign * places[0]);
  }
  return { literals: [...new Set(literals)] };
}

export const having = ({ objects }, literals) => objects.filter(({ traits }) => literals.every((each) => traits.includes(each)));
export const allowing = ({ objects }, literals) => objects.filter(({ traits }) => !literals.some((each) => traits.includes(-each)));

/** The statements by which chaining rules the literals out, or null if it does not. */
export function ruledOut({ rules }, literals) {
  if (literals.some((each) => literals.includes(-each))) return [];
  const known = new Map(literals.map((literal) => [literal, []]));
  for (let before = -1; known.size > before; ) {
    before = known.size;
    for (const [statement, clause] of rules) {
      const left = clause.filter((each) => !known.has(-each));
      if (left.length > 1 || known.has(left[0])) continue;
      const because = [...new Set([...clause.flatMap((each) => known.get(-each) ?? []), statement])];
      if (!left.length) return because;
      known.set(left[0], because);
    }
  }
  return null;
}
