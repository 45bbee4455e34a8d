// Why a document with one subject is in its topic: its words that are common there and rare elsewhere.

import { run } from "../data.js";
import { fold } from "../search.js";
import { spaced } from "./ranking.js";

const [TOPIC_SAMPLE, OTHER_SAMPLE] = [300, 900];
const LONGEST = 3000;
const MOST_WORDS = 6;
/** A word must be this many times as common in the topic's other documents as elsewhere. */
const LEAST_LIFT = 2;
/** In a larger topic, one other document with the word is no sign that it is common. */
const SMALL_TOPIC = 20;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** @type {WeakMap<Topic, Map<string, number>[]>} */
const known = new WeakMap();

/** @param {string} text */
function wordsOf(text) {
  const pieces = UNSPACED.test(text)
    ? [...segmenter.segment(text)].map(({ segment }) => segment)
    : [text];
  return new Set(pieces.flatMap((piece) => piece.match(/\p{L}[\p{L}\p{M}\p{N}]+/gu) ?? []));
}

/** For each word, how many of these documents hold it. Under "", how many there are. @param {number[]} docs */
function wordCounts(docs) {
  const counts = new Map([["", docs.length]]);
  for (const doc of docs)
    for (const word of wordsOf(fold(run.texts?.text[doc].slice(0, LONGEST) ?? "")))
      counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** The most typical first, as the document writes them. @param {number} doc @param {Topic} topic */
export function typicalWords(doc, topic) {
  /** @param {boolean} isInside @param {number} most */
  const sample = (isInside, most) =>
    spaced(
      run.answers.filter((each) => (run.docs.topic[each] === topic.place) === isInside),
      most,
    );
  const [inside, outside] =
    known.get(topic) ?? [sample(true, TOPIC_SAMPLE), sample(false, OTHER_SAMPLE)].map(wordCounts);
  known.set(topic, [inside, outside]);
  const spellings = new Map(
    [...wordsOf(run.texts?.text[doc] ?? "")].map((word) => [fold(word), word]),
  );
  return [...spellings]
    .map(([folded, word]) => {
      // One of those in the topic may be this document itself.
      const [others, all] = [(inside.get(folded) ?? 0) - 1, inside.get("") || 1];
      const here = others >= (all < SMALL_TOPIC ? 1 : 2) ? others / all : 0;
      const elsewhere = ((outside.get(folded) ?? 0) + 0.5) / ((outside.get("") ?? 0) + 1);
      return { word, lift: here / elsewhere, weight: here * Math.log(here / elsewhere) ** 2 };
    })
    .filter(({ lift }) => lift >= LEAST_LIFT)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_WORDS)
    .map(({ word }) => word);
}
