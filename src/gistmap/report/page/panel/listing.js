// Lists of documents and of quotes.

import { go, state } from "../address.js";
import { button, iconButton, switcher } from "../controls.js";
import { csvButton } from "../csv.js";
import { COMPLAINT, PRAISE, STATUSES, quoteOf, run } from "../data.js";
import { byId, el, present } from "../dom.js";
import { capitalised, counted, number, percent } from "../format.js";
import { host } from "../host.js";
import { dot, inTheirScript, theirs } from "../pieces.js";
import { excerpt, fold, searchPatterns } from "../search.js";
import { docsOf, pointsIn } from "../selection.js";
import { surestPerDocument, tellingPoints } from "./ranking.js";

const PAGE_SIZE = 20;
const [TYPICAL, TYPICAL_OF_TONE] = [5, 3];
export const TONES = ["complaint", "neutral", "praise"];

/** @typedef {{ doc: number, point?: number }} Entry */

/** @param {number} point @returns {Entry} */
const entryOf = (point) => ({ doc: run.points.doc[point], point });

/** What a document that has no topic is. @param {number} doc */
export const statusWords = (doc) =>
  run.docs.status[doc] < 2 ? "Fits no topic" : capitalised(STATUSES[run.docs.status[doc]]);

/** @param {Topic} topic */
const named = (topic) => el("span.name", dot(topic), theirs(topic.name));

/** @param {Entry} entry @param {Texts} texts */
function card({ doc, point }, texts) {
  const { docs, points, nodes, none, summary } = run;
  const [topic, second] = [nodes[docs.topic[doc]], nodes[docs.second[doc]]];
  const patterns = searchPatterns(state.query);
  const quote = point === undefined || state.topic === none.id ? "" : quoteOf(point);
  // In a search, a quote that lacks the words gives way to the passage that has them.
  const isQuote = summary.hasMentions && quote && patterns.every((it) => it.test(fold(quote)));
  const text = isQuote ? quote : texts.text[doc].trim() || texts.id[doc];
  // A bare number says nothing without its column's name.
  const cells = present(
    texts.cells.map(({ [doc]: cell }, at) =>
      /^-?\d{1,3}([.,]\d+)?$/.test(cell) ? `${summary.text?.cells[at]} ${cell}` : cell,
    ),
  );
  const facts =
    state.list === "doubtful" && point !== undefined
      ? [
          el("span", `${percent(points.confidence[point] / 1000)} confident`),
          !summary.hasMentions && second !== none && [el("span", "· runner-up"), named(second)],
        ]
      : [
          point === undefined && (topic === none ? el("span", statusWords(doc)) : named(topic)),
          cells.length > 0 &&
            el(
              "span.cells",
              cells.map((cell, at) => [at && " · ", theirs(cell)]),
            ),
        ];
  const part = point === undefined || !summary.hasMentions ? null : point - docs.first[doc];
  return el(
    "li",
    button(
      isQuote && point !== undefined ? `.doc-card.quote.${TONES[points.tone[point]]}` : ".doc-card",
      `doc-${docs.row[doc]}-${part}`,
      () => go({ row: docs.row[doc], part }),
      el("span.text", inTheirScript(), excerpt(text, 240, patterns)),
      el("span.facts", facts),
    ),
  );
}

/** @param {Entry[]} entries @param {Texts} texts */
const cards = (entries, texts) =>
  el(
    "ol.documents",
    entries.map((entry) => card(entry, texts)),
  );

/** @param {Entry[]} entries @param {Texts} texts */
function paged(entries, texts) {
  if (!entries.length) return el("p.note.after", "No document matches.");
  const last = Math.ceil(entries.length / PAGE_SIZE) - 1;
  const page = Math.max(Math.min(state.page, last), 0);
  const shown = entries.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  /** @param {number} pages */
  const turn = (pages) => () => {
    go({ page: page + pages }, { replace: true });
    byId("panel").querySelector(".doc-list")?.scrollIntoView();
  };
  const pager = el(
    "div.pager",
    iconButton("back", "Previous page", turn(-1), { disabled: !page }),
    `${number(page * PAGE_SIZE + 1)}–${number(page * PAGE_SIZE + shown.length)} of ${number(entries.length)}`,
    iconButton("next", "Next page", turn(1), { disabled: page === last }),
  );
  return [cards(shown, texts), last > 0 && pager];
}

/** @param {number[]} docs @param {string[]} subject @param {Topic} [topic] */
function footer(docs, subject, topic) {
  const cut = docs.filter((doc) => run.docs.shortened[doc]).length;
  const omissions = present([
    run.isSampled &&
      `The list holds the ${number(docs.length)} of these documents that were sampled.`,
    cut &&
      `${counted(cut, "text")} here ${cut > 1 ? "are" : "is"} cut to ${counted(run.summary.text?.kept ?? 0, "character")}, in the download too.`,
  ]);
  return [
    el(
      "div.actions.list-actions",
      docs.length > 0 && host.listActions(docs, topic),
      csvButton(docs, subject),
    ),
    omissions.length > 0 &&
      el("p.note.after", omissions.join(" "), " The run’s documents table lists them all."),
  ];
}

export const unpacking = () => run.summary.text && el("p.note.after", "Unpacking the texts…");

/** @param {number[]} docs */
export function documentList(docs) {
  if (!run.texts) return unpacking();
  const entries = docs.map((doc) => ({ doc }));
  return el("section.doc-list", footer(docs, ["documents"]), paged(entries, run.texts));
}

/** The most telling complaints and praise, the commoner first. @param {Topic} topic @param {Record<string, number[]>} byTone @param {Texts} texts */
const quotesByTone = (topic, byTone, texts) =>
  Object.entries(byTone)
    .filter(([, points]) => points.length)
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([tone, points]) => [
      el("p.note.rows-title", capitalised(tone)),
      cards(tellingPoints(topic, points, TYPICAL_OF_TONE).map(entryOf), texts),
    ]);

/** @param {Topic} topic */
export function topicDocuments(topic) {
  const { texts, summary, points } = run;
  if (!texts) return unpacking();
  const inside = pointsIn(topic);
  const [complaints, praise] = [COMPLAINT, PRAISE].map((tone) =>
    summary.hasMentions && topic !== run.none
      ? inside.filter((point) => points.tone[point] === tone)
      : [],
  );
  const isRanked = topic !== run.none;
  const offered = present([
    isRanked && "typical",
    complaints.length > 0 && "complaints",
    praise.length > 0 && "praise",
    isRanked && "doubtful",
    "all",
  ]);
  const usual = isRanked && !state.query.trim() ? "typical" : "all";
  const list = offered.find((each) => each === state.list) ?? usual;
  const listed = list === "complaints" ? complaints : list === "praise" ? praise : inside;

  const content = () => {
    if (list === "typical" && complaints.length + praise.length > inside.length / 4)
      return quotesByTone(topic, { complaints, praise }, texts);
    if (list === "typical") return paged(tellingPoints(topic, inside, TYPICAL).map(entryOf), texts);
    const surest = surestPerDocument(listed);
    if (list === "doubtful") return paged(surest.reverse().map(entryOf), texts);
    const first = tellingPoints(topic, surest, TYPICAL);
    return paged([...new Set([...first, ...surest])].map(entryOf), texts);
  };
  /** @param {string} chosen */
  const choose = (chosen) => go({ list: chosen, page: 0 }, { replace: true });
  return el(
    "section.block.doc-list",
    offered.length > 1 &&
      switcher(
        "Documents",
        offered.map((each) => [each, capitalised(each)]),
        list,
        choose,
      ),
    content(),
    footer(docsOf(listed), [topic.name, listed === inside ? "" : list], topic),
  );
}
