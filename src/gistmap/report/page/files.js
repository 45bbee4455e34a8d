// Files that the page hands to the reader.

import { run } from "./data.js";
import { el, present } from "./dom.js";
import { state } from "./address.js";
import { activeFilters } from "./selection.js";

const LONGEST_PART = 40;

/** @param {string} name @param {Blob} content */
export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60e3);
}

/** Four characters that differ between texts. @param {string} text */
function digest(text) {
  let hash = 0;
  for (const letter of text) hash = (Math.imul(hash, 31) + (letter.codePointAt(0) ?? 0)) >>> 0;
  return (hash % 36 ** 4).toString(36).padStart(4, "0");
}

/** @param {string} words */
function slug(words) {
  const plain = words.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]+/gu, "-");
  return [...plain].slice(0, LONGEST_PART).join("").replace(/^-|-$/g, "");
}

/**
 * Names the run, the subject and each filter. Where the words lose part of a filter, as they do of
 * an area or of quotes in a search, a digest tells it from others.
 * @param {string[]} subject
 * @param {string} suffix
 */
export function fileName(subject, suffix) {
  const filters = activeFilters().flatMap(({ name, label }) => {
    const isWhole = label.length <= LONGEST_PART && !/["“|<>+]/.test(label) && name !== "area";
    return [label, !isWhole && digest(label + (name === "area" ? state.area.join() : ""))];
  });
  const parts = present([run.summary.title.replace(/\.\w+$/, ""), ...subject, ...filters]);
  return `${present(parts.map(slug)).join("-")}.${suffix}`;
}
