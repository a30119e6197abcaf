// Answers a query: what has that address or name, and then what has all those words.

import { isSpelt, rowOf } from "./hits.js";
import { load, root } from "./site.js";
import { having, loadField, read } from "./traits.js";
import { key, shardOf, words } from "./words.js";

const RANKS = ["0", "1", "2", "3"];
const LONGEST_ID = 8;
const FEW = 10;
let joining = null;
let outdated = false;
document.addEventListener("kb:refresh", () => (outdated = true));

/** Pagefind, with every part of the index. */
async function joined(earlier) {
  const [parts, pagefind] = await Promise.all([load("pagefind/parts.json"), import(new URL("pagefind/pagefind.js", root))]);
  if (earlier) await earlier.then(() => pagefind.destroy(), () => pagefind.destroy());
  await pagefind.init();
  await Promise.all(parts.map((part) => pagefind.mergeIndex(new URL(`pagefind/${part}/`, root).href)));
  return pagefind;
}

async function ask(text, filters) {
  if (outdated || !joining) {
    outdated = false;
    joining = joined(joining);
    joining.catch(() => (outdated = true));
  }
  return (await (await joining).search(text, filters ? { filters } : {})).results;
}

/** In quotes, Pagefind matches whole stems and nothing else. */
const quoted = (text) => `"${text}"`;
const byRank = (text) => Promise.all(RANKS.map((rank) => ask(text, { rank })));

function among(results, others) {
  const ids = new Set(others.map(({ id }) => id));
  return results.filter(({ id }) => ids.has(id));
}

/** A statement or record from the table of addresses, which answers before the index has loaded. */
async function byAddress(query) {
  const [record, ...name] = query.toLowerCase().split(/[\s/#]+/).filter(Boolean);
  if (!/^[a-z][a-z0-9]*-./.test(record)) return null;
  const table = await load(`data/addresses/${shardOf(record)}.json`);
  const found = table[name.length ? `${record}/${name.join("-")}` : record];
  return found && { address: found[0], url: found[1], title: found[2], excerpt: [] };
}

/** For a list of properties, on a site that has any: the way to the objects that have them. */
async function byTraits(query) {
  const page = new URL("deductions/", root).href;
  if (!/,|^(not\s|¬)/i.test(query) || ![...document.querySelectorAll("nav a")].some(({ href }) => href === page)) return null;
  const field = await loadField();
  const { literals, fault } = read(field, query);
  if (fault || !literals.length) return null;
  const names = having(field, literals).map(({ title }) => title);
  const excerpt = [names.length ? names.slice(0, 8).join(", ") + (names[8] ? ", …" : "") : "None is known."];
  return { address: "", url: `deductions/?q=${encodeURIComponent(query)}`, title: `Objects that are ${query}`, excerpt };
}

/** The documents of the record whose ID starts the query, and how many terms that ID has. */
async function scopeOf(terms) {
  for (let length = Math.min(terms.length - 1, LONGEST_ID); length > 1; length--) {
    const inside = await ask(quoted(key("in", terms.slice(0, length))));
    if (inside.length) return { inside, length };
  }
  return null;
}

async function byName(terms, query, scope) {
  const found = [];
  for (const role of ["is", "was"]) {
    for (const all of await byRank(quoted(key(role, terms)))) {
      const results = scope ? among(all, scope.inside) : all;
      const rows = results.length > FEW ? [] : await Promise.all(results.map((result) => rowOf(result, query)));
      found.push(results.filter((_, n) => rows[n] && isSpelt(rows[n], query)), results);
    }
  }
  return found.flat();
}

/**
 * What to ask Pagefind for a word, and which results to keep; null if nothing has the word.
 * Left to itself it drops an unknown word, or cuts it back until it is known: `banana` becomes `b`.
 */
async function meaningOf(word, termOf) {
  const known = await load(`pagefind/words/${shardOf([...word][0])}.json`);
  const [whole] = known.find(([other]) => other.startsWith(word)) ?? [];
  const term = termOf(word);
  const limited = async (term) => ({ term, only: await inPartsWith(term, known, termOf) });
  if (whole === word) return limited(term);
  if (whole && term === word) {
    // `probabilit` has run past the stem `probabl`, and must be completed.
    const [[sample], begun] = await Promise.all([ask(quoted(termOf(whole))), ask(word)]);
    const reaches = begun.some(({ id, words }) => id === sample?.id && words.includes(sample.words[0]));
    return limited(reaches ? word : termOf(whole));
  }
  const only = await ask(quoted(term));
  return only.length ? { term, only } : null;
}

/** A term's true results, when the index is in parts: each part that lacks it would cut it back. */
async function inPartsWith(term, known, termOf) {
  const others = await load("pagefind/parts.json");
  if (!others.length) return null;
  const bits = known.reduce((all, [word, own]) => (word.startsWith(term) && termOf(word) === word ? all | own : all), 0);
  const any = [0, ...others].filter((part) => (bits >>> part) & 1).map(String);
  return (await Promise.all([ask(quoted(term)), any.length ? ask(term, { part: { any } }) : []])).flat();
}

/** A list of results for each rank. */
async function byWords(typed, termOf) {
  const meanings = await Promise.all(typed.map((word) => meaningOf(word, termOf)));
  if (meanings.includes(null)) return RANKS.map(() => []);
  const limits = meanings.map(({ only }) => only).filter(Boolean);
  const ranked = await byRank(meanings.map(({ term }) => term).join(" "));
  return ranked.map((results) => limits.reduce(among, results));
}

async function resultsFor(query) {
  const greek = await load("data/greek.json");
  const termOf = (word) => (Object.hasOwn(greek, word) ? greek[word] : word);
  const typed = words(query);
  const terms = typed.map(termOf);
  if (!terms.length) return [];
  const scope = await scopeOf(terms);
  const named = [await byName(terms, query), scope ? await byName(terms.slice(scope.length), query, scope) : []];
  const anywhere = await (/^".+"$/.test(query) ? byRank(quoted(terms.join(" "))) : byWords(typed, termOf));
  const inRecord = scope ? await byWords(typed.slice(scope.length), termOf) : [];
  const worded = anywhere.map((results, rank) => [scope ? among(inRecord[rank], scope.inside) : [], results]);
  const seen = new Set();
  return [named, worded].flat(3).filter(({ id }) => !seen.has(id) && seen.add(id));
}

/** Yields answers, the last of them `whole`. Each hit is a function that fetches its row. */
export async function* find(query) {
  const [early, objects] = await Promise.all([byAddress(query), byTraits(query)]);
  if (early) yield { hits: [() => early], whole: false };
  const hits = (await resultsFor(query)).map((result) => () => rowOf(result, query));
  if (objects) hits.unshift(() => objects);
  yield { hits: hits.length || !early ? hits : [() => early], whole: true };
}
