// The documents that pass the filters, and all that is counted of them.

import { addressOf, redraw, state } from "./address.js";
import { COMPLAINT, PRAISE, run, topicWithId } from "./data.js";
import { present } from "./dom.js";
import { periodPhrase, range, ratio } from "./format.js";
import { host } from "./host.js";
import { fold, searchPatterns } from "./search.js";

/**
 * @typedef {object} Selected
 * @property {number[]} docs
 * @property {number} total The base of every share.
 * @property {Tally} tally
 * @property {boolean} isFiltered
 * @property {Analysis | null} analysis For a selection only the app has one, and it comes later.
 * @property {(without: string) => number[]} docsWithout Those that pass all filters but one.
 */

/** @type {{ key: string, summary: Summary, texts: Texts | null, selected: Selected } | null} */
let latest = null;
/** @type {WeakMap<Texts, string[]>} */
const foldedTexts = new WeakMap();

export const filterKey = () =>
  addressOf({ ...state, view: "", topic: null, list: "", page: 0, row: null, part: null });

export function selection() {
  const [key, { summary, texts }] = [filterKey(), run];
  if (latest?.key !== key || latest.summary !== summary || latest.texts !== texts)
    latest = { key, summary, texts, selected: select() };
  return latest.selected;
}

/** The parent, topic or subtopic that is open, if one is. */
export const openTopic = () => topicWithId(state.topic);
/** @param {Topic} topic */
export const countOf = (topic) => selection().tally.size[topic.place];
/** @param {Topic} topic */
export const shareOf = (topic) => ratio(countOf(topic), selection().total);
/** @param {Topic[]} topics */
export const byCount = (topics) =>
  topics.toSorted((a, b) => Number(a.isGeneral) - Number(b.isGeneral) || countOf(b) - countOf(a));

/** The first and last chosen period. @returns {Pair | null} */
export function chosenPeriods() {
  const names = run.summary.time?.names ?? [];
  const [first, last] = [state.from, state.to].map((name) => names.indexOf(name));
  if (first < 0 && last < 0) return null;
  const ends = [Math.max(first, 0), last < 0 ? names.length - 1 : last];
  return [Math.min(...ends), Math.max(...ends)];
}

/** The places of a column's chosen values. @param {number} column */
export function chosenValues(column) {
  const { column: name, values } = run.summary.groups[column];
  const chosen = state.groups.filter((group) => group[0] === name).map((group) => group[1]);
  return range(values.length).filter((value) => chosen.includes(values[value]));
}

/** Each filter in force: its words, what takes it away, and the test of a document. */
export function activeFilters() {
  const { summary, docs, texts } = run;
  const [query, periods] = [state.query.trim(), chosenPeriods()];
  const ofGroups = summary.groups.map(({ column, values }, at) => {
    const chosen = chosenValues(at);
    return (
      chosen.length > 0 && {
        name: `group ${at}`,
        label: `${column}: ${chosen.map((value) => values[value]).join(", ")}`,
        cleared: { groups: state.groups.filter((group) => group[0] !== column) },
        test: () => (/** @type {number} */ doc) => chosen.includes(docs.groups[at][doc]),
      }
    );
  });
  return present([
    ...ofGroups,
    periods &&
      summary.time && {
        name: "period",
        label: periodPhrase(summary.time, ...periods),
        cleared: { from: "", to: "" },
        test: () => (/** @type {number} */ doc) =>
          docs.period[doc] > periods[0] && docs.period[doc] <= periods[1] + 1,
      },
    state.area.length > 0 && {
      name: "area",
      label: "Area of the map",
      cleared: { area: [] },
      test: () => anyPoint(isInArea),
    },
    query &&
      (texts || !summary.text) && {
        name: "query",
        label: `Search: ${query}`,
        cleared: { query: "" },
        test: () => searchTest(query),
      },
  ]);
}

/** @returns {Selected} */
function select() {
  const { summary, nodes, answers } = run;
  const filters = activeFilters().map(({ name, test }) => ({ name, test: test() }));
  /** @type {Map<string, number[]>} */
  const known = new Map();
  /** @param {string} without */
  const docsWithout = (without) => {
    const key = filters.some(({ name }) => name === without) ? without : "";
    const others = filters.filter(({ name }) => name !== key);
    const docs = known.get(key) ?? others.reduce((left, { test }) => left.filter(test), answers);
    known.set(key, docs);
    return docs;
  };
  const docs = docsWithout("");
  if (!filters.length) {
    const [size, positive, negative] = /** @type {const} */ (["size", "positive", "negative"]).map(
      (field) => nodes.map((node) => node[field]),
    );
    const [total, tally] = [summary.answers, { size, positive, negative }];
    return { docs, total, tally, isFiltered: false, analysis: summary.analysis, docsWithout };
  }
  /** @type {Selected} */
  const selected = {
    docs,
    total: docs.length,
    tally: tallyOf(docs),
    isFiltered: true,
    analysis: null,
    docsWithout,
  };
  host.analyse(docs).then((analysis) => {
    selected.analysis = analysis;
    if (analysis && latest?.selected === selected) redraw();
  });
  return selected;
}

/** A document counts once for each node, however often it mentions it. @param {number[]} docs @returns {Tally} */
export function tallyOf(docs) {
  const { nodes, points } = run;
  /** @param {number | null} tone */
  const count = (tone) => {
    const [counts, lastDoc] = [nodes.map(() => 0), nodes.map(() => -1)];
    for (const doc of tone === null || run.summary.hasMentions ? docs : []) {
      for (let point = run.docs.first[doc]; point < run.docs.first[doc + 1]; point++) {
        if (tone !== null && points.tone[point] !== tone) continue;
        for (const { place } of nodes[points.node[point]].path) {
          if (lastDoc[place] !== doc) counts[place]++;
          lastDoc[place] = doc;
        }
      }
    }
    return counts;
  };
  return { size: count(null), positive: count(PRAISE), negative: count(COMPLAINT) };
}

/** @param {(point: number) => boolean} test @returns {(doc: number) => boolean} */
const anyPoint = (test) => (doc) => {
  for (let point = run.docs.first[doc]; point < run.docs.first[doc + 1]; point++)
    if (test(point)) return true;
  return false;
};

/** @param {number} point */
export function isInArea(point) {
  const [area, x, y] = [state.area, run.points.x[point], run.points.y[point]];
  let isOdd = false;
  for (let at = 0, before = area.length - 2; at < area.length; before = at, at += 2) {
    if (area[at + 1] > y === area[before + 1] > y) continue;
    const along = (y - area[at + 1]) / (area[before + 1] - area[at + 1]);
    if (x < area[at] + (area[before] - area[at]) * along) isOdd = !isOdd;
  }
  return isOdd;
}

/** Without texts, the topics' names and keywords are searched. @param {string} query @returns {(doc: number) => boolean} */
function searchTest(query) {
  const { texts, nodes, points, summary } = run;
  const patterns = searchPatterns(query);
  /** @param {string} text */
  const holdsAll = (text) => patterns.every((pattern) => pattern.test(text));
  if (!texts) {
    const found = nodes.map(({ path }) =>
      path.some(({ name, keywords }) => holdsAll(fold([name, ...keywords].join(" ")))),
    );
    return anyPoint((point) => found[points.node[point]]);
  }
  const folded = foldedTexts.get(texts) ?? texts.text.map(fold);
  foldedTexts.set(texts, folded);
  const id = summary.text?.hasIds ? query : null;
  return (doc) => texts.id[doc] === id || holdsAll(folded[doc]);
}

/** The points of these documents that lie in a node; without one, all. @param {Topic} [topic] @param {number[]} [docs] */
export function pointsIn(topic, docs = selection().docs) {
  const isInside = run.nodes.map(({ path }) => !topic || path.includes(topic));
  const found = [];
  for (const doc of docs)
    for (let point = run.docs.first[doc]; point < run.docs.first[doc + 1]; point++)
      if (isInside[run.points.node[point]]) found.push(point);
  return found;
}

/** @param {number[]} points */
export const docsOf = (points) => [...new Set(points.map((point) => run.points.doc[point]))];

/**
 * A node's documents, and all documents, in each period or in each group of a column. The filter
 * on that same column is left aside, so that a chart can show what lies beyond it.
 * @param {Topic | null} topic
 * @param {"period" | number} by
 * @returns {{ counts: number[], totals: number[] }}
 */
export function crossing(topic, by) {
  const { summary, docs } = run;
  const among = selection().docsWithout(by === "period" ? by : `group ${by}`);
  const table = by === "period" ? summary.analysis.trends : summary.analysis.groups[by];
  const width = table?.totals.length ?? 0;
  if (table && among === run.answers && (!topic || run.topics.includes(topic)))
    return { counts: topic ? table.counts[topic.place] : table.totals, totals: table.totals };
  /** @param {number[]} chosen */
  const count = (chosen) => {
    const counts = Array(width + 1).fill(0);
    for (const doc of chosen)
      counts[by === "period" ? docs.period[doc] : docs.groups[by][doc] + 1]++;
    return counts.slice(1);
  };
  const totals = count(among);
  return { counts: topic ? count(docsOf(pointsIn(topic, among))) : totals, totals };
}
