// Answers a query: an exact address first, then Pagefind's matches.

import { load, root } from "./site.js";

const SHARDS = 64;
const MOST = 10;
let engine = null;
let outdated = false;
document.addEventListener("kb:refresh", () => (outdated = true));

function shardOf(record) {
  return [...record].reduce((total, letter) => (total * 31 + letter.codePointAt(0)) % 65521, 0) % SHARDS;
}

async function byAddress(query) {
  const match = query.toLowerCase().match(/^([a-z][a-z0-9]*-[^\s/]+)(\/[^\s/]+)?\/?$/);
  if (!match) return [];
  const [, record, name = ""] = match;
  const table = await load(`data/addresses/${shardOf(record)}.json`);
  const found = table[record + name] ?? table[record];
  return found ? [{ address: found[0], url: encodeURI(found[1]), title: found[2], excerpt: "" }] : [];
}

async function pagefind() {
  if (outdated && engine) await engine.destroy();
  outdated = false;
  engine ??= await import(new URL("pagefind/pagefind.js", root));
  return engine;
}

/** The index holds Greek letters, wherever a text has either the letter or its name. */
async function inLetters(query) {
  const greek = await load("data/greek.json");
  const letter = (word) => (Object.hasOwn(greek, word.toLowerCase()) ? greek[word.toLowerCase()] : word);
  return query.normalize("NFKC").replace(/\p{L}+/gu, letter);
}

/** The entry of a document that has most of the matches. Its heading's id holds its URL and address. */
function bestEntry(page) {
  const headed = page.sub_results.filter((part) => part.anchor);
  const best = headed.sort((a, b) => b.locations.length - a.locations.length)[0];
  const heading = best?.anchor ?? page.anchors[0];
  const [url, address] = heading.id.split("|");
  return {
    url: url.replace("%23", "#"),
    address: decodeURIComponent(address),
    title: heading.text,
    excerpt: (best ?? page).excerpt,
  };
}

export async function* find(query) {
  const exact = await byAddress(query);
  if (exact.length) yield exact;
  const { results } = await (await pagefind()).search(await inLetters(query));
  const pages = await Promise.all(results.slice(0, MOST).map((result) => result.data()));
  yield [...exact, ...pages.map(bestEntry).filter((entry) => entry.url !== exact[0]?.url)];
}
