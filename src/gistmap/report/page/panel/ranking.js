// Choosing the documents and quotes that show best what a topic is.

import { quoteOf, run } from "../data.js";
import { range } from "../format.js";
import { spotOf } from "../map/spots.js";
import { fold, wordPattern } from "../search.js";

const MOST_CANDIDATES = 1500;
/** A list shows about this much of a text, so words beyond it do not speak for it. */
const OPENING = 240;
/** A quote of fewer characters rarely makes sense alone. */
const FULL_QUOTE = 60;
const KEYWORDS = 6;
/** How much less a second quote from the same subtopic is worth. */
const REPETITION = 0.35;

/** @param {number[]} points @param {number} most */
export const spaced = (points, most) =>
  points.length > most
    ? range(most).map((at) => points[Math.floor((at * points.length) / most)])
    : points;

/**
 * The best few points of a topic, with different texts and from different documents. They hold its
 * name and keywords, are sure and central, and between them cover its subtopics.
 * @param {Topic} topic
 * @param {number[]} points
 * @param {number} count
 */
export function tellingPoints(topic, points, count) {
  const { x, y, confidence, doc, node } = run.points;
  const candidates = spaced(points, MOST_CANDIDATES);
  const [centreX, centreY, spread] = spotOf(candidates) ?? [0, 0, 0];
  const inName = topic.name
    .split(/[\s,]+/)
    .filter((word) => word.length > 3 || word === topic.name);
  const [ofName, ofKeywords] = [inName, topic.keywords.slice(0, KEYWORDS)].map((words) =>
    words.map((word) => wordPattern(word.replace(/(?<=\w{3})s$/, ""), false)),
  );
  /** @param {RegExp[]} patterns @param {string} text */
  const held = (patterns, text) => patterns.filter((pattern) => pattern.test(text)).length;
  let left = candidates.map((point) => {
    const quote = quoteOf(point).trim();
    const text = fold(quote.slice(0, OPENING));
    const far = Math.hypot(x[point] - centreX, y[point] - centreY) / (4 * spread + 1e-3);
    const merit =
      held(ofName, text) / Math.max(ofName.length, 1) +
      0.25 * Math.min(held(ofKeywords, text), 2) +
      confidence[point] / 1000 +
      0.8 * Math.min(quote.length / FULL_QUOTE, 1) -
      0.4 * Number(quote.length > OPENING) -
      0.5 * Math.min(far, 1);
    return { point, text, merit };
  });
  const chosen = [];
  while (chosen.length < count && (left = left.filter(({ text }) => text)).length) {
    const best = left.reduce((most, each) => (each.merit > most.merit ? each : most));
    chosen.push(best.point);
    left = left.filter(({ point, text }) => text !== best.text && doc[point] !== doc[best.point]);
    for (const each of left) if (node[each.point] === node[best.point]) each.merit -= REPETITION;
  }
  return chosen;
}

/** Each document's surest point among these, surest first. @param {number[]} points */
export function surestPerDocument(points) {
  const { confidence, doc } = run.points;
  /** @type {Map<number, number>} */
  const surest = new Map();
  for (const point of points) {
    const rival = surest.get(doc[point]);
    if (rival === undefined || confidence[point] > confidence[rival]) surest.set(doc[point], point);
  }
  return [...surest.values()].sort((a, b) => confidence[b] - confidence[a] || a - b);
}
