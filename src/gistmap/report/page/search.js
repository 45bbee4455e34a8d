// Finding words in texts, whatever their case, accents or width.

import { el } from "./dom.js";

const NOT_ASCII = /[^\0-\x7f]/;
// Latin, Hebrew and Arabic marks only: in Indic scripts a mark makes another word.
const OPTIONAL_MARKS = /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0655]/g;
/** @type {Record<string, string>} */
const VARIANTS = { ς: "σ", ß: "ss", ı: "i", "’": "'", "‘": "'" };
/** Other scripts have no spaces, or join articles to the front of a word, so any part matches. */
const SPACED = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}0-9]";
const [STARTS_SPACED, ENDS_SPACED] = [`^${SPACED}`, `${SPACED}$`].map((it) => new RegExp(it, "u"));
const TERM = /["“]([^"”]+)["”]?|[^\s"“”|]+|\|/g;

/** @param {string} text */
export function fold(text) {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  const bare = text.normalize("NFKD").replace(OPTIONAL_MARKS, "").normalize("NFC");
  return bare.toLowerCase().replace(/[ςßı’‘]/g, (letter) => VARIANTS[letter]);
}

/** Matches in folded text, from the start of a word. @param {string} words @param {boolean} isWhole */
function source(words, isWhole) {
  const folded = fold(words).trim();
  const literal = folded.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  // Looking back from the end lets the engine scan for the letters first, which is much faster.
  const start = STARTS_SPACED.test(folded) ? `(?<!${SPACED}${literal})` : "";
  return literal + start + (isWhole && ENDS_SPACED.test(folded) ? `(?!${SPACED})` : "");
}

/** @param {string} words @param {boolean} [isWhole] */
export const wordPattern = (words, isWhole = true) => new RegExp(source(words, isWhole), "u");

/** A text must match every pattern. Terms joined by `OR` or `|` make one. @param {string} query */
export function searchPatterns(query) {
  /** @type {string[][]} */
  const groups = [];
  let joins = false;
  for (const [term, quoted] of query.matchAll(TERM)) {
    const isOr = term === "|" || (term === "OR" && groups.length > 0);
    const own = !isOr && source(quoted ?? term, Boolean(quoted));
    if (own && joins && groups.length) groups[groups.length - 1].push(own);
    else if (own) groups.push([own]);
    joins = isOr;
  }
  return groups.map((any) => new RegExp(any.join("|"), "u"));
}

/** The start and end of each match in the text as written, in order. @param {string} text @param {RegExp[]} patterns */
function matchRanges(text, patterns) {
  /** @type {number[]} */
  const origins = [];
  let folded = "";
  for (const { 0: letter, index } of text.matchAll(/\P{M}\p{M}*/gu)) {
    folded += fold(letter);
    while (origins.length < folded.length) origins.push(index);
  }
  origins.push(text.length);
  return patterns
    .flatMap((pattern) => [...folded.matchAll(new RegExp(pattern, "gu"))])
    .map((found) => [origins[found.index], origins[found.index + found[0].length]])
    .sort((first, second) => first[0] - second[0]);
}

/** The text as nodes, with its matches marked. @param {string} text @param {RegExp[]} patterns */
export function marked(text, patterns) {
  const pieces = [];
  let done = 0;
  for (const [start, end] of patterns.length ? matchRanges(text, patterns) : []) {
    if (end <= done) continue;
    pieces.push(text.slice(done, start), el("mark", text.slice(Math.max(start, done), end)));
    done = end;
  }
  return [...pieces, text.slice(done)];
}

/**
 * About `length` characters on one line, around the first match.
 * @param {string} text
 * @param {number} length
 * @param {RegExp[]} patterns
 */
export function excerpt(text, length, patterns) {
  const line = text.replace(/\s+/g, " ").trim();
  const first = patterns.length && line.length > length ? fold(line).search(patterns[0]) : 0;
  const from = first > length / 2 ? first - 50 : 0;
  const start = from + (from ? line.slice(from, from + 20).indexOf(" ") + 1 : 0);
  const cut = line.slice(start, start + length).replace(/^\p{Cs}|\p{Cs}$/gu, "");
  return marked(`${start ? "…" : ""}${cut}${start + length < line.length ? "…" : ""}`, patterns);
}
