// The run that the page shows. A `doc` is an index into `run.docs` and `run.texts`, and a `point`
// is one into `run.points`.

import { largest, range } from "./format.js";
import { unpackTable } from "./unpack.js";

export const STATUSES = ["ok", "no_fit", "empty", "unreadable"];
export const [COMPLAINT, NEUTRAL, PRAISE] = [0, 1, 2];
const POSITION_STEPS = 65535;

/**
 * @typedef {object} Run
 * @property {Summary} summary
 * @property {Topic[]} nodes By their place. The last is `none`.
 * @property {Topic[]} topics Largest first.
 * @property {Topic} none Stands for the documents that fit no topic.
 * @property {Docs} docs
 * @property {Points} points
 * @property {Texts | null} texts Null until they are unpacked, and in a report without text.
 * @property {number[]} answers The documents that are neither empty nor unreadable.
 * @property {boolean} isSampled Whether the page holds only some of the documents.
 */
export const run = /** @type {Run} */ ({ texts: null });

/** @param {Contents} contents @returns {Promise<Omit<Run, "texts">>} */
export async function unpackRun({ summary, ...tables }) {
  const packed = [tables.docs, tables.points, tables.shortened];
  const [ofDocs, ofPoints, ofTexts] = await Promise.all(packed.map(unpackTable));
  const [first, doc] = [new Uint32Array(summary.held + 1), new Uint32Array(tables.points.length)];
  ofDocs("points").forEach((count, at) => {
    first[at + 1] = first[at] + count;
    doc.fill(at, first[at], first[at + 1]);
  });
  /** @param {string} axis */
  const positions = (axis) => new Float32Array(ofPoints(axis)).map((at) => at / POSITION_STEPS);
  const [nodes, status] = [linkedNodes(summary), ofDocs("status")];
  return {
    summary,
    nodes,
    topics: nodes.slice(0, -1).filter((node) => node.level === "topic"),
    none: nodes[nodes.length - 1],
    docs: {
      first,
      status,
      topic: ofDocs("topic"),
      second: ofDocs("second"),
      row: ofDocs("row"),
      shortened: ofTexts("shortened"),
      period: ofDocs("period"),
      groups: summary.groups.map((_, at) => ofDocs(`group ${at}`)),
    },
    points: {
      doc,
      x: positions("x"),
      y: positions("y"),
      node: ofPoints("node"),
      confidence: ofPoints("confidence"),
      tone: ofPoints("tone"),
      start: ofPoints("start"),
      length: ofPoints("length"),
    },
    answers: range(summary.held).filter((each) => first[each + 1] > first[each]),
    isSampled: summary.held < summary.total,
  };
}

/** @param {Summary} summary */
function linkedNodes(summary) {
  /** @type {Topic[]} */
  const nodes = summary.nodes.map((node, place) => ({
    ...node,
    place,
    parent: null,
    children: [],
    path: [],
  }));
  const withId = new Map(nodes.map((node) => [node.id, node]));
  for (const node of nodes.toSorted((a, b) => b.size - a.size)) {
    node.parent = node.above === null ? null : (withId.get(node.above) ?? null);
    node.parent?.children.push(node);
  }
  for (const node of nodes) {
    for (let at = /** @type {Topic | null} */ (node); at; at = at.parent) node.path.push(at);
    node.colour ??= topicOf(node).colour;
  }
  return nodes;
}

/** The topic that a subtopic is part of; for any other node, itself. @param {Topic} node */
export const topicOf = (node) => node.path.find(({ level }) => level === "topic") ?? node;

/** @param {number | null} id */
export const topicWithId = (id) => run.nodes.find((node) => node.id === id);

/** @param {number} point */
export const nodeAt = (point) => run.nodes[run.points.node[point]];

/** @param {number} doc */
export function pointsOf(doc) {
  const { first } = run.docs;
  return range(first[doc + 1] - first[doc]).map((at) => first[doc] + at);
}

/** A document's topics, the main one first. @param {number} doc */
export const topicsOf = (doc) =>
  [...new Set([run.nodes[run.docs.topic[doc]], ...pointsOf(doc).map(nodeAt).map(topicOf)])].filter(
    (topic) => topic !== run.none,
  );

/** From 0 to 1, of the document's surest mention of a topic. @param {number} doc @param {Topic} topic */
export function confidenceIn(doc, topic) {
  const inside = pointsOf(doc).filter((point) => nodeAt(point).path.includes(topic));
  return largest(inside.map((point) => run.points.confidence[point])) / 1000;
}

/** @param {number | null} row @returns {number} -1 if the page lacks that row. */
export const docInRow = (row) => (row ? run.docs.row.indexOf(row) : -1);

/**
 * Where a mention lies in its document. Python counts code points, and JavaScript UTF-16 units.
 * @param {number} point
 * @param {string} text
 * @returns {Pair}
 */
export function spanOf(point, text) {
  const start = run.points.start[point];
  const end = start + run.points.length[point];
  if (!/[\ud800-\udbff]/.test(text)) return [start, end];
  const letters = [...text.slice(0, 2 * end)];
  return [letters.slice(0, start).join("").length, letters.slice(0, end).join("").length];
}

/** A mention's own words, or the whole text of a document that has one subject. @param {number} point */
export function quoteOf(point) {
  const text = run.texts?.text[run.points.doc[point]] ?? "";
  return run.summary.hasMentions ? text.slice(...spanOf(point, text)) : text;
}
