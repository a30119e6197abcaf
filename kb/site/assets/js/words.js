// Cuts text into words, as `search_words.py` does for the index.

const SHARDS = 64;
const WORD = /(?:(?![µΆ-ώ])[\p{L}\p{N}])+|[Ά-ώ]{4,}|[µΆ-ώ]/gu;

const folded = (word) => word.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") || "0";

/** Each word of a text that is in NFC, with where it starts and ends. */
export function spans(text) {
  return [...text.matchAll(WORD)].map(({ 0: word, index }) => ({ word: folded(word), start: index, end: index + word.length }));
}

export const words = (text) => spans(text.normalize("NFC")).map(({ word }) => word);

export const key = (role, terms) => ["", role, ...terms, ""].join("ǂ");

export function shardOf(text) {
  return [...text].reduce((total, letter) => (total * 31 + letter.codePointAt(0)) % 65521, 0) % SHARDS;
}
